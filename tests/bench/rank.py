"""The rows of nonlinearfilter."""

from collections.abc import Iterator
from functools import partial

import cv2
import kornia_rs
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from frames import FULL_HD, Frame, Size, mosaic, noise
from measure import Pair, Pairs, Row, memcpy, timed
from rig import Element

# With AVX-512, 5x5 to 15x15 should also be 1.6 times as fast as version 0.2; see --against.
MEDIAN_TARGETS = {3: 1.2, 5: 2.5, 7: 30, 9: 15, 11: 1, 13: 1, 15: 1, 21: 1, 31: 1, 63: 1}
AVX512_MEDIAN_TARGETS = MEDIAN_TARGETS | {3: 1.7}
FORMATS = ("GRAY8", "RGB")
PATTERNS = ("box", "cross", "disk")


def median_pair(frame: Frame, side: int, threads: int = 1) -> Pair:
    theirs = partial(cv2.medianBlur, frame.data, side, np.empty_like(frame.data))
    ours = Element(f"nonlinearfilter radius={side // 2} n-threads={threads}", [frame])
    return ours.giving(theirs()), timed(theirs)


def median_pairs(format: str, side: int, threads: int = 1, size: Size = FULL_HD) -> Pairs:
    yield median_pair(mosaic(format, size), side, threads)


def kornia_pairs(side: int) -> Pairs:
    frame = mosaic("GRAY8")
    samples = frame.data[..., np.newaxis]
    theirs = partial(kornia_rs.imgproc.median_blur, samples, side, np.empty_like(samples))
    ours = Element(f"nonlinearfilter radius={side // 2}", [frame])
    yield ours.giving(np.asarray(theirs())[..., 0]), timed(theirs)


def window(pattern: str, side: int) -> np.ndarray:
    dy, dx = np.indices((side, side)) - side // 2
    inside = {"box": dx == dx, "cross": dx * dy == 0, "disk": 4 * (dx**2 + dy**2) <= side**2}
    return np.asarray(inside[pattern], np.uint8)


def extreme_pairs(format: str, pattern: str, side: int, threads: int = 1) -> Pairs:
    frame = mosaic(format)
    mask, output = window(pattern, side), np.empty_like(frame.data)
    for function, opencv in (("min", cv2.erode), ("max", cv2.dilate)):
        theirs = partial(opencv, frame.data, mask, output, borderType=cv2.BORDER_REPLICATE)
        settings = f"function={function} pattern={pattern} radius={side // 2} n-threads={threads}"
        yield Element(f"nonlinearfilter {settings}", [frame]).giving(theirs()), timed(theirs)


def deep_median_pairs(side: int) -> Pairs:
    """OpenCV has no 16-bit median past 5x5: it checks the high bytes, and NumPy some rows."""
    frame, radius = mosaic("GRAY16_LE"), side // 2
    ours = Element(f"nonlinearfilter radius={radius}", [frame])
    result = ours.output(frame.data)
    ours.compare(result >> 8, cv2.medianBlur((frame.data >> 8).astype(np.uint8), side))
    windows = sliding_window_view(np.pad(frame.data, radius, "edge"), (side, side))
    ours.compare(result[::200], np.median(windows[::200], axis=(2, 3)))
    yield ours, median_pair(mosaic("GRAY8"), side)[0]


def repair_pairs(format: str, side: int, setting: str) -> Pairs:
    """A twentieth of the samples are 0, all over the frame."""
    samples = mosaic(format).data * (noise() >= 13)
    frame, description = Frame(format, [samples]), f"nonlinearfilter radius={side // 2}"
    yield Element(f"{description} {setting}", [frame]), Element(description, [frame])


def morphology_pairs(function: str, pattern: str, side: int) -> Pairs:
    frame, operation = mosaic("GRAY8"), getattr(cv2, f"MORPH_{function.upper()}")
    arguments = frame.data, operation, window(pattern, side), np.empty_like(frame.data)
    theirs = partial(cv2.morphologyEx, *arguments, borderType=cv2.BORDER_REPLICATE)
    settings = f"function={function} pattern={pattern} radius={side // 2}"
    yield Element(f"nonlinearfilter {settings}", [frame]).giving(theirs()), timed(theirs)


