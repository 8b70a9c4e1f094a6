#!/usr/bin/env python3
"""Find objects in a large picture by tiles, and write an MP4 video with their boxes.

The ONNX model takes (N, 3, H, W) floats, and gives (N, boxes, 6) rows of left, top, right, bottom,
score and class, as YOLO does when exported with nms=True. The overlay is among GStreamer's bad
plugins, and the encoder among its ugly ones. It uses the elements directly, through PyGObject.
"""

import argparse
import html
import itertools
from pathlib import Path

import gi
import numpy as np
import onnxruntime

gi.require_versions({"Gst": "1.0", "GstVideo": "1.0"})
from gi.repository import GLib, Gst, GstVideo

import feed
import network


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("source", help="a picture, a video or a URI")
    parser.add_argument("video", help="the file to write")
    parser.add_argument("--labels", type=Path, help="a file with each class's name on a line")
    parser.add_argument("--side", type=int, default=640, help="for a model of any size")
    parser.add_argument("--cropstack", default="", help='more properties, as "tile-width=1280"')
    parser.add_argument("--totensor", default="", help='more properties, as "channels=bgr"')
    parser.add_argument("--score", type=float, default=0.25, help="the least of a box")
    return parser.parse_args()


def pipeline_for(model: onnxruntime.InferenceSession, arguments: argparse.Namespace) -> str:
    """The last padborder turns a phone's clip upright, and gives it a size that H.264 takes."""
    height, width = network.input_size(model, arguments.side)
    return (
        f"{feed.source(arguments.source)} ! cropstack regions=tiles width={width} height={height}"
        " overlap=0.2 full-frame=true slots=1 format=RGBP fill=114 attach-frames=true"
        f" {arguments.cropstack} ! totensor name=tensors"
        f" type={network.input_type(model)} {arguments.totensor}"
        " ! unpad name=back ! videoconvert ! rsvgoverlay name=overlay ! padborder multiple=2"
        " ! videoconvert ! video/x-raw,format=I420 ! x264enc pass=qual ! mp4mux"
        f' ! filesink location="{arguments.video}"'
    )


class Detector:
    """It marks each finding as a region of interest, where it lies in the batch."""

    def __init__(self, model: onnxruntime.InferenceSession, arguments: argparse.Namespace) -> None:
        self.model, self.least = model, arguments.score
        self.names = arguments.labels.read_text().splitlines() if arguments.labels else []

    def __call__(self, batch: np.ndarray, buffer: Gst.Buffer) -> None:
        height, width = batch.shape[2:]
        for slot, result in enumerate(network.run(self.model, batch)):
            for number, score, box in network.findings(result, width, height, self.least):
                label = self.names[number] if number < len(self.names) else f"class {number}"
                corners = box.clip(0, (width, height, width, height)) + (0, slot * height) * 2
                feed.add_region(buffer, label, corners, score)


def drawing(region: GstVideo.VideoRegionOfInterestMeta) -> str:
    label = html.escape(GLib.quark_to_string(region.roi_type))
    return (
        f'<rect x="{region.x}" y="{region.y}" width="{region.w}" height="{region.h}"'
        ' fill="none" stroke="lime" stroke-width="3"/>'
        f'<text x="{region.x + 6}" y="{region.y + 24}" font-size="22" fill="lime">{label}</text>'
    )


def main(arguments: argparse.Namespace) -> None:
    model = onnxruntime.InferenceSession(arguments.model)
    pipeline = Gst.parse_launch(pipeline_for(model, arguments))
    numbers = itertools.count()

    def show(pad: Gst.Pad, probe: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        """The overlay draws this frame next, in the same thread."""
        number, regions = next(numbers), feed.regions(probe.get_buffer())
        size = pad.get_current_caps().get_structure(0)
        for region in regions:
            corners = region.x, region.y, region.x + region.w, region.y + region.h
            print(f"frame {number}: {GLib.quark_to_string(region.roi_type)},", *corners)
        pipeline.get_by_name("overlay").props.data = (
            f'<svg width="{size["width"]}" height="{size["height"]}">'
            f"{''.join(map(drawing, regions))}</svg>"
        )
        return Gst.PadProbeReturn.OK

    feed.add_network(pipeline.get_by_name("tensors"), Detector(model, arguments))
    pipeline.get_by_name("back").get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, show)
    feed.play(pipeline)


if __name__ == "__main__":
    main(parse_arguments())
