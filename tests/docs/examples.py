"""Usage: examples.py FOLDER GST_LAUNCH. Runs the examples built in FOLDER, and the Python one."""

import re
import shutil
import subprocess
import sys
from functools import partial
from itertools import pairwise
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]
SYSTEM_PYTHON = "/usr/bin/python3"  # the one that a distribution's PyGObject is for
PYTHON_PROBE = """
import gi, numpy
gi.require_version("Gst", "1.0")
from gi.repository import Gst
print(f"GStreamer {Gst.VERSION_MAJOR}.{Gst.VERSION_MINOR}.", end="")
"""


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


def check_letterbox(folder: Path, gst_launch: str) -> None:
    probe = subprocess.run([SYSTEM_PYTHON, "-c", PYTHON_PROBE], capture_output=True, text=True)
    if probe.returncode or probe.stdout not in output_of(gst_launch, "--version"):
        raise tap.Skipped("no PyGObject for this GStreamer, or no NumPy")
    picture = folder / "white box.png"
    box = "videotestsrc pattern=white num-buffers=1 ! video/x-raw,format=RGB,width=400,height=100"
    border = "padborder left=200 top=300 right=680 bottom=320"
    output_of(gst_launch, *f"{box} ! {border} ! pngenc ! filesink".split(), f"location={picture}")
    output = output_of(SYSTEM_PYTHON, ROOT / "examples/letterbox.py", picture)
    assert output == "frame 0: 200 300 600 400\n", output


if __name__ == "__main__":
    folder, gst_launch = Path(sys.argv[1]), sys.argv[2]
    checks = {
        "library.c": partial(check_library, folder),
        "live.c": partial(check_live, folder),
        "viewer.c": partial(check_viewer, folder),
        "letterbox.py": partial(check_letterbox, folder, gst_launch),
    }
    sys.exit(tap.run(checks))
