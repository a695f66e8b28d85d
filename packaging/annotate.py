"""The GitHub Action's last step: runs `warplab check`, and annotates the lines that it names.

Usage: annotate.py REPORT 'the arguments of warplab check, quoted as in a shell'
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def escaped(text: str, also: str = "") -> str:
    """So that no text can end a workflow command, or start another."""
    for letter in "%\r\n" + also:
        text = text.replace(letter, f"%{ord(letter):02X}")
    return text


def place_of(item: dict[str, Any], root: Path) -> dict[str, str]:
    """GitHub can show only files of the repository, named from its root."""
    if not item.get("line"):
        return {}
    file = Path(item["file"]).resolve()
    if not file.is_relative_to(root):
        return {}
    return {"file": str(file.relative_to(root)), "line": str(item["line"])}


def annotation(level: str, title: str, item: dict[str, Any], root: Path) -> str:
    properties = {**place_of(item, root), "title": title}
    listed = ",".join(f"{name}={escaped(value, ':,')}" for name, value in properties.items())
    text = "\n".join(item[part] for part in ("message", "advice", "program") if item.get(part))
    return f"::{LEVELS[level]} {listed}::{escaped(text)}"


def annotations(report: dict[str, Any], root: Path) -> list[str]:
    lines = []
    for finding in report["findings"]:
        title = f"warplab: {finding['kind']}"
        lines.append(annotation(finding["severity"], title, finding, root))
        for related in finding.get("related", []):
            if place_of(related, root):
                lines.append(annotation("note", title, related, root))
    for message in report["messages"]:
        lines.append(annotation(message["severity"], "warplab", message, root))
    return lines


def main(report: Path, arguments: str) -> int:
    report.unlink(missing_ok=True)
    command = ["warplab", "check", "--json", str(report), *shlex.split(arguments)]
    status = subprocess.run(command, check=False).returncode
    # A mistake in the arguments leaves no report, and has been explained already.
    if report.exists():
        root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
        for line in annotations(json.loads(report.read_text(encoding="utf-8")), root):
            print(line)
    return status


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
