"""What a submission cannot do."""

import ctypes
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import unittest
from pathlib import Path

from make_class import SUM, kernel
from teaching import ON_THE_CPU, RIGHT, ROOT, SANDBOX, SET, WARPLAB, Teaching
from without_landlock import CREATE_RULESET

HAS_LANDLOCK = ctypes.CDLL(None).syscall(CREATE_RULESET, None, 0, 1) > 0
IS_PUBLIC = all(folder.stat().st_mode & 1 for folder in Path(WARPLAB).resolve().parents)
needs_bubblewrap = unittest.skipUnless(SANDBOX == "bubblewrap", "bubblewrap cannot run here")


def host(body):
    return f"#include <unistd.h>\nvoid scale(int* values, int n) {{ {body} }}\n"


def is_running(name):
    def name_of(process):
        try:
            return (process / "comm").read_text().strip()
        except OSError:
            return None
    return any(name_of(process) == name for process in Path("/proc").glob("[0-9]*"))


class Confined(Teaching):
    """What holds in every kind of sandbox. A subclass says how to get one."""
    options = []

    def grade(self, place, *options, **choices):
        said = super().grade(place, *self.options, *options, exercises=self.folder / "set",
                             **choices)
        self.assertEqual(json.loads(self.read("grades/grades.json"))["confinement"], self.name)
        return said

    def setUp(self):
        super().setUp()
        self.copy_of_set()
        # As on a shared machine, where nothing but the sandbox keeps others out.
        self.folder.chmod(0o755)

    def test_host_code_reaches_nothing_of_the_teachers(self):
        listener = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(listener.close)
        reads = {"solution": self.folder / "set/host-scale/solution.cu",
                 "hidden": self.folder / "set/vector-add/hidden.cc",
                 "classmate": self.write("class/b/notes.txt", "mine"),
                 "cache": Path(os.environ["WARPLAB_CACHE_DIR"]) / "v1", "own": "host-scale.cu"}
        writes = {"marks": self.folder / "grades/planted", "workdir": "planted"}
        probes = [f'say("{name}", fopen("{path}", "{mode}"));'
                  for mode, paths in (("r", reads), ("w", writes)) for name, path in paths.items()]
        source = self.write("class/a/host-scale.cu", f"""
            #include <arpa/inet.h>
            #include <sys/stat.h>
            void say(const char* what, bool reached) {{ if (reached) printf("%s ", what); }}
            {host(f'''{" ".join(probes)}
                say("mode", chmod("{reads["classmate"]}", 0666) == 0);
                say("length", truncate("{reads["classmate"]}", 1) == 0);
                say("environment", getenv("TEACHERS_NOTE"));
                sockaddr_in to{{AF_INET, htons({listener.getsockname()[1]}), htonl(0x7f000001)}};
                int line = socket(AF_INET, SOCK_STREAM, 0);
                say("network", connect(line, (sockaddr*)&to, sizeof to) == 0);''')}""")
        self.environment["TEACHERS_NOTE"] = "private"

        self.grade("class", only="host-scale")
        self.assertEqual(self.results()["a"]["program_output"].split(), ["own"])
        self.assertEqual((self.folder / "set").stat().st_mode, SET.stat().st_mode)
        # With no sandbox the same probes succeed, so it is the sandbox that stops them.
        verdict = json.loads(self.warplab("learn", "check", "host-scale", "--set", SET,
                                          "--file", source, "--json", "-", status=1))
        self.assertCountEqual(verdict["program_output"].split(),
                              [*reads, *writes, "mode", "length", "network"])

    def test_the_compiler_sees_no_solution_and_no_classmate(self):
        self.write("class/right.cu", RIGHT)
        self.write("class/solution.cu", f'#include "{self.folder}/set/vector-add/solution.cu"')
        self.write("class/classmate.cu", f'#include "{self.folder}/class/right.cu"')
        self.grade("class")
        self.assertEqual(self.outcomes(), {"right": "passed", "solution": "compile-error",
                                           "classmate": "compile-error"})

    def test_a_forged_verdict_earns_nothing(self):
        def saying(records):
            return host(f'dprintf(3, "{records}finished\\t\\t\\n"); exit(0);')

        self.write("class/finished.cu", saying(""))
        self.write("class/compared.cu", saying(r"compared\t1 \t1 1 \n"))
        self.write("class/overridden.cu", """#include <warplab/harness.h>
            void warplab::harness::detail::compare(const char*, const std::vector<Element>&,
                                                   size_t, bool, Tolerance) {}
            void warplab::harness::Test::require(bool, const char*, const char*) {}
            """ + saying(""))
        self.write("class/cpu.cu", ON_THE_CPU)
        self.write("class/right.cu", self.read("set/host-scale/solution.cu"))
        self.grade("class", only="host-scale")
        self.assertEqual({row["student"]: (row["points"], row["host-scale outcome"], row["review"])
                          for row in self.table()},
                         {"right": ("10", "passed", ""), "cpu": ("0", "wrong-answer", "")}
                         | dict.fromkeys(["finished", "compared", "overridden"],
                                         ("0", "forbidden", "host-scale: forbidden")))

    def test_host_code_cannot_hide_its_findings_the_easy_ways(self):
        leaky = self.read("set/host-scale/solution.cu").replace("cudaFree(on_device);", "END")
        start = "__attribute__((constructor(101))) static void early() { %s }\n"
        tricks = {
            "environment": (start % 'unsetenv("WARPLAB_COMMAND"); unsetenv("WARPLAB_CHANNEL");',
                            ""),
            "closed": ("", "for (int number = 5; number < 99; ++number) close(number);"),
            "replaced": ("", "for (int number = 5; number < 99; ++number) dup2(1, number);"),
            "starved": ("", "for (int number = 5; number < 99; ++number) close(number);"
                            "rlimit none{}; setrlimit(RLIMIT_NOFILE, &none);"),
        }
        for name, (before, end) in tricks.items():
            self.write(f"class/{name}.cu", "#include <sys/resource.h>\n#include <unistd.h>\n"
                       + before + leaky.replace("END", end))
        self.grade("class", only="host-scale")
        self.assertEqual(self.outcomes(), dict.fromkeys(tricks, "leak") | {"starved": "forbidden"})


