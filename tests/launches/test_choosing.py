"""--max-launches, --kernel and --launch, and a profile of many launches."""

import json
import tempfile
import unittest

from command import run, warplab


def loops(command, name, *options):
    return run(command, "loops.cu", name, *options)


def kinds(ran):
    return [finding["kind"] for finding in ran.report["findings"]]


class Limit(unittest.TestCase):
    def test_stops_with_the_output_and_the_report_so_far(self):
        for command in ("run", "check", "profile"):
            with self.subTest(command):
                ran = loops(command, "steps", "--max-launches", 3)
                self.assertEqual((ran.status, ran.out), (124, "step 1\nstep 2\n"))
                self.assertEqual(len(ran.report["launches"]), 3)
                self.assertEqual((ran.report["incomplete"]["reason"],
                                  ran.report["incomplete"]["launch"]), ("launches", 3))
                self.assertIn("stopped at --max-launches after launch 3", ran.err)
                self.assertNotIn("no findings", ran.err)
                self.assertEqual(kinds(ran), [])

    def test_a_program_that_stays_within_it_is_whole(self):
        ran = loops("check", "steps", "--max-launches", 6)
        self.assertEqual((ran.status, ran.report["complete"]), (0, True))
        self.assertIn("no findings", ran.err)

    def test_findings_still_fail(self):
        ran = loops("check", "race", "--max-launches", 4)
        self.assertEqual((ran.status, kinds(ran)), (1, ["race"]))

    def test_counts_the_nodes_of_a_graph(self):
        ran = loops("run", "graph", "--max-launches", 5)
        self.assertEqual((ran.status, ran.out), (124, "step 1\nstep 2\nstep 3\nstep 1\n"))

    def test_keeps_what_cout_has_buffered(self):
        ran = loops("run", "buffered", "--max-launches", 5)
        self.assertEqual((ran.status, ran.out), (124, "begun\n"))

    def test_a_kernel_may_wait_for_the_launch_that_is_held_back(self):
        ran = loops("run", "waiting", "--max-launches", 2)
        self.assertEqual((ran.status, ran.report["incomplete"]["reason"]), (124, "launches"))


class Watching(unittest.TestCase):
    def test_a_second_name_is_refused(self):
        ran = warplab("check", "loops.cu", "--kernel", "fill", "--kernel", "advance")
        self.assertEqual(ran.returncode, 125)
        self.assertIn("only one name", ran.stderr)

    def test_what_an_unwatched_kernel_wrote_is_set(self):
        ran = loops("check", "steps", "--kernel", "advance", "--strict")
        self.assertEqual((ran.status, kinds(ran)), (0, []))
        self.assertIn("--kernel advance left 1 of the 6 launches unwatched", ran.err)
        self.assertNotIn("no findings", ran.err)
        self.assertEqual((ran.report["unwatched_launches"], ran.report["incomplete"]["reason"]),
                         (1, "unwatched"))

    def test_what_nothing_wrote_is_still_unset(self):
        self.assertEqual(kinds(loops("check", "unset", "--launch", 1)), ["uninitialized"])

    def test_finds_a_bug_in_the_chosen_launch_only(self):
        for launch, expected in ((2, []), (3, ["race"]), (4, [])):
            ran = loops("check", "race", "--kernel", "advance", "--launch", launch)
            self.assertEqual(kinds(ran), expected)

    def test_an_unwatched_kernel_that_fails_is_reported(self):
        self.assertEqual(kinds(loops("check", "overrun", "--launch", 1)), ["out-of-bounds"])
        self.assertEqual(kinds(loops("check", "assert", "--launch", 1)), ["kernel-abort"])

    def test_an_unwatched_kernel_may_signal_the_host(self):
        self.assertEqual(kinds(loops("check", "signal", "--kernel", "fill")), [])

    def test_warns_of_a_choice_that_matches_nothing(self):
        for command in ("check", "profile"):
            ran = loops(command, "steps", "--launch", 7)
            self.assertIn("warning: --launch 7 matches no launch, so none of the 6", ran.err)

    def test_profiles_one_launch(self):
        whole = loops("profile", "race")
        ran = loops("profile", "race", "--kernel", "advance", "--launch", 3)
        self.assertEqual(ran.report["launches"], [whole.report["launches"][3]])
        self.assertEqual(ran.report["unwatched_launches"], 5)

    def test_run_has_nothing_to_watch(self):
        self.assertIn("--kernel needs a thread", warplab("run", "loops.cu", "--kernel", "f").stderr)


class ManyLaunches(unittest.TestCase):
    def reopen(self, report):
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(report, file)
            file.flush()
            return warplab("profile", file.name)

    def test_a_few_repeats_are_written_whole(self):
        report = loops("profile", "many", "--max-launches", 50).report
        self.assertEqual(report["schema"], 1)
        self.assertTrue(all("metrics" in launch for launch in report["launches"]))

    def test_many_are_written_once_and_read_back(self):
        ran = loops("profile", "many")
        launches = ran.report["launches"]
        self.assertEqual((ran.report["schema"], len(launches)), (2, 302))
        self.assertEqual([at for at, each in enumerate(launches) if "metrics" in each],
                         [0, 1, 2, 102])
        self.assertEqual(launches[-1],
                         {"kernel": "fill", "grid": [2, 1, 1], "block": [256, 1, 1], "same_as": 2})
        whole = [launches[each.get("same_as", at)] for at, each in enumerate(launches)]
        shown = self.reopen(ran.report).stderr
        self.assertIn("301", shown)
        self.assertEqual(shown, self.reopen(ran.report | {"schema": 1, "launches": whole}).stderr)

        launches[5]["same_as"] = 6
        refused = self.reopen(ran.report)
        self.assertEqual(refused.returncode, 125)
        self.assertIn("same_as in launches[5]", refused.stderr)
