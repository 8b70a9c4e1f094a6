#!/usr/bin/env python3
"""Run an ONNX model on files or cameras, and print its results in the sources' coordinates.

The model takes (N, 3, H, W) floats. A classifier gives (N, classes) scores, and is fed as
torchvision would. A detector gives (N, boxes, 6) rows of left, top, right, bottom, score and class,
as YOLO does when exported with nms=True, and is fed as YOLO would.
"""

import argparse
import json
from typing import Any

import gst_edgekit as ek
import onnxruntime

import network

CLASSIFIER: dict[str, Any] = {"scale": "cover", "zoom": 1.143}
CLASSIFIER |= {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}
DETECTOR: dict[str, Any] = {"scale": "fit", "scale_like": "opencv", "fill": 114}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("sources", nargs="+", help="files, URIs or cameras such as /dev/video0")
parser.add_argument("--side", type=int, default=640, help="for a model of any size")
parser.add_argument("--keywords", type=json.loads, default={}, help="""as '{"channels": "bgr"}'""")
parser.add_argument("--score", type=float, default=0.25, help="the least of a box")
arguments = parser.parse_args()

model = onnxruntime.InferenceSession(arguments.model)
height, width = network.input_size(model, arguments.side)
keywords = CLASSIFIER if len(model.get_outputs()[0].shape) == 2 else DETECTOR
keywords |= {"width": width, "height": height, "type": network.input_type(model)}

with ek.Reader(arguments.sources, **keywords | arguments.keywords) as reader:
    for batch in reader:
        for slot, result in zip(batch.slots, network.run(model, batch.tensor), strict=True):
            found = network.findings(result, width, height, arguments.score) if slot.valid else []
            for label, score, box in found:
                print(f"{slot.source!s}, frame {slot.frame_number}: class {label},", end=" ")
                print(f"{score:.2f},", *map(round, slot.boxes_to_source(box)))
