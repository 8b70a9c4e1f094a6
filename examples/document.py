#!/usr/bin/env python3
"""Print the four corners of a sheet of paper in each frame of a camera, a video or a picture.

Usage: document.py SOURCE
"""

import sys

import gst_edgekit as ek
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]


def area(polygon: Points) -> float:
    x, y = polygon.T
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def find_sheet(frame: NDArray[np.uint8]) -> Points | None:
    """The largest closed outline that has four corners, clockwise from its top left one."""
    side = min(frame.shape[:2])
    polygons = ek.contours(
        frame,
        sigma=2,
        norm="l2",
        low_threshold=35,
        high_threshold=70,
        min_length=side,
        contour_tolerance=side / 40,
    )
    outlines = [p for p, closed in zip(polygons, polygons.closed, strict=True) if closed]
    sheets = [outline for outline in outlines if len(outline) == 4]
    if not sheets:
        return None
    corners = max(sheets, key=area)
    return np.roll(corners, -corners.sum(axis=1).argmin(), axis=0)


def main(source: str) -> None:
    with ek.Reader(source, type="uint8", layout="nhwc") as reader:
        for number, batch in enumerate(reader):
            if (corners := find_sheet(batch.tensor[0])) is not None:
                print(f"frame {number}:", *(f"({x:.0f}, {y:.0f})" for x, y in corners))
            else:
                print(f"frame {number}: no sheet")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
