import os
import pathlib
import select
import subprocess
import tempfile

from client import SOURCE, WARPLAB, DebuggerTest, Refused, descendants, line


class Sessions(DebuggerTest):
    def test_configuration_may_come_before_the_launch(self):
        client = self.connect()
        asked = [{"line": line("index") - 1}, {"line": line("host")}]
        early = client.ask("setBreakpoints", source={"path": SOURCE}, breakpoints=asked)
        client.ask("configurationDone")
        client.ask("launch", program=SOURCE, args="tour", gpu="h100", flags=[])
        moved, refused = (client.event("breakpoint")["breakpoint"] for _ in asked)
        self.assertEqual((moved["line"], refused["verified"]), (line("index"), False))
        self.assertEqual(client.event("stopped")["hitBreakpointIds"],
                         [early["breakpoints"][0]["id"]])
        self.assertEqual(client.output["stdout"], "running tour\n")
        client.break_at()
        self.assertEqual(client.go("continue"), {"exitCode": 0})
        client.event("terminated")
        client.ask("disconnect")
        self.assertEqual(client.process.wait(), 0)

    def test_lines_may_count_from_zero(self):
        client = self.connect(linesStartAt1=False)
        client.ask("launch", program=SOURCE)
        client.ask("setBreakpoints", source={"path": SOURCE}, breakpoints=[{"line": line("fill")}])
        client.go("configurationDone")
        self.assertEqual((client.where()[0][1], client.value("tile[0]")), (line("fill"), "63"))

    def test_a_built_program_with_its_flags(self):
        with tempfile.TemporaryDirectory() as folder:
            source, program = pathlib.Path(folder, "é x.cu"), os.path.join(folder, "program")
            source.write_text("__device__ int kept;\n__global__ void k(int n, int dead) {\n"
                              "  n += N;\n  kept = n + dead;\n  dead += 1;\n}\n"
                              "int main() { k<<<1, 1>>>(2, 0); cudaDeviceSynchronize(); }\n")
            subprocess.run([WARPLAB + "-nvcc", "-G", "-DN=3", source, "-o", program], check=True)
            for fields in {"program": program}, {"program": str(source), "flags": ["-DN=3"]}:
                client = self.connect()
                client.ask("launch", **fields)
                client.ask("setBreakpoints", source={"path": str(source)},
                           breakpoints=[{"line": 6}])
                client.go("configurationDone")
                self.assertEqual(client.value("n"), "5")
                # nvcc removes the last statement.
                self.assertRegex(client.scope("Locals")["dead"]["value"], "^1$|removed line 5")

    def test_bad_requests_are_refused_by_name(self):
        client = self.connect()
        for fields, cause in [({}, "needs `program`"), ({"program": "absent.cu"}, "absent.cu"),
                              ({"program": SOURCE, "gpu": "h1000"}, "h1000"),
                              ({"program": SOURCE, "args": {}}, "`args`"),
                              ({"program": SOURCE, "flags": ["--what"]}, "--what")]:
            with self.assertRaisesRegex(Refused, cause):
                client.ask("launch", **fields)
        for command, cause in ("stackTrace", "not running"), ("attach", "not supported"):
            with self.assertRaisesRegex(Refused, cause):
                client.ask(command)
        with self.assertRaisesRegex(Refused, "malformed"):
            client.ask("setBreakpoints", source={"path": SOURCE}, breakpoints=[3])
        client.write(b"{oops")
        self.assertEqual(client.ask("threads"), {"threads": []})
        self.assertIn("not a JSON object", client.output["console"])

    def test_pause_stops_an_endless_kernel(self):
        client = self.stop_at("count", args=["count", "-1"])
        client.break_at()
        client.ask("continue", threadId=1)
        with self.assertRaisesRegex(Refused, "is running"):
            client.frames()
        self.assertEqual(client.go("pause")["reason"], "pause")
        self.assertEqual(client.where()[0][0], "count")

    def test_no_process_outlives_a_session(self):
        for leave in (lambda client: client.ask("disconnect"),
                      lambda client: client.process.stdin.close(),
                      lambda client: client.process.kill()):
            client = self.stop_at("count", args=["count", "-1"])
            client.break_at()
            client.ask("continue", threadId=1)
            processes = [os.pidfd_open(each) for each in descendants(client.process.pid)]
            self.assertEqual(len(processes), 2)
            leave(client)
            for process in processes:
                self.assertEqual(select.select([process], [], [], 60)[0], [process])
                os.close(process)


class Terminal(DebuggerTest):
    def test_gdbs_words(self):
        commands = f"""print i
            break {line("odd")} if i == 97
            run
            step
            backtrace
            up
            p/x i
            reverse-next
            who tile[1]
            watch out[126 - 29]
            delete 1
            contineu
            continue
            delete
            c"""
        ran = subprocess.run([WARPLAB, "debug", SOURCE], input=commands,
                             capture_output=True, text=True)
        said = [row for row in ran.stdout.splitlines() if "//" not in row]
        thread = "block (1, 0, 0), thread"
        self.assertEqual(said, [
            f"Breakpoint 1 at kernels.cu:{line('odd')}",
            "running tour",
            f"Breakpoint 1, tour at kernels.cu:{line('odd')}, {thread} (33, 0, 0)",
            f"norm at kernels.cu:{line('norm')}, {thread} (33, 0, 0)",
            f"#0  norm at kernels.cu:{line('norm')}",
            f"#1  tour at kernels.cu:{line('odd')}",
            f"#1  tour at kernels.cu:{line('odd')}",
            "i = 0x61",
            f"tour at kernels.cu:{line('odd')}, {thread} (33, 0, 0)",
            f"tile[1] was written by {thread} (62, 0, 0) of tour, at line {line('fill')}",
            f"tour at kernels.cu:{line('fill')}, {thread} (62, 0, 0)",
            "Watchpoint 2: out[126 - 29]",
            "out[126 - 29] was 0, and is now 10167",
            f"Watchpoint 2, tour at kernels.cu:{line('store')}, {thread} (33, 0, 0)",
            "740 20334",
            "The program ended with status 0."])
        self.assertIn("has not stopped in a kernel", ran.stderr)
        self.assertRegex(ran.stderr, "contineu.*continue")

    def test_counts_lists_and_displays(self):
        commands = f"""tbreak {line("recursion")}
            break {line("bottom")}
            break {line("lambda")}
            break {line("member")}
            display n
            run
            continue
            undisplay
            up 2
            print n
            whatis n
            down 1x
            delete 3 4
            continue"""
        ran = subprocess.run([WARPLAB, "debug", SOURCE, "--", "calls"], input=commands,
                             capture_output=True, text=True)
        said = [row.partition(",")[0] for row in ran.stdout.splitlines() if "//" not in row]
        self.assertEqual(said[4:], [
            "running calls", "Breakpoint 1", "n = 4", "Breakpoint 2", "n = 1",
            "#2  factorial<int", "n = 3", "int", "The program ended with status 0."])
        self.assertIn("expected a number, and not '1x'", ran.stderr)
