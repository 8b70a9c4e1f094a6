"""What the examples share about networks: an ONNX model's results, and a stand-in for a model."""

import sys
from typing import Any

import numpy as np

Finding = tuple[int, float, np.ndarray]  # class, score and box


def input_size(model: Any, side: int) -> list[int]:
    """The height and width that an onnxruntime session takes, or `side` where it takes any."""
    return [own if isinstance(own, int) else side for own in model.get_inputs()[0].shape[2:]]


def input_type(model: Any) -> str:
    return "float16" if "16" in model.get_inputs()[0].type else "float32"


def run(model: Any, batch: np.ndarray) -> np.ndarray:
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


def white_boxes(picture: np.ndarray) -> list[list[int]]:
    """In place of a detector: the box around all that is nearly white in a (3, H, W) tensor."""
    rows, columns = np.nonzero(picture.min(axis=0) > 0.8)
    return [[columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]] if rows.size else []
