"""The rows that span the elements: frame sizes, threads, instruction sets and memory."""

import os
import platform
from collections.abc import Callable, Iterator
from functools import partial
from unittest import mock

import numpy as np

import borders
import canny
import rank
from frames import FULL_HD, SIZES, Frame, Size, mosaic, noise
from measure import MemoryRow, Pairs, Row
from rig import BenchError, Element, native

INSTRUCTION_SETS = {"x86_64": ["sse4", "avx2", "avx512"], "aarch64": ["neon"]}
TARGETS = {"Canny, portable": 2, "median 3x3, portable": 0.4}


def best_backend() -> str:
    element = Element("nonlinearfilter", [Frame("GRAY8", [noise((16, 16))])])
    element()
    return element.backend


def canny_pairs(size: Size) -> Pairs:
    yield canny.Canny().pair(mosaic("GRAY8", size))


def per_pixel_pairs() -> Pairs:
    """The same picture 16 times, against once."""
    frame = mosaic("GRAY8")
    large = canny.Canny().element(Frame("GRAY8", [np.tile(frame.data, (4, 4))]))
    yield lambda: large() / 16, canny.Canny().element(frame)


def size_rows() -> Iterator[Row]:
    for name, size in SIZES.items():
        yield Row(f"Canny, {name}", "cv2.Canny", partial(canny_pairs, size))
    yield Row("Canny, a 16th of 8K", "ours, 1080p", per_pixel_pairs, 1.5, cost=True)
    for name, size in SIZES.items():
        pairs = partial(rank.median_pairs, "GRAY8", 3, size=size)
        yield Row(f"median 3x3, GRAY8, {name}", "cv2.medianBlur", pairs)
    for name, size in SIZES.items():
        pairs = partial(borders.memcpy_pairs, "NV12", "constant", size=size)
        yield Row(f"NV12 border, {name}", "memcpy", pairs, cost=True)


def thread_rows() -> Iterator[Row]:
    yield Row("Canny, 4K", "ours, one thread", canny.scaling_pairs, 1.6, cores=2)
    yield from canny.aperture_rows(threads=2)
    for side in (3, 5, 7, 9, 15, 63):
        pairs = partial(rank.median_pairs, "GRAY8", side, 2)
        yield Row(f"median {side}x{side}, GRAY8", "cv2.medianBlur", pairs, 1, threads=2)
    for pattern in rank.PATTERNS:
        for side in (3, 15):
            yield rank.extreme_row("GRAY8", pattern, side, 1, threads=2)
    for mode in ("constant", "reflect"):
        pairs = partial(borders.opencv_pairs, mode, 2)
        yield Row(f"RGB border, {mode}", "cv2.copyMakeBorder", pairs, 1, threads=2)


def capped(name: str, pairs: Callable[[], Pairs]) -> Pairs:
    with mock.patch.dict(os.environ, EDGEKIT_CPU=name):
        for ours, peer in pairs():
            if not isinstance(ours, Element) or ours.backend != name:
                raise BenchError(f"the element does not run on {name}")
            yield ours, peer


def instruction_set_rows() -> Iterator[Row]:
    names = ["scalar", "portable", *INSTRUCTION_SETS.get(platform.machine(), [])]
    work: dict[str, tuple[str, Callable[[], Pairs]]] = {
        "Canny": ("cv2.Canny", partial(canny_pairs, FULL_HD)),
        "median 3x3": ("cv2.medianBlur", partial(rank.median_pairs, "GRAY8", 3)),
        "median 7x7": ("cv2.medianBlur", partial(rank.median_pairs, "GRAY8", 7)),
        "min and max 5x5": ("cv2.erode, dilate", partial(rank.extreme_pairs, "GRAY8", "box", 5)),
        "RGB border, reflect": ("cv2.copyMakeBorder", partial(borders.opencv_pairs, "reflect")),
    }
    for title, (peer, pairs) in work.items():
        for name in names[: names.index(best_backend()) + 1]:
            row = f"{title}, {name}"
            yield Row(row, peer, partial(capped, name, pairs), TARGETS.get(row))


def held(function: str, size: Size, *settings: int) -> int:
    frame = mosaic("GRAY8", size)
    result: int = getattr(native(), function)(frame.data.ctypes, *size, *settings)
    if result < 0:
        raise BenchError(f"{function} failed")
    return result


def memory_rows() -> Iterator[MemoryRow]:
    for name, (width, height) in SIZES.items():
        scratch = partial(held, "scratch_of_canny", (width, height))
        yield MemoryRow(f"Canny, {name}", scratch, width * height, 1)
    for name, radius, percentile in (("median", 1, 50), ("median", 31, 50), ("min", 31, 0)):
        for height in (1080, 4320):
            scratch = partial(held, "scratch_of_rank_filter", (1920, height), radius, percentile)
            yield MemoryRow(f"{name}, radius {radius}, 1920x{height}", scratch, 1920 * height)
