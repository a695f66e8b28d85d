"""The blocks before a stop run without history, and what ran beyond it is undone."""
import pathlib

from client import SOURCE, DebuggerTest, line

LARGE = str(pathlib.Path(SOURCE).with_name("large.cu"))
PRINTED = "1\n1000001\n2000001\n"


class LargeLaunches(DebuggerTest):
    def start(self, case, name, condition):
        client = self.connect()
        client.ask("launch", program=LARGE, args=[case])
        client.break_at(name, condition=condition, source=LARGE)
        return client

    def assert_stops(self, client, command, reason, name):
        self.assertEqual(client.go(command).get("reason"), reason)
        self.assertEqual(client.where()[0][1], line(name, LARGE))

    def test_memory_is_as_if_blocks_had_run_in_order(self):
        for condition in ("i == 1000005", "blockIdx.x == 3906 && threadIdx.x == 69",
                          "i % 1500000 == 1000005", "i / 2 == 500002 && i != 1000004"):
            client = self.start("visit", "last", condition)
            self.assert_stops(client, "configurationDone", "breakpoint", "last")
            self.assert_values(client, {
                "i": "1000005", "rows[i - 256]": "2", "rows[i]": "1", "rows[i + 256]": "0",
                "rows[i + 40000]": "0", "(int)columns[3905]": "1", "(int)columns[3906]": "1",
                "(int)columns[3907]": "0", "(int)columns[4100]": "0"})
            self.assert_stops(client, "stepBack", "step", "stray")
            client.break_at(source=LARGE)
            self.assertEqual(client.go("continue"), {"exitCode": 0})
            self.assertEqual(client.output["stdout"], PRINTED + "0 strays\n")

    def test_a_condition_that_never_holds(self):
        client = self.start("visit", "last", "i == kCount")
        self.assertEqual(client.go("configurationDone"), {"exitCode": 0})
        self.assertEqual(client.output["stdout"], PRINTED + "0 strays\n")

    def test_atomics_are_undone(self):
        client = self.start("queue", "ticket", "ticket == 2097000")
        self.assert_stops(client, "configurationDone", "breakpoint", "ticket")
        self.assert_values(client, {"blockIdx.x": "8191", "tickets": "2097152"})
        self.assertEqual(client.go("continue"), {"exitCode": 0})
        self.assertEqual(client.output["stdout"], "0 strays\n")

    def test_a_nan_or_a_fault_on_the_way_stops_first(self):
        for case in "nan", "stray":
            client = self.start(case, "last", "blockIdx.x == 8191")
            self.assert_stops(client, "configurationDone", "exception", case)
            self.assert_values(client, {"i": "777777", "rows[i]": "1", "rows[i + 256]": "0"})

    def test_an_endless_loop_can_be_paused(self):
        client = self.start("spin", "spun", "blockIdx.x == kBlocks")
        client.ask("configurationDone")
        client.ask("pause", threadId=1)
        self.assertEqual(client.event("stopped", "exited").get("reason"), "pause")
