"""The `%%cuda` cell magic, for Jupyter and Colab. `%run` this file, or `%load_ext warplab_magic`.

    %%cuda [run|check|profile] [warplab's options and compiler flags] [-- program arguments]

The rest of the cell is one CUDA source file. Lines count from the `%%cuda` line.
"""

import builtins
import codecs
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, Protocol

COMMANDS = ("run", "check", "profile")

# One folder for the whole session, so that an unchanged cell is not compiled again.
_cells = tempfile.TemporaryDirectory(prefix="warplab-cells-")


class Shell(Protocol):
    """The part of IPython that this needs."""

    def register_magic_function(self, func: Callable[[str, str], None], magic_kind: str) -> None:
        ...


class CellFailed(Exception):
    """Stops "Run all", as a failed Python cell does."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def find_warplab() -> str:
    """The one that this file was installed with, or else the one on the PATH."""
    beside = Path(__file__).resolve().parent.parent.parent / "bin" / "warplab"
    found = str(beside) if beside.is_file() else shutil.which("warplab")
    if found is None:
        raise CellFailed("warplab was not found; install it, or add its folder to the PATH")
    return found


def command_for(line: str, source: Path) -> list[str]:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise CellFailed(f"%%cuda {line}: {error}") from None
    command = words.pop(0) if words and words[0] in COMMANDS else "run"
    # Headers written by %%writefile are in the notebook's folder.
    return [find_warplab(), command, str(source), "-I.", *words]


def stream(command: list[str]) -> int:
    """Shows the output as it comes: a notebook sees only what goes through sys.stdout."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdout is not None
        try:
            while chunk := os.read(process.stdout.fileno(), 65536):
                sys.stdout.write(decoder.decode(chunk))
                sys.stdout.flush()
        except KeyboardInterrupt:
            process.send_signal(signal.SIGTERM)
            raise
    return process.returncode


def cuda(line: str, cell: str) -> None:
    """Compiles the cell as CUDA C++, and runs, checks or profiles it with warplab."""
    source = Path(_cells.name) / "cell.cu"
    source.write_text("\n" + cell, encoding="utf-8")
    if status := stream(command_for(line, source)):
        raise CellFailed(f"exit status {status}")


def load_ipython_extension(shell: Shell) -> None:
    shell.register_magic_function(cuda, magic_kind="cell")


if __name__ == "__main__":
    if not hasattr(builtins, "get_ipython"):
        sys.exit("This is for a notebook: use `%run` on it there.")
    load_ipython_extension(getattr(builtins, "get_ipython")())
