"""Usage: stages.py DETECTOR FINDER VIDEO. Runs two ONNX models in one pipeline, and prints each
region that the video's frames end up with: its label, its parent's and its corners."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime

sys.path.append(str(Path(__file__).resolve().parents[2] / "examples"))
import feed
from feed import GLib, Gst


def mark(
    model: onnxruntime.InferenceSession, label: str, batch: np.ndarray, buffer: Gst.Buffer
) -> None:
    """The models find one box in each picture."""
    for slot, picture in enumerate(batch):
        row = model.run(None, {"images": picture[None]})[0][0, 0]
        feed.add_region(buffer, label, row[:4] + (0, slot * batch.shape[2]) * 2, row[4])


def show(pad: Gst.Pad, probe: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
    size = pad.get_current_caps().get_structure(0)
    print(f"{size['width']}x{size['height']}")
    regions = feed.regions(probe.get_buffer())
    labels = {region.id: GLib.quark_to_string(region.roi_type) for region in regions}
    for region in regions:
        corners = region.x, region.y, region.x + region.w, region.y + region.h
        print(labels[region.id], "in", labels.get(region.parent_id, "the frame"), *corners)
    return Gst.PadProbeReturn.OK


if __name__ == "__main__":
    pipeline = Gst.parse_launch(
        f"{feed.source(sys.argv[3])}"
        " ! totensor name=car width=640 height=640 scale=fit attach-frames=true ! unpad"
        " ! cropstack label=car width=640 height=640 grow=true slots=2 format=RGB"
        " attach-frames=true ! totensor name=plate ! unpad ! fakesink name=sink"
    )
    for name, path in zip(("car", "plate"), sys.argv[1:3], strict=True):
        model = onnxruntime.InferenceSession(path)
        feed.add_network(pipeline.get_by_name(name), partial(mark, model, name))
    pipeline.get_by_name("sink").get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, show)
    feed.play(pipeline)