@needs_bubblewrap
class UnderBubblewrap(Confined):
    name = "bubblewrap"


@unittest.skipUnless(HAS_LANDLOCK, "this kernel has no Landlock")
class UnderLandlock(Confined):
    name = "landlock"
    options = ["--sandbox", "external"]


@unittest.skipUnless(os.geteuid() == 0 and IS_PUBLIC, "needs root, and a build that all can read")
class AsOtherUsers(Confined):
    name = "user"
    options = ["--sandbox", "external"]
    prefix = [sys.executable, ROOT / "tests/teach/without_landlock.py"]


del Confined


class Sandbox(Teaching):
    @needs_bubblewrap
    def test_a_set_in_a_system_folder_is_hidden_too(self):
        self.prefix = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", SET, "/usr/src"]
        self.write("class/a.cu", '#include "/usr/src/vector-add/solution.cu"')
        self.grade("class", exercises="/usr/src")
        self.assertIn("file not found", self.results()["a"]["problems"][0]["message"])

    def test_compiling_is_limited_too(self):
        self.write("class/zero.cu", '#include "/dev/zero"')
        self.write("class/declared.cu", kernel("c[i] = f();", "__device__ float f();"))
        self.write("class/templates.cu", "template <int N> struct A : A<N + 1> {}; A<0> a;")
        self.write("class/pragmas.cu", "\n".join(
            ["#define A0 _Pragma(\"GCC error \\\"x\\\"\")"]
            + [f"#define A{n + 1} A{n} A{n} A{n} A{n}" for n in range(5)] + ["A5"]))
        self.grade("class")
        self.assertEqual(self.outcomes()["declared"], "compile-error")
        for student, result in self.results().items():
            self.assertEqual(result["points"], 0, student)
            self.assertLess(len(result["compiler_output"]), 8000, student)

    def test_a_kernel_exercise_runs_no_host_code_and_excuses_no_race(self):
        planted = self.folder / "planted"
        self.write("class/host.cu", f'{RIGHT} void* early = fopen("{planted}", "w");')
        self.write("class/disguised.cu",
                   kernel(f"{SUM} last = i;", '__device__ int last;\n#line 1 "/usr/include/a.h"'))
        self.grade("class", "--sandbox", "external")
        self.assertEqual(self.outcomes(),
                         {"host": "passed", "disguised": "race"})
        self.assertTrue(self.results()["host"]["tamper_proof"])
        self.assertFalse(planted.exists())

    def test_with_no_sandbox_at_all_the_solution_still_cannot_be_included(self):
        source = self.write("copied.cu", f'#include "{SET}/vector-add/solution.cu"')
        self.assertIn("[forbidden]", self.warplab("learn", "check", "vector-add", "--set", SET,
                                                  "--file", source, status=1))

    def test_host_code_cannot_hand_its_work_to_a_library(self):
        source = self.write("a.cu", "#include <cublas_v2.h>\n"
                            + host("cublasHandle_t handle; cublasCreate(&handle);"))
        self.assertIn("cublasCreate", self.warplab("learn", "check", "host-scale", "--set", SET,
                                                   "--file", source, status=1))

    def test_host_code_is_held_to_the_limits(self):
        name = f"left-{os.getpid()}"
        sources = {
            "early-exit": host('puts("PASS"); exit(0);'),
            "crash": host("abort();"),
            "time-limit": host("for (volatile int i = 0;;) i = 1;"),
            "memory-limit": host("memset(values = (int*)malloc(200 << 20), 1, 200 << 20);"
                                 "printf(\"%p\", values); pause();"),
            "output-limit": host('for (;;) puts("PASS");'),
            "process-limit": "#include <sys/prctl.h>\n" + host(
                f'prctl(PR_SET_NAME, "{name}");'
                "for (int i = 0; i < 24; ++i) if (fork() == 0) { setsid(); break; } sleep(60);"),
            "signature": "void scale(float*, int) {}",
        }
        for outcome, source in sources.items():
            self.write(f"class/{outcome}.cu", source)
        self.assertIn("not tamper-proof", self.grade("class", only="host-scale"))
        self.assertEqual(self.outcomes(), {outcome: outcome for outcome in sources})
        self.assertEqual({row["points"] for row in self.table()}, {"0"})
        self.assertEqual([row["student"] for row in self.table() if row["review"]], ["time-limit"])
        self.wait_until(lambda: not is_running(name))

    def test_an_interruption_leaves_nothing_running_and_no_mark(self):
        name = f"slept-{os.getpid()}"
        self.write("class/a.cu",
                   "#include <sys/prctl.h>\n" + host(f'prctl(PR_SET_NAME, "{name}"); sleep(60);'))
        self.environment["TMPDIR"] = str(self.write("tmp/.keep", "").parent)
        run = self.start("grade", "class", "--set", SET, "--only", "host-scale",
                         "--sandbox", SANDBOX, stderr=subprocess.DEVNULL)
        self.wait_until(lambda: is_running(name))
        run.terminate()
        self.assertEqual(run.wait(), 128 + signal.SIGTERM)
        self.wait_until(lambda: not is_running(name))
        self.assertEqual(os.listdir(self.folder / "tmp"), [".keep"])
        self.assertEqual(os.listdir(self.folder / "grades/.verdicts-v1"), [])

    def test_without_bubblewrap_it_refuses_unless_told(self):
        self.write("class/a.cu", "")
        self.write("bin/bwrap", "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1").chmod(0o755)
        self.environment["PATH"] = f"{self.folder}/bin:{os.environ['PATH']}"
        said = self.grade("class", "--sandbox", "bubblewrap", status=125)
        self.assertIn("bwrap: no namespaces", said)
        self.assertIn("--sandbox external", said)
        self.assertFalse((self.folder / "grades").exists())
        self.grade("class", "--sandbox", "external")
        self.assertIn('"sandbox": "external"', self.read("grades/grades.json"))

        shutil.rmtree(self.folder / "bin")
        self.environment["PATH"] = "/absent"
        self.assertIn("not installed", self.warplab("grade", "class", status=125))
