"""What the examples share: sources, tensors as NumPy arrays with no copy, and regions.

They need NumPy and GStreamer's Python bindings (Debian: python3-numpy, python3-gst-1.0).
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, islice
from typing import Any

import gi
import numpy as np

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import GLib, Gst, GstVideo

Gst.init(None)

Fields = dict[str, Any]


def is_live(name: str) -> bool:
    return name.startswith(("/dev/", "rtsp://", "rtsps://"))


def source(name: str) -> str:
    """A file, a URI or a camera such as /dev/video0, decoded but not converted."""
    if name.startswith("/dev/"):
        return f'v4l2src device="{name}" ! decodebin ! video/x-raw ! identity'
    uri = name if Gst.uri_is_valid(name) else Gst.filename_to_uri(name)
    return f'uridecodebin uri="{uri}" ! video/x-raw ! identity'


def sink(names: list[str]) -> str:
    """A slow reader skips old frames of cameras, and holds files back."""
    return f"appsink name=sink sync=false max-buffers=1 drop={any(map(is_live, names))}"


def samples(description: str) -> Iterator[Gst.Sample]:
    pipeline = Gst.parse_launch(description)
    appsink, ended = pipeline.get_by_name("sink"), False
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while not ended:
            if sample := appsink.emit("try-pull-sample", Gst.SECOND // 10):
                yield sample
            else:
                ended = appsink.get_property("eos")  # an error comes before the end that it causes
            if error := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
                sys.exit(error.parse_error()[0].message)
    finally:
        pipeline.set_state(Gst.State.NULL)


def play(pipeline: Gst.Pipeline) -> None:
    """To its end."""
    pipeline.set_state(Gst.State.PLAYING)
    try:
        ends = Gst.MessageType.EOS | Gst.MessageType.ERROR
        while not (message := pipeline.get_bus().timed_pop_filtered(Gst.SECOND // 10, ends)):
            pass  # Python notices Ctrl+C only here
        if message.type == Gst.MessageType.ERROR:
            sys.exit(message.parse_error()[0].message)
    finally:
        pipeline.set_state(Gst.State.NULL)


@contextmanager
def as_array(caps: Gst.Caps, buffer: Gst.Buffer) -> Iterator[np.ndarray]:
    fields = caps.get_structure(0)
    shape = [int(side) for side in reversed(fields.get_string("dimensions").split(":"))]
    with buffer.map(Gst.MapFlags.READ) as mapped:
        yield np.frombuffer(mapped.data, fields.get_string("types")).reshape(shape)


def tensors(description: str) -> Iterator[tuple[np.ndarray, Gst.Buffer]]:
    """Each array is the buffer's own memory, and is valid until the next."""
    for sample in samples(description):
        buffer = sample.get_buffer()
        with as_array(sample.get_caps(), buffer) as array:
            yield array, buffer


def add_network(totensor: Gst.Element, network: Callable[[np.ndarray, Gst.Buffer], None]) -> None:
    """Calls `network` with each tensor, and with the buffer that goes on to unpad in its place.

    Python cannot add metas to the tensor's own buffer, so that is an empty one with its metas.
    """

    def run(pad: Gst.Pad, probe: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        tensor, parts = (
            probe.get_buffer(),
            Gst.BufferCopyFlags.META | Gst.BufferCopyFlags.TIMESTAMPS,
        )
        result = tensor.copy_region(parts, 0, tensor.get_size())
        try:
            with as_array(pad.get_current_caps(), tensor) as array:
                network(array, result)
        except (Exception, SystemExit) as error:
            failure = GLib.Error(f"The network has failed: {error}")
            totensor.post_message(Gst.Message.new_error(totensor, failure, ""))
        else:
            pad.get_peer().chain(result)
        return Gst.PadProbeReturn.DROP

    totensor.get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, run)


_region_ids = count(1)


def add_region(buffer: Gst.Buffer, label: str, box: np.ndarray, confidence: float) -> None:
    """`box` is (left, top, right, bottom). Each region gets an id of its own."""
    left, top, right, bottom = (max(round(float(side)), 0) for side in box)
    if right > left and bottom > top:
        region = GstVideo.buffer_add_video_region_of_interest_meta(
            buffer, label, left, top, right - left, bottom - top
        )
        region.id = next(_region_ids)
        region.add_param(
            Gst.Structure.new_from_string(f"detection, confidence=(double){confidence}")
        )


def regions(buffer: Gst.Buffer) -> list[GstVideo.VideoRegionOfInterestMeta]:
    """Those of add_region(). Python finds them only by id, so this looks back from the newest."""
    n_regions = buffer.get_n_meta(GstVideo.video_region_of_interest_meta_api_get_type())
    ids = range(next(_region_ids), 0, -1)
    found = (GstVideo.buffer_get_video_region_of_interest_meta_id(buffer, n) for n in ids)
    return list(islice(filter(None, found), n_regions))[::-1]


def as_dict(structure: Gst.Structure) -> Fields:
    names = map(structure.nth_field_name, range(structure.n_fields()))
    return {name: structure.get_value(name) for name in names}


def slots(buffer: Gst.Buffer) -> list[Fields]:
    meta = buffer.get_custom_meta("GstPadStackMeta")
    return [as_dict(slot) for slot in meta.get_structure().get_value("slots")]


def to_source(box: np.ndarray, place: Fields) -> list[int]:
    """Takes (left, top, right, bottom) from a slot or a letterbox to its source, and clips it."""
    corner, size = np.array([[place["x"], place["y"]], [place["width"], place["height"]]])
    ends = np.reshape(box, (2, 2)).clip(corner, corner + size)
    matrix = np.reshape(place["matrix"], (2, 3))
    ends = np.sort(ends @ matrix[:, :2].T + matrix[:, 2], axis=0)  # a turn may swap the corners
    return [round(side) for side in ends.flat]


def white_box(image: np.ndarray) -> np.ndarray | None:
    """In place of a network: the box around all that is nearly white in a (3, H, W) image."""
    rows, columns = np.nonzero(image.min(axis=0) > 0.8)
    if not rows.size:
        return None
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
