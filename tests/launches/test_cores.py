"""`check` must print and report the same on any number of cores."""

import unittest

from command import run

# By the number of the case in cores.cu.
KINDS = [None, "race", "race", "race", "uninitialized", "race", "uninitialized", "uninitialized",
         "out-of-bounds", "not-a-number", "kernel-abort", None, "race", "uninitialized",
         "race", "race", "race", "race", "race"]


class Cores(unittest.TestCase):
    maxDiff = None

    def compare(self, source, words, reuse="off"):
        # By default the clock decides what is reused, and so what is checked on several cores.
        one, *more = (run("check", source, words, "--jobs", jobs, WARPLAB_REUSE=reuse)
                      for jobs in (1, 2, 5))
        for each in more:
            self.assertEqual((each.status, each.out, each.err), (one.status, one.out, one.err))
            self.assertEqual(each.report, one.report)
        return {finding["kind"] for finding in one.report["findings"]}

    def test_one_flaw_in_a_large_launch(self):
        for case, kind in enumerate(KINDS):
            for block in 2, 1777, 2998:
                with self.subTest(case=case, block=block):
                    kinds = self.compare("cores.cu", f"{case} {block}")
                    self.assertTrue(kind in kinds if kind else not kinds, kinds)

    def test_random_loops(self):
        for seed in range(10):
            with self.subTest(seed=seed):
                self.compare("random_loops.cu", f"{seed} careless", ("eager", "off")[seed % 2])
