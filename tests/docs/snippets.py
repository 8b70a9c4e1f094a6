"""Usage: snippets.py GST_LAUNCH. Runs the manual's Python on the samples of real pipelines."""

import re
import subprocess
import sys
from pathlib import Path

import tap

DOCS = Path(__file__).resolve().parents[2] / "docs"

try:
    import gi

    gi.require_version("Gst", "1.0")
    from gi.repository import Gst

    Gst.init(None)
except ImportError:
    Gst = None


def function_of(page, name):
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    names = {}
    exec(next(block for block in blocks if f"def {name}(" in block), names)
    return names[name]


def first_sample(description):
    version = subprocess.run([sys.argv[1], "--version"], capture_output=True, text=True).stdout
    if not Gst or f"GStreamer {Gst.VERSION_MAJOR}.{Gst.VERSION_MINOR}." not in version:
        raise tap.Skipped("no PyGObject for this GStreamer")
    pipeline = Gst.parse_launch(f"{description} ! appsink name=sink")
    pipeline.set_state(Gst.State.PLAYING)
    sample = pipeline.get_by_name("sink").emit("try-pull-sample", 10 * Gst.SECOND)
    pipeline.set_state(Gst.State.NULL)
    assert sample, description
    return sample


def letterboxed(width, height, tail="identity"):
    source = f"videotestsrc num-buffers=1 ! video/x-raw,width={width},height={height}"
    return first_sample(f"{source} ! padborder width=640 height=640 scale=fit ! {tail}")


def check_points_go_back():
    to_source = function_of("padborder.md", "to_source")
    sample = letterboxed(1280, 720)
    assert to_source(320, 230, sample, (1280, 720)) == (640, 180)
    assert to_source(640, 500.4, sample, (1280, 720)) == (1280, 720)
    assert to_source(0, 139.6, sample, (1280, 720)) == (0, 0)
    assert to_source(3, 4, letterboxed(640, 640), (640, 640)) == (3, 4)


def check_moved_pictures_are_noticed():
    to_source = function_of("padborder.md", "to_source")
    for tail in (
        "videoflip video-direction=180",
        "videoflip video-direction=90r",
        "videocrop top=100",
    ):
        try:
            to_source(0, 0, letterboxed(1280, 720, tail), (1280, 720))
        except ValueError:
            continue
        raise AssertionError(f"{tail} went unnoticed")


if __name__ == "__main__":
    sys.exit(
        tap.run({name: check for name, check in globals().items() if name.startswith("check_")})
    )
