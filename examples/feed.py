"""A network inside a pipeline of the elements: sources, tensors as arrays, and regions.

This needs NumPy and GStreamer's Python bindings (Debian: python3-numpy, python3-gst-1.0).
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, islice

import gi
import numpy as np

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import GLib, Gst, GstVideo

Gst.init(None)


def source(name: str) -> str:
    """A file, a URI or a camera such as /dev/video0, decoded but not converted."""
    if name.startswith("/dev/"):
        return f'v4l2src device="{name}" ! decodebin ! video/x-raw ! identity'
    uri = name if Gst.uri_is_valid(name) else Gst.filename_to_uri(name)
    return f'uridecodebin uri="{uri}" ! video/x-raw ! identity'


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
