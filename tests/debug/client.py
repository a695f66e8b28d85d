"""A scripted client of the Debug Adapter Protocol, and what the debugger's tests share."""
import json
import os
import pathlib
import subprocess
import unittest

WARPLAB = os.environ.get("WARPLAB", "warplab")
SOURCE = str(pathlib.Path(__file__).resolve().with_name("kernels.cu"))


def line(name, source=SOURCE):
    lines = pathlib.Path(source).read_text().splitlines()
    return next(n for n, text in enumerate(lines, 1) if text.endswith("// " + name))


def descendants(process):
    found = []
    for children in pathlib.Path(f"/proc/{process}/task").glob("*/children"):
        for child in children.read_text().split():
            found += [int(child), *descendants(child)]
    return found


class Refused(Exception):
    pass


class Client:
    def __init__(self):
        self.process = subprocess.Popen([WARPLAB, "debug", "--dap"], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.sent = 0
        self.events = []
        self.output = {"stdout": "", "stderr": "", "console": ""}

    def close(self):
        self.process.terminate()
        self.process.wait()
        for pipe in self.process.stdin, self.process.stdout, self.process.stderr:
            pipe.close()

    def write(self, text):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(text), text))
        self.process.stdin.flush()

    def receive(self):
        length = int(self.process.stdout.readline().split(b":")[1])
        message = json.loads(self.process.stdout.read(length + 2))
        if message.get("event") == "output":
            self.output[message["body"]["category"]] += message["body"]["output"]
        elif message["type"] == "event":
            self.events.append(message)
        return message

    def ask(self, command, **arguments):
        self.sent += 1
        self.write(json.dumps({"seq": self.sent, "type": "request", "command": command,
                               "arguments": arguments}).encode())
        while (response := self.receive()).get("request_seq") != self.sent:
            pass
        if not response["success"]:
            raise Refused(response["message"])
        return response["body"]

    def event(self, *names):
        while not any(event["event"] in names for event in self.events):
            self.receive()
        event = next(event for event in self.events if event["event"] in names)
        self.events.remove(event)
        return event["body"]

    def mebibytes_in_use(self):
        status = pathlib.Path(f"/proc/{descendants(self.process.pid)[-1]}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) // 1024

    def break_at(self, *names, condition="", source=SOURCE):
        wanted = [{"line": line(name, source), "condition": condition} for name in names]
        placed = self.ask("setBreakpoints", source={"path": source}, breakpoints=wanted)
        return placed["breakpoints"]

    def go(self, command):
        """Returns the body of the `stopped` or `exited` event that follows."""
        self.ask(command, threadId=1)
        return self.event("stopped", "exited")

    def frames(self, thread=1):
        return self.ask("stackTrace", threadId=thread)["stackFrames"]

    def where(self):
        return [(frame["name"], frame["line"]) for frame in self.frames()]

    def value(self, expression, depth=0, context="repl"):
        return self.ask("evaluate", expression=expression, context=context,
                        frameId=self.frames()[depth]["id"])["result"]

    def children(self, parent, **paging):
        reply = self.ask("variables", variablesReference=parent["variablesReference"], **paging)
        return {variable["name"]: variable for variable in reply["variables"]}

    def scope(self, name, depth=0):
        scopes = self.ask("scopes", frameId=self.frames()[depth]["id"])["scopes"]
        return self.children(next(scope for scope in scopes if scope["name"] == name))


class DebuggerTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        probe = subprocess.run([WARPLAB, "run", "absent.cu"], capture_output=True, text=True)
        if "nvcc was not found" in probe.stderr:
            raise unittest.SkipTest("needs nvcc")

    def connect(self, **arguments):
        client = Client()
        self.addCleanup(client.close)
        client.capabilities = client.ask("initialize", adapterID="warplab", **arguments)
        client.event("initialized")
        return client

    def launch(self, *args):
        client = self.connect()
        client.ask("launch", program=SOURCE, args=args)
        return client

    def stop_at(self, name, condition="", args=()):
        client = self.launch(*args)
        self.assertTrue(client.break_at(name, condition=condition)[0]["verified"])
        self.assertEqual(client.go("configurationDone").get("reason"), "breakpoint")
        return client

    def assert_values(self, client, expected, depth=0):
        self.assertEqual({text: client.value(text, depth) for text in expected}, expected)

    def assert_goes(self, client, command, name):
        client.go(command)
        self.assertEqual(client.where()[0][1], line(name), f"{command} to {name}")
