#!/usr/bin/env python3
"""Print the diameter of a round part in each frame of a camera, a video or a picture.

Usage: diameter.py SOURCE
"""

import sys

import gst_edgekit as ek
import numpy as np
from numpy.typing import NDArray


def fit_circle(points: NDArray[np.float32]) -> tuple[float, float, float]:
    """The centre and radius, by least squares: x^2 + y^2 = 2 cx x + 2 cy y + c."""
    x, y = points.astype(float).T
    terms = np.column_stack([2 * x, 2 * y, np.ones_like(x)])
    cx, cy, c = np.linalg.lstsq(terms, x**2 + y**2, rcond=None)[0]
    return cx, cy, np.sqrt(c + cx**2 + cy**2)


def find_part(frame: NDArray[np.uint8]) -> tuple[float, float, float] | None:
    """The largest closed outline whose points all lie near one circle."""
    contours = ek.contours(frame, sigma=1, norm="l2", threshold_mode="auto", min_length=50)
    outlines = [c for c, closed in zip(contours, contours.closed, strict=True) if closed]
    for outline in sorted(outlines, key=len, reverse=True):
        x, y, radius = fit_circle(outline)
        if np.abs(np.hypot(*(outline - (x, y)).T) - radius).max() < 1 + radius / 50:
            return x, y, radius
    return None


def main(source: str) -> None:
    with ek.Reader(source, type="uint8", layout="nhwc") as reader:
        for number, batch in enumerate(reader):
            if circle := find_part(batch.tensor[0]):
                x, y, radius = circle
                print(f"frame {number}: {2 * radius:.2f} pixels across, at ({x:.2f}, {y:.2f})")
            else:
                print(f"frame {number}: no round part")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