def slowest_pairs(format: str) -> Pairs:
    """A chequerboard has the most runs."""
    frame, rows = mosaic(format), (("10" * 32)[y % 2 :][:63] for y in range(63))
    yield Element(f"nonlinearfilter mask={'/'.join(rows)}", [frame]), memcpy(frame.data)


def morphology_rows() -> Iterator[Row]:
    for function in ("open", "gradient", "tophat"):
        for pattern, side in [*(("box", side) for side in range(3, 16, 2)), ("disk", 15)]:
            pairs = partial(morphology_pairs, function, pattern, side)
            charted = (function, pattern, side) == ("tophat", "box", 15)
            name = f"{function}, {pattern} {side}x{side}"
            yield Row(name, "cv2.morphologyEx", pairs, 2, charted=charted)


def repair_rows() -> Iterator[Row]:
    for setting, target in (("threshold=20", 1.2), ("invalid-value=0", 4)):
        for format in ("GRAY8", "GRAY16_LE"):
            for side in (3, 5, 7, 9):
                pairs, name = (
                    partial(repair_pairs, format, side, setting),
                    f"{side}x{side}, {format}",
                )
                yield Row(f"{setting}, {name}", "ours, without", pairs, target, cost=True)


def videomedian_pairs() -> Pairs:
    frame = mosaic("I420")
    luma, *chroma = frame.components
    expected = Frame("I420", [cv2.medianBlur(luma, 3), *chroma]).data
    ours = Element("nonlinearfilter components=luma", [frame]).giving(expected)
    yield ours, Element("videomedian filtersize=9 lum-only=true", [frame])


def median_rows() -> Iterator[Row]:
    element = Element("nonlinearfilter", [mosaic("GRAY8")])
    element()
    targets = AVX512_MEDIAN_TARGETS if element.backend == "avx512" else MEDIAN_TARGETS
    for format in FORMATS:
        for side, target in targets.items():
            yield Row(
                f"median {side}x{side}, {format}",
                "cv2.medianBlur",
                partial(median_pairs, format, side),
                target,
                charted=format == "GRAY8" and side in (3, 5, 7, 9, 15, 63),
            )
    for side in (3, 5):
        yield Row(f"median {side}x{side}, GRAY8", "kornia-rs", partial(kornia_pairs, side))
    for side in (3, 5):
        pairs = partial(median_pairs, "GRAY16_LE", side)
        yield Row(f"median {side}x{side}, GRAY16", "cv2.medianBlur", pairs)
    for side in (7, 9, 15, 31):
        pairs = partial(deep_median_pairs, side)
        yield Row(f"median {side}x{side}, GRAY16", "ours, GRAY8", pairs, cost=True)
    for format in ("GRAY8", "GRAY16_LE"):
        yield Row(
            f"the slowest mask, {format}", "memcpy", partial(slowest_pairs, format), cost=True
        )
    yield Row("median 3x3, I420 luma", "videomedian", videomedian_pairs)


def extreme_row(
    format: str, pattern: str, side: int, target: float | None, threads: int = 1
) -> Row:
    return Row(
        f"min and max, {pattern} {side}x{side}, {format}",
        "cv2.erode, dilate",
        partial(extreme_pairs, format, pattern, side, threads),
        target,
        threads=threads,
        charted=(format, threads) == ("GRAY8", 1) and (pattern, side) in (("box", 3), ("disk", 15)),
    )


def extreme_rows() -> Iterator[Row]:
    for format in FORMATS:
        for pattern in PATTERNS:
            for side in range(3, 16, 2):
                yield extreme_row(format, pattern, side, 1.3)
    for pattern in PATTERNS:
        for side in (3, 15):
            yield extreme_row("GRAY16_LE", pattern, side, None)
