"""Reusing a launch must change nothing that a program or a report shows.

REPEAT_SEEDS=FIRST:END tries other random programs.
"""

import os
import unittest
from unittest import mock

from command import run

NOTE = "so its results are reused"
COMMANDS = ("run", "check", "profile")
SEEDS = range(*map(int, os.environ.get("REPEAT_SEEDS", "0:30").split(":")))


class Repeats(unittest.TestCase):
    maxDiff = None

    def compare(self, command, source, words, *options):
        """Returns whether anything was reused, and the run."""
        every = run(command, source, words, "--no-reuse", *options, WARPLAB_REUSE="eager")
        eager = run(command, source, words, *options, WARPLAB_REUSE="eager")
        self.assertNotIn(NOTE, every.err)
        self.assertNotEqual(every.report["launches"], [], every.err)
        self.assertEqual((eager.status, eager.out), (every.status, every.out))
        self.assertEqual(eager.report, every.report)
        return NOTE in eager.err, eager

    def case(self, command, name, *options):
        if name == "library":
            options = ("-DWITH_CUBLAS", "-lcublas", *options)
        return self.compare(command, "repeats.cu", name, "--gpus", 2, *options)

    def test_these_are_reused_until_something_changes(self):
        for name in ("plain", "atomic", "race", "assert", "freed", "graph", "library", "reset",
                     "peer", "unset"):
            for command in COMMANDS:
                with self.subTest(name, command=command):
                    self.assertTrue(self.case(command, name)[0])

    def test_these_never_are(self):
        for name in ("printf", "clock", "grid_id", "malloc", "handshake"):
            for command in ("run", "check") if name == "handshake" else COMMANDS:
                with self.subTest(name, command=command):
                    self.assertFalse(self.case(command, name)[0])

    def test_what_the_host_writes_is_not_taken_for_the_kernels(self):
        for name in ("managed", "host", "thread"):
            with self.subTest(name):
                self.case("run", name)
        for command in ("check", "profile"):
            # Reuse needs the process to have one thread, and compiling starts another.
            with mock.patch.dict(os.environ, WARPLAB_JIT="off"):
                self.assertTrue(self.case(command, "managed")[0])
            self.case(command, "managed")

    def test_tools_that_follow_threads_see_every_launch(self):
        self.assertFalse(self.case("run", "plain", "--shuffle")[0])
        self.assertFalse(self.case("check", "plain", "--thread", "0:0", "--trace")[0])

    def test_unwatched_launches_are_reused_too(self):
        for command in ("check", "profile"):
            self.assertTrue(self.case(command, "unset", "--launch", 9)[0])

    def test_reused_launches_count_towards_the_limits(self):
        for limit in (("--max-instructions", 500), ("--max-launches", 4)):
            reused, ran = self.case("run", "plain", *limit)
            self.assertEqual((reused, ran.status), (True, 124))

    def test_it_is_on_by_default_and_noted_once(self):
        ran = run("run", "repeats.cu", "timed")
        self.assertEqual(ran.err.count(NOTE), 1)
        self.assertEqual(len(ran.report["launches"]), 20000)
        self.assertIn("events count every launch", ran.out)

    def test_random_loops(self):
        for seed in SEEDS[::6]:
            for command in COMMANDS:
                with self.subTest(seed=seed, command=command):
                    # Some of these kernels race with themselves.
                    self.assertTrue(self.compare(command, "random_loops.cu", f"{seed}",
                                                 "--jobs", 1)[0])

    def test_races_with_reused_launches(self):
        rivals = 0
        for seed in SEEDS:
            with self.subTest(seed=seed):
                reused, ran = self.compare("check", "random_loops.cu", f"{seed} careless")
                kinds = {finding["kind"] for finding in ran.report["findings"]}
                rivals += reused and bool(kinds & {"race", "missing-sync"})
        self.assertGreater(rivals, len(SEEDS) / 3)
