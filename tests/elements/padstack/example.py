"""Usage: example.py EXAMPLE. Runs the batch example on four videos whose white boxes are known."""

import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED = 77

# The size, the box and the number of frames. The scale factors are 1/2 and 1, which lose nothing.
VIDEOS = [
    ((1280, 720), (160, 320, 640, 400), 2),
    ((640, 480), (0, 0, 64, 32), 1),
    ((480, 640), (400, 560, 480, 640), 2),
    ((320, 1280), (32, 96, 160, 1024), 2),
]


def load_gstreamer():
    """GStreamer's bindings, or None where they or NumPy are missing."""
    try:
        import gi

        gi.require_version("Gst", "1.0")
        from gi.repository import Gst
    except (ImportError, ValueError):
        return None
    Gst.init(None)
    return Gst if importlib.util.find_spec("numpy") else None


def write_video(gst, path, size, box, frames):
    left, top, right, bottom = box
    pipeline = gst.parse_launch(
        f"videotestsrc pattern=white num-buffers={frames}"
        f" ! video/x-raw,format=I420,width={right - left},height={bottom - top}"
        f" ! padborder left={left} top={top} right={size[0] - right} bottom={size[1] - bottom}"
        f' ! jpegenc ! avimux ! filesink location="{path}"'
    )
    pipeline.set_state(gst.State.PLAYING)
    ends = gst.MessageType.EOS | gst.MessageType.ERROR
    message = pipeline.get_bus().timed_pop_filtered(gst.CLOCK_TIME_NONE, ends)
    pipeline.set_state(gst.State.NULL)
    assert message.type == gst.MessageType.EOS, message.parse_error()


def expected_lines():
    for frame in range(2):
        yield f"batch of shape (4, 640, 640, 3) at {frame / 30:.3f} s"
        for number, (_, box, frames) in enumerate(VIDEOS):
            if frame < frames:
                yield f"  sink_{number}: " + " ".join(map(str, box))


def main():
    gst = load_gstreamer()
    if not gst:
        return SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"video {number}.avi" for number in range(len(VIDEOS))]
        for path, video in zip(paths, VIDEOS, strict=True):
            write_video(gst, path, *video)
        output = subprocess.check_output([sys.executable, sys.argv[1], *paths], text=True)
    assert output.splitlines() == list(expected_lines()), output
    return 0


if __name__ == "__main__":
    sys.exit(main())
