#!/usr/bin/env python3
"""Run an ONNX model on files or cameras, and print its results in the sources' coordinates.

The model takes (N, 3, H, W) floats. A classifier gives (N, classes) scores, and is fed as
torchvision would. A detector gives (N, boxes, 6) rows of left, top, right, bottom, score and class,
as YOLO does when exported with nms=True, and is fed as YOLO would.
"""

import argparse
import sys

import numpy as np
import onnxruntime

import feed

CLASSIFIER = ("scale=cover zoom=1.143", 'mean="<0.485,0.456,0.406>" std="<0.229,0.224,0.225>"')
DETECTOR = ("scale=fit scale-like=opencv fill=114", "")

Finding = tuple[int, float, np.ndarray]  # class, score and box


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("sources", nargs="+", help="files, URIs or cameras such as /dev/video0")
    parser.add_argument("--side", type=int, default=640, help="for a model of any size")
    parser.add_argument("--padstack", default="", help='more properties, as "scale-method=cubic"')
    parser.add_argument("--totensor", default="", help='more properties, as "channels=bgr"')
    parser.add_argument("--score", type=float, default=0.25, help="the least of a box")
    return parser.parse_args()


def pipeline_for(model: onnxruntime.InferenceSession, arguments: argparse.Namespace) -> str:
    given, names = model.get_inputs()[0], arguments.sources
    height, width = (side if isinstance(side, int) else arguments.side for side in given.shape[2:])
    placement, numbers = CLASSIFIER if len(model.get_outputs()[0].shape) == 2 else DETECTOR
    return (
        f"padstack name=stack width={width} height={height} format=RGBP timeout=50000000"
        f" {placement} {arguments.padstack}"
        f" ! totensor type={'float16' if '16' in given.type else 'float32'}"
        f" {numbers} {arguments.totensor} ! {feed.sink(names)}"
    ) + "".join(f" {feed.source(name)} ! stack.sink_{n}" for n, name in enumerate(names))


def run(model: onnxruntime.InferenceSession, batch: np.ndarray) -> np.ndarray:
    given = model.get_inputs()[0]
    parts = np.split(batch, len(batch)) if given.shape[0] == 1 else [batch]
    return np.concatenate([model.run(None, {given.name: part})[0] for part in parts])


def findings(result: np.ndarray, width: int, height: int, least: float) -> list[Finding]:
    """A classifier's box is the part that it saw."""
    if result.ndim == 1:
        return [(int(result.argmax()), result.max(), np.array([0, 0, width, height]))]
    if result.shape[1:] != (6,):
        sys.exit(f"The model gives {result.shape} for a picture, not (classes,) or (boxes, 6).")
    return [(int(row[5]), row[4], row[:4]) for row in result if row[4] >= least]


def main(arguments: argparse.Namespace) -> None:
    model = onnxruntime.InferenceSession(arguments.model)

    for batch, buffer in feed.tensors(pipeline_for(model, arguments)):
        rows = zip(arguments.sources, feed.slots(buffer), run(model, batch), strict=True)
        for name, slot, result in rows:
            found = findings(result, batch.shape[3], batch.shape[2], arguments.score)
            for label, score, box in found if slot["valid"] else ():
                where = " ".join(map(str, feed.to_source(box, slot)))
                print(f"{name}, frame {slot['frame-number']}: class {label}, {score:.2f}, {where}")


if __name__ == "__main__":
    main(parse_arguments())
