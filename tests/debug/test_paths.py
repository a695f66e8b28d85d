import pathlib
import subprocess

from client import WARPLAB, DebuggerTest, line

PATHS = str(pathlib.Path(__file__).resolve().with_name("paths.cu"))


def at(name):
    return line(name, PATHS)


class Paths(DebuggerTest):
    def stop_in(self, place, condition):
        client = self.connect()
        client.ask("launch", program=PATHS)
        client.break_at(place, condition=condition, source=PATHS)
        self.assertEqual(client.go("configurationDone").get("reason"), "breakpoint")
        client.break_at(source=PATHS)
        return client

    def test_a_thread_stops_only_on_lines_that_it_runs(self):
        for thread, names in ((0, ["even", "rare test", "joined"]),
                              (21, ["odd", "rare test", "rare", "joined"])):
            client = self.stop_in("fork", f"i == {thread}")
            for name in names:
                client.go("next")
                self.assertEqual(client.where()[0][1], at(name), name)

    def test_an_early_return_skips_the_later_one(self):
        client = self.stop_in("clip", "x == 9")
        seen = []
        while client.where()[0][0] == "clipped":
            seen.append(client.where()[0][1])
            client.go("next")
        self.assertNotIn(at("keep"), seen)

    def test_a_condition_holds_within_a_loop_of_one_line(self):
        self.assert_values(self.stop_in("loop", "sum == 6"), {"j": "4"})

    def test_an_atomic_that_changes_nothing_is_no_writer(self):
        client = self.stop_in("end", "i == 0")
        self.assertIn("32 threads wrote to it in that one step", client.value("who *last"))
        self.assertRegex(client.value("who *largest"), rf"thread \(3, 0, 0\).*line {at('raise')}$")

    def test_a_watchpoints_condition_is_asked_of_each_writer(self):
        client = self.stop_in("fork", "i == 0")
        watched = client.ask("dataBreakpointInfo", name="*last", frameId=client.frames()[0]["id"])
        client.ask("setDataBreakpoints",
                   breakpoints=[{"dataId": watched["dataId"], "condition": "threadIdx.x == 7"}])
        self.assertEqual(client.go("continue").get("reason"), "data breakpoint")
        self.assertEqual(client.value("threadIdx.x"), "7")

    def test_a_value_that_the_compiler_dropped_is_not_shown_stale(self):
        unused = self.stop_in("end", "i == 0").scope("Locals")["unused"]["value"]
        self.assertRegex(unused, f"^77$|removed line {at('end') - 1}")

    def test_finish_leaves_the_chosen_frame(self):
        commands = f"tbreak {at('keep')}\nrun\nup\nfinish\nbacktrace"
        ran = subprocess.run([WARPLAB, "debug", PATHS], input=commands, capture_output=True,
                             text=True)
        self.assertRegex(ran.stdout, r"#0  paths at paths.cu:\d+\n$")

    def test_a_trace_has_halves_and_only_the_lines_that_ran(self):
        ran = subprocess.run([WARPLAB, "check", PATHS, "--thread", "0:0", "--trace"],
                             capture_output=True, text=True)
        self.assertIn("(as a half, 1.5)", ran.stderr)
        self.assertIn("// even", ran.stderr)
        self.assertNotRegex(ran.stderr, r"// (odd|rare)\n")
