"""Usage: examples.py FOLDER. Runs the examples in C, which were built in FOLDER."""

import re
import shutil
import subprocess
import sys
from functools import partial
from itertools import pairwise
from pathlib import Path

import tap


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_library(folder: Path) -> None:
    output = output_of(folder / "library")
    assert f"\n{output.count('##')} edge pixels\n" in output and "##" in output, output
    assert output.endswith("\n0.75 0.5 0.25 0.5 0.75 0.5 0.25\n"), output


def check_live(folder: Path) -> None:
    output = output_of(folder / "live")
    assert re.findall(r"\d+x\d+", output) == ["320x240", "352x272", "384x304", "416x336"], output
    edges = [int(count) for count in re.findall(r"(\d+) edge pixels", output)]
    assert all(before > after for before, after in pairwise(edges)), output


def check_viewer(folder: Path) -> None:
    if not shutil.which("xvfb-run"):
        raise tap.Skipped("no Xvfb")
    # Otherwise the server restarts when autovideosink ends its probe, and may refuse the window.
    xvfb = ("xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset")
    for source in ("videotestsrc num-buffers=3", "videotestsrc num-buffers=3 ! jpegenc"):
        assert output_of(*xvfb, folder / "viewer", source) == f"Showing {source}\n"


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    checks = {
        "library.c": partial(check_library, folder),
        "live.c": partial(check_live, folder),
        "viewer.c": partial(check_viewer, folder),
    }
    sys.exit(tap.run(checks))
