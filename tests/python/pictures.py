"""What the tests look at."""

import subprocess
from pathlib import Path

import cv2
import numpy as np

ROOT = Path(__file__).resolve().parents[2]

# IPP's results differ from OpenCV's own in a few pixels.
cv2.ipp.setUseIPP(False)

BGR = cv2.imread(str(ROOT / "data/photos/chelsea.png"))[40:201, 100:303].copy()
RGB = cv2.cvtColor(BGR, cv2.COLOR_BGR2RGB)
GREY = cv2.cvtColor(BGR, cv2.COLOR_BGR2GRAY)
RGBA = np.dstack([RGB, GREY[::-1]])
DEEP = GREY.astype(np.uint16) * 256 + GREY[::-1, ::-1]
for picture in (BGR, RGB, GREY, RGBA, DEEP):
    picture.flags.writeable = False


def assert_same(ours, expected):
    assert (ours.shape, ours.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(ours, expected)


def launch(*words):
    subprocess.run(["gst-launch-1.0", "-q", *map(str, words)], check=True, timeout=120)


def write_video(path, frames, encoder="x264enc pass=qual quantizer=8 ! mp4mux", rate=30):
    """`frames` is (N, H, W, 3), with a width that is a multiple of 4."""
    raw = path.with_suffix(".rgb")
    frames.tofile(raw)
    _, height, width, _ = frames.shape
    tail = (
        f"! rawvideoparse format=rgb width={width} height={height} framerate={rate}/1"
        f" ! videoconvert ! video/x-raw,format=I420 ! {encoder} ! filesink"
    )
    launch("filesrc", f'location="{raw}"', *tail.split(), f'location="{path}"')
    return path


def moving_box(count, width, height):
    """In frame n, the white box is box_at(n)."""
    frames = np.zeros((count, height, width, 3), np.uint8)
    for n, frame in enumerate(frames):
        left, top, right, bottom = box_at(n)
        frame[top:bottom, left:right] = 255
    return frames


def box_at(n):
    return [4 * n, 16, 4 * n + 32, 40]


def white_box(picture):
    """In place of a network: the box around what is bright in a (3, H, W) tensor."""
    rows, columns = np.nonzero(picture.min(axis=0) > 0.5)
    return [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
