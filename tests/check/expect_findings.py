"""Runs CUDA programs under `warplab check` and compares the findings with marks in the source.

A program of tests/hardware/faults marks its bug with `// FAULT: kind`, and has none with -DFIXED.
A program with `CASE(name)` functions is run once for each, and marks `// FAULT name: kind`.
Either way there must be exactly one finding, of that kind on a marked line, or none without marks.
Its help must hold the words that advice.toml gives for the program. Compiling every kernel must
change nothing in the findings.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

SKIPPED = 77
ADVICE = tomllib.loads(Path(__file__).with_name("advice.toml").read_text())
MARK = re.compile(r"// FAULT ?([\w ]*): ([a-z-]+)")


def marks_of(text, case):
    return {
        (mark[2], number)
        for number, line in enumerate(text.splitlines(), 1)
        if (mark := MARK.search(line)) and (mark[1].split() or [""]).count(case)
    }


def runs_of(source):
    """Yields the extra arguments of each run, with the findings that would be right."""
    text = source.read_text()
    cases = re.findall(r"^CASE\((\w+)\)", text, re.MULTILINE)
    for case in cases:
        yield ["--", case], marks_of(text, case)
    if not cases:
        yield [], marks_of(text, "")
    if "FIXED" in text:
        yield ["-DFIXED"], set()


def findings_in(result):
    # The host's addresses differ from run to run.
    return json.loads(re.sub(r"0x[0-9a-f]{9,}", "", result.stdout))["findings"]


def is_right(result, source, expected, allowed):
    if not result.stdout:
        return False
    findings = [f for f in json.loads(result.stdout)["findings"] if f["kind"] not in allowed]
    if not expected:
        return not findings and result.returncode == 0
    if len(findings) != 1:
        return False
    found = findings[0]
    return (
        (found["kind"], found["line"]) in expected
        and Path(found["file"]).name == source.name
        and ADVICE.get(source.stem, "") in found["advice"]
        and result.returncode == (0 if found["severity"] == "warning" else 1)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplab", required=True)
    parser.add_argument("--compiler", required=True)
    parser.add_argument("--flags", default="-O3")
    parser.add_argument("--allow", action="append", default=[], metavar="KIND")
    parser.add_argument("--bugs-only", action="store_true", help="leave out -DFIXED builds")
    parser.add_argument("sources", nargs="+", type=Path)
    options = parser.parse_args()
    if options.compiler == "nvcc" and not (
        shutil.which("nvcc") or Path("/usr/local/cuda/bin/nvcc").exists()
    ):
        return SKIPPED

    command = [options.warplab, "check", "--json", "-", "--lang", "en", "--timeout", "300"]
    command += ["--compiler", options.compiler, "-std=c++17", *options.flags.split()]
    wrong = 0
    for source in options.sources:
        for extra, expected in runs_of(source):
            if options.bugs_only and extra == ["-DFIXED"]:
                continue
            result, compiled = (
                subprocess.run([*command, str(source), *extra], capture_output=True, text=True,
                               env={**os.environ, "WARPLAB_JIT": compiling}, check=False)
                for compiling in ("off", "eager")
            )
            if not is_right(result, source, expected, options.allow):
                wrong += 1
                print(f"WRONG {source.name} {' '.join(extra)}: status {result.returncode}")
                print(f"expected one of {sorted(expected)}\n{result.stderr}", flush=True)
            elif findings_in(compiled) != findings_in(result):
                wrong += 1
                print(f"DIFFERENT when compiled: {source.name} {' '.join(extra)}")
                print(result.stderr, compiled.stderr, flush=True)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
