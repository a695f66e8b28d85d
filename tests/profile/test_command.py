"""What `warplab profile` says and saves, with no NVIDIA software."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from accuracy import ROOT, WARPLAB, profile

SCENES = Path(__file__).with_name("scenes.cu")
CONFLICT_LINE = 1 + SCENES.read_text().split("<b>conflict")[0].count("\n")
BYTES = 4 << 20


def scene(name, *options):
    return profile("--compiler", "clang", SCENES, *options, "--", name)


def command(*arguments):
    return subprocess.run([WARPLAB, "profile", "--lang", "en", *map(str, arguments)],
                          capture_output=True, text=True, check=False)


class Kernels(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.report, cls.text = scene("kernels", "--html", cls.folder / "page.html")
        cls.saved = cls.folder / "saved.json"
        cls.saved.write_text(json.dumps(cls.report))

    def test_the_verdict_names_the_cause_and_the_line(self):
        estimate = self.report["launches"][0]["estimate"]
        self.assertEqual((estimate["bottleneck"], estimate["cause"], estimate["line"]),
                         ("l1", "bank_conflicts", CONFLICT_LINE))
        self.assertIn(f"columns is limited by shared-memory bank conflicts at "
                      f"scenes.cu:{CONFLICT_LINE}", self.text)

    def test_lines_add_up_to_their_launch(self):
        launch = self.report["launches"][0]
        for metric in ("memory_l1_wavefronts_shared", "memory_l2_theoretical_sectors_global"):
            by_line = sum(line["metrics"].get(metric, 0) for line in launch["lines"])
            self.assertEqual(by_line, launch["metrics"][metric])
        self.assertEqual(launch["metrics"]["memory_l1_wavefronts_shared"], 33 * 32 * 1024)

    def test_every_metric_is_counted_or_modelled(self):
        kinds = self.report["metric_kinds"]
        self.assertCountEqual(kinds["counted"] + kinds["modelled"],
                              self.report["launches"][0]["metrics"])

    def test_json_lists_each_launch_and_text_sums_them(self):
        self.assertEqual([launch["kernel"] for launch in self.report["launches"]],
                         ["columns"] + 3 * ["increment"])
        self.assertIn("the longest of 3 launches", self.text)
        self.assertIn("host timers still measure the simulator", self.text)

    def test_transfers_dominate(self):
        self.assertGreater(self.report["program"]["transfer_share"], 0.9)
        self.assertRegex(self.text, r"Transfers take 9\d%")

    def test_jobs_change_nothing(self):
        self.assertEqual(scene("kernels", "--jobs", 1)[0], scene("kernels", "--jobs", 5)[0])

    def test_compiling_changes_nothing(self):
        upsampled = []
        for compiling in ("off", "eager"):
            with mock.patch.dict(os.environ, WARPLAB_JIT=compiling):
                self.assertEqual(scene("kernels")[0], self.report)
                upsampled.append(scene("upsample")[0])
        self.assertEqual(*upsampled)

    def test_the_page_is_offline_and_escapes_source(self):
        page = (self.folder / "page.html").read_text()
        self.assertNotRegex(page, r"<script|<link|src=|<b>")
        self.assertIn("&#60;b&#62;conflict", page)
        self.assertIn("/labs/bank-conflicts?op=load&#38;width=4&#38;addresses=0,128,256", page)
        for drawing in ("The banks that one warp touches", "Roofline", "Timeline"):
            self.assertIn(f'aria-label="{drawing}"', page)

    def test_links_follow_the_course(self):
        def link(**variables):
            done = subprocess.run([WARPLAB, "profile", "--lang", "en", self.saved, "--html", "-"],
                                  env={**settings, **variables}, capture_output=True, text=True,
                                  check=True)
            return re.search(r'href="([^"]*)/labs/', done.stdout)[1]

        settings = {**os.environ, "WARPLAB_CACHE_DIR": str(self.folder / "cache")}
        self.assertEqual(link(), "http://127.0.0.1:4173")
        self.assertEqual(link(WARPLAB_COURSE_URL="https://example.org/course/"),
                         "https://example.org/course")
        course = self.folder / "course"
        course.mkdir()
        (course / "course.json").write_text(json.dumps({"schema": 1, "base": "/"}))
        with subprocess.Popen([WARPLAB, "serve", "--port", "0", "--course", course], env=settings,
                              stdout=subprocess.PIPE, text=True) as server:
            address = next(line for line in server.stdout if "http" in line).strip()
            server.terminate()
        self.assertEqual(link(), re.match(r"http://[\d.]+:\d+", address)[0])

    def test_chinese(self):
        self.assertIn("受限于共享内存的存储体冲突", command(self.saved, "--lang", "zh").stderr)

    def test_other_kernels_run_unobserved(self):
        report, text = scene("kernels", "--kernel", "col")
        self.assertEqual(report["launches"], self.report["launches"][:1])
        self.assertIn(f"sum {3 << 20}", text)
        self.assertIn("no kernel with 'row'", scene("kernels", "--kernel", "row")[1])

    def test_a_sample_is_scaled_and_says_so(self):
        report, text = scene("kernels", "--sample", 64)
        for sampled, whole in zip(report["launches"], self.report["launches"], strict=True):
            self.assertEqual(sampled["sampled_blocks"], 64)
            for metric in report["metric_kinds"]["counted"]:
                self.assertEqual(sampled["metrics"][metric], whole["metrics"][metric])
            self.assertAlmostEqual(
                sampled["estimate"]["time_ns"] / whole["estimate"]["time_ns"], 1, delta=0.15)
        self.assertIn("output is incomplete", text)
        self.assertIn(f"sum {3 * 64 * 256}", text)

    def test_comparison_with_a_saved_report(self):
        report, text = scene("kernels", "-DPITCH=33", "--compare", self.saved)
        self.assertRegex(text, r"columns .* faster .*bank conflicts → ")
        padded = self.folder / "padded.json"
        padded.write_text(json.dumps(report))
        self.assertRegex(command(padded, self.saved).stderr, r"columns .* slower")

    def test_comparison_with_several_reports(self):
        padded = self.folder / "pad.json"
        padded.write_text(json.dumps(scene("kernels", "-DPITCH=33")[0]))
        rows = (r"columns +\S*saved.json .*bank conflicts\n"
                r" +columns +\S*pad.json .* faster .*\n +columns +{} .*the same")
        for options in (["--compare", self.saved, padded],
                        ["--compare", self.saved, "--compare", padded]):
            self.assertRegex(scene("kernels", *options)[1], rows.format(r"\(this run\)"))
        self.assertRegex(command(self.saved, padded, self.saved).stderr, rows.format(r"\S+"))

    def test_a_report_of_the_first_release_opens(self):
        done = command(Path(__file__).with_name("released_profile.json"))
        self.assertEqual(done.returncode, 0)
        self.assertIn("is limited by", done.stderr)

    def test_a_kernel_that_died_gets_no_verdict(self):
        report, text = scene("fault")
        estimate = report["launches"][0]["estimate"]
        self.assertEqual((estimate["bottleneck"], estimate["cause"]), (None, None))
        self.assertIn("gets no verdict", report["program"]["headline"])
        self.assertNotRegex(text, "limited by|█")
        died = self.folder / "died.json"
        died.write_text(json.dumps(report))
        self.assertNotRegex(command(died, died).stderr, "limited by|faster|the same")

    def test_bad_reports_are_refused_by_name(self):
        bad = self.folder / "bad.json"
        for content, complaint in (("{", "not valid JSON"), ("[]", "not written by")):
            bad.write_text(content)
            done = command(SCENES, "--compare", bad)
            self.assertEqual(done.returncode, 125)
            self.assertRegex(done.stderr, f"bad.json.*{complaint}")

    def test_a_crash_keeps_the_report(self):
        done = command("--compiler", "clang", SCENES, "--", "abort")
        self.assertEqual(done.returncode, 134)
        self.assertIn("columns is limited by", done.stderr)
        self.assertTrue(scene("fault")[0]["launches"][0]["faulted"])


class Readme(unittest.TestCase):
    def test_its_excerpts_are_real(self):
        shown = (ROOT / "README.md").read_text().split("```console\n")[1].split("```")[0]
        sessions = [part.strip().splitlines() for part in shown.split("$ warplab ")[1:]]
        self.assertEqual(len(sessions), 2)
        for arguments, *excerpt in sessions:
            done = subprocess.run(
                [WARPLAB, *arguments.split(), "--lang", "en", "--compiler", "clang"],
                cwd=ROOT, capture_output=True, text=True, check=False)
            for line in excerpt:
                self.assertIn(line, done.stderr.splitlines())


class WholePrograms(unittest.TestCase):
    def test_only_pinned_copies_overlap(self):
        self.assertIn("4 streams never overlap", scene("pageable")[1])
        self.assertIn("4 streams overlap", scene("pinned")[1])

    def test_managed_memory_moves_once_each_way(self):
        faulting, prefetching = scene("managed")[0], scene("prefetched")[0]
        for report, on_demand in ((faulting, True), (prefetching, False)):
            moves = [(activity["bytes"], activity["on_demand"])
                     for activity in report["timeline"] if activity["kind"] == "migration"]
            self.assertEqual(moves, [(BYTES, on_demand), (BYTES, True)])
        self.assertLess(prefetching["program"]["time_ns"], faulting["program"]["time_ns"])

    def test_stores_to_one_place_queue(self):
        self.assertEqual(scene("flag")[0]["launches"][0]["estimate"]["cause"], "contended_stores")

    def test_a_running_sum_in_global_memory_is_named(self):
        in_place, moving_on = scene("running_sum")[0]["launches"]
        self.assertEqual(in_place["estimate"]["cause"], "repeated_stores")
        self.assertEqual(moving_on["estimate"]["cause"], "small_grid")

    def test_a_tiny_launch_fills_more_than_none_of_the_card(self):
        report, text = scene("clocks")
        self.assertGreater(report["launches"][0]["occupancy"]["waves"], 0)
        self.assertIn("fill <1% of the card", text)

    def test_events_and_clock64_read_the_modelled_clock(self):
        report, text = scene("clocks")
        cycles, elapsed = map(int, re.search(r"cycles (\d+) nanoseconds (\d+)", text).groups())
        dram_latency = 678
        self.assertAlmostEqual(cycles / 16 / dram_latency, 1, delta=0.15)
        self.assertAlmostEqual(elapsed, report["launches"][0]["estimate"]["time_ns"], delta=4000)
