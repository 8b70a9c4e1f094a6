"""The rows of unpad, whose time is to grow linearly with the number of boxes."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from frames import Frame
from measure import Pairs, Row
from rig import BenchError, Element

SIDE = 1024  # of the frame, which has four tiles
TILE = 2 * SIDE // 3
LETTERBOX = f"padborder width={TILE} height={TILE} scale=fit"
TILES = f"cropstack regions=tiles width={TILE} height={TILE} slots=4"


def way_back(placing: str, boxes: np.ndarray, n_kept: int) -> Element:
    frame = Frame("GRAY8", (np.zeros((SIDE, SIDE), np.uint8),))
    ours = Element(f"{placing} attach-frames=true ! unpad name=back", [frame])
    ours.set_findings(boxes.tolist())
    ours()
    if ours.n_regions != n_kept:
        raise BenchError(f"{ours.n_regions} regions from {ours.description}, not {n_kept}")
    return ours


def objects(count: int, corner: int, side: int) -> np.ndarray:
    """Boxes that lie apart in a square, in random order."""
    columns = math.ceil(math.sqrt(count))
    step, cells = side // columns, np.random.default_rng(1).permutation(columns**2)[:count]
    corners = corner + step * np.column_stack(np.divmod(cells, columns))
    return np.column_stack([corners, np.full((count, 2), step - 1)])


def in_letterbox(count: int) -> Element:
    return way_back(LETTERBOX, objects(count, 0, TILE), count)


def in_tiles(count: int) -> Element:
    """Each object is in the middle of the frame, where all four tiles find it."""
    last = SIDE - TILE
    middle = objects(count // 4, last, TILE - last)
    corners = enumerate([(0, 0), (last, 0), (0, last), (last, last)])
    seen = [np.add(middle, (-x, slot * TILE - y, 0, 0)) for slot, (x, y) in corners]
    return way_back(TILES, np.concatenate(seen), count // 4)


def growth_pairs(merged: bool) -> Pairs:
    element = in_tiles if merged else in_letterbox
    yield element(10_000), element(1000)


def unpad_rows() -> Iterator[Row]:
    for name, merged in (("a letterbox", False), ("tiles, merged in fours", True)):
        pairs = partial(growth_pairs, merged)
        yield Row(f"10,000 boxes from {name}", "1,000 boxes", pairs, 12, cost=True)
