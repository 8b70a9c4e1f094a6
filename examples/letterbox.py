#!/usr/bin/python3
"""Letterbox a picture or video for a detector, and map its boxes back to the source.

Usage: letterbox.py [FILE]. Needs PyGObject and NumPy.
"""

import sys
from collections.abc import Iterator

import gi
import numpy as np

gi.require_version("Gst", "1.0")
from gi.repository import Gst

SIDE = 640
TEST_SOURCE = "videotestsrc pattern=ball num-buffers=3 ! video/x-raw,width=1280,height=720"
LETTERBOX = f"padborder width={SIDE} height={SIDE} scale=fit border-color=0xff727272"

Box = tuple[float, float, float, float]  # left, top, right, bottom


def detect(image: np.ndarray) -> list[Box]:
    """In place of a network: the box around all that is nearly white."""
    rows, columns = np.nonzero(image.min(axis=2) > 200)
    return [(columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)] if rows.size else []


def to_source(box: Box, buffer: Gst.Buffer) -> Box:
    meta = buffer.get_custom_meta("GstPadBorderMeta")
    if meta is None:  # the picture fills the frame as it came
        return box
    place = meta.get_structure()
    x, y, width, height, source_width, source_height = (
        place.get_int(field).value
        for field in ("x", "y", "width", "height", "source-width", "source-height")
    )
    left, top, right, bottom = box
    across, down = source_width / width, source_height / height
    return (left - x) * across, (top - y) * down, (right - x) * across, (bottom - y) * down


def frames(pipeline: Gst.Pipeline) -> Iterator[Gst.Buffer]:
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            if sample := sink.emit("try-pull-sample", Gst.SECOND // 10):
                yield sample.get_buffer()
            elif error := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
                sys.exit(error.parse_error()[0].message)
            elif sink.get_property("eos"):
                return
    finally:
        pipeline.set_state(Gst.State.NULL)


def main() -> None:
    Gst.init(None)
    source = "filesrc name=file ! decodebin" if sys.argv[1:] else TEST_SOURCE
    pipeline = Gst.parse_launch(
        f"{source} ! videoconvert ! video/x-raw,format=RGB ! {LETTERBOX}"
        " ! appsink name=sink sync=false max-buffers=2"
    )
    if sys.argv[1:]:
        pipeline.get_by_name("file").set_property("location", sys.argv[1])

    for number, buffer in enumerate(frames(pipeline)):
        pixels = buffer.extract_dup(0, buffer.get_size())
        image = np.frombuffer(pixels, np.uint8).reshape(SIDE, SIDE, 3)
        for box in detect(image):
            print(f"frame {number}:", *(round(side) for side in to_source(box, buffer)))


if __name__ == "__main__":
    main()
