#!/usr/bin/python3
"""Batch four videos for a detector, and map each box back to its own video.

Usage: batch.py [FILE...]. With no files it makes four test videos. Needs PyGObject and NumPy.
"""

import sys
import warnings

import gi
import numpy as np

gi.require_version("Gst", "1.0")
from gi.repository import Gst

SIDE = 640  # a multiple of 4, so that rows of RGB have no padding
TEST_SIZES = [(1280, 720), (640, 480), (480, 640), (320, 240)]

# It is the one way to read an array of structures that needs no gst-python.
warnings.filterwarnings("ignore", "GObject.ValueArray.get_nth")


def build(files: list[str]) -> Gst.Pipeline:
    sources = [f'uridecodebin uri="{Gst.filename_to_uri(file)}"' for file in files] or [
        f"videotestsrc pattern=ball num-buffers=3 ! video/x-raw,width={width},height={height}"
        for width, height in TEST_SIZES
    ]
    return Gst.parse_launch(
        f"padstack name=stack width={SIDE} height={SIDE} scale=fit border-color=0xff727272"
        " ! video/x-raw,format=RGB ! appsink name=sink sync=false max-buffers=2"
        + "".join(f" {source} ! videoconvert ! stack.sink_{n}" for n, source in enumerate(sources))
    )


def detect(image: np.ndarray) -> np.ndarray:
    """In place of a network: a box around what is nearly white, as two corners (x, y), or none."""
    points = np.argwhere(image.min(axis=2) > 200)[:, ::-1]
    boxes = [(points.min(axis=0), points.max(axis=0) + 1)] if points.size else []
    return np.array(boxes)


def to_source(corners: np.ndarray, slot: Gst.Structure) -> np.ndarray:
    origin, size, source_size = (
        np.array([slot.get_value(field) for field in fields])
        for fields in (("x", "y"), ("width", "height"), ("source-width", "source-height"))
    )
    return np.asarray((corners - origin) * source_size / size)


def report(buffer: Gst.Buffer) -> None:
    array = buffer.get_custom_meta("GstPadStackMeta").get_structure().get_array("slots").array
    slots = [array.get_nth(n) for n in range(array.n_values)]
    pixels = np.frombuffer(buffer.extract_dup(0, buffer.get_size()), np.uint8)
    batch = pixels.reshape(len(slots), SIDE, SIDE, 3)

    print(f"batch of shape {batch.shape} at {buffer.pts / Gst.SECOND:.3f} s")
    for image, slot in zip(batch, slots, strict=True):
        if slot.get_value("valid"):
            for box in detect(image):
                print(f"  {slot.get_value('pad')}:", *to_source(box, slot).round().astype(int).flat)


def main() -> None:
    Gst.init(None)
    pipeline = build(sys.argv[1:])
    sink, ended = pipeline.get_by_name("sink"), False
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while not ended:
            if sample := sink.emit("try-pull-sample", Gst.SECOND // 10):
                report(sample.get_buffer())
            ended = sink.get_property("eos")  # an error comes before the end that it causes
            if error := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
                sys.exit(error.parse_error()[0].message)
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
