"""The rows of padborder and padstack."""

from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from frames import FULL_HD, PHOTOS, Frame, Size, convert, mosaic, tiled
from measure import Pairs, Row, memcpy, timed
from rig import Element

MODES = ("constant", "replicate", "reflect", "wrap", "reflect101")
FORMATS = ("RGB", "RGBA", "NV12", "I420", "YUY2", "P010_10LE")
VIDEOBOX_FORMATS = ("RGB", "RGBA", "I420", "YUY2")
BORDER = 64
COLOR = (114, 100, 140, 255)  # unequal, so that a memset will not do
SLOT = 640


def padded(frame: Frame, mode: str, border: Size) -> np.ndarray:
    height, width = frame.components[0].shape
    planes = []
    for plane, value in zip(frame.components, COLOR, strict=False):
        x, y = border[0] * plane.shape[1] // width, border[1] * plane.shape[0] // height
        stored = value << 6 if frame.format == "P010_10LE" else value
        planes.append(cv2.copyMakeBorder(plane, y, y, x, x, MODES.index(mode), value=[stored]))
    return Frame(frame.format, planes).data


def padborder(
    frame: Frame, mode: str, border: Size = (BORDER, BORDER), drawn: bool = False, threads: int = 1
) -> Element:
    x, y = border
    description = (
        f"padborder left={x} right={x} top={y} bottom={y} border-mode={mode} n-threads={threads} "
        f"no-copy={drawn} "
        f'border-values="<{COLOR[0]},{COLOR[1]},{COLOR[2]}>"'
    )
    return Element(description, [frame], drawn).giving(padded(frame, mode, border))


def memcpy_pairs(format: str, mode: str, drawn: bool = False, size: Size = FULL_HD) -> Pairs:
    frame = mosaic(format, size)
    yield padborder(frame, mode, drawn=drawn), memcpy(padded(frame, mode, (BORDER, BORDER)))


def row_memcpy_pairs(format: str) -> Pairs:
    """The peer writes each row with one memcpy: from the picture, or from one row of a colour."""
    frame = mosaic(format)
    output = padded(frame, "constant", (BORDER, BORDER))
    pixel_size = frame.components[0].itemsize * (frame.data.shape[2:] or (1,))[0]
    size, padded_size = FULL_HD[0] * pixel_size, (FULL_HD[0] + 2 * BORDER) * pixel_size
    rows = output.view(np.uint8).reshape(-1, padded_size)
    # Source rows overlap and the colour repeats, so NumPy cannot join the copies.
    source = np.resize(frame.data.view(np.uint8), frame.data.nbytes + padded_size - size)
    picture, color = sliding_window_view(source, padded_size)[::size], rows[0].copy()

    def copy() -> None:
        rows[:BORDER] = color
        rows[BORDER : BORDER + len(picture)] = picture
        rows[BORDER + len(picture) :] = color

    yield padborder(frame, "constant"), timed(copy)


def opencv_pairs(mode: str, threads: int = 1) -> Pairs:
    frame = mosaic("RGB")
    output = padded(frame, mode, (BORDER, BORDER))
    sides = (BORDER, BORDER, BORDER, BORDER)
    theirs = timed(lambda: cv2.copyMakeBorder(frame.data, *sides, MODES.index(mode), output, COLOR))
    yield padborder(frame, mode, threads=threads), theirs


def videobox_pairs(format: str) -> Pairs:
    frame = mosaic(format)
    sides = " ".join(f"{side}=-{BORDER}" for side in ("left", "right", "top", "bottom"))
    videobox = Element(f"videobox {sides} ! video/x-raw,format={format}", [frame])
    yield padborder(frame, "constant"), videobox


def wide_border_pairs(mode: str, side: int) -> Pairs:
    """A tiny picture, padded to the size of the usual output."""
    border = (BORDER + (FULL_HD[0] - side) // 2, BORDER + (FULL_HD[1] - side) // 2)
    tiny = convert(tiled(PHOTOS[0], (side, side)), "RGB")
    yield padborder(tiny, mode, border), padborder(mosaic("RGB"), mode)


def border_rows() -> Iterator[Row]:
    for format in FORMATS:
        for mode in MODES:
            pairs = partial(memcpy_pairs, format, mode)
            yield Row(f"{format}, {mode}", "memcpy", pairs, 1.25, cost=True)
    for format in FORMATS:
        for mode in MODES:
            pairs = partial(memcpy_pairs, format, mode, drawn=True)
            yield Row(f"{format}, {mode}, no copy", "memcpy", pairs, 0.33, cost=True)
    for format in ("RGB", "RGBA", "NV12", "YUY2", "P010_10LE"):
        yield Row(
            f"{format}, constant", "memcpy of each row", partial(row_memcpy_pairs, format), 0.95
        )
    for mode in MODES:
        constant = mode == "constant"
        yield Row(
            f"RGB border, {mode}",
            "cv2.copyMakeBorder",
            partial(opencv_pairs, mode),
            1 if constant else 1.3,
            charted=constant or mode == "reflect",
        )
    for format in VIDEOBOX_FORMATS:
        yield Row(f"{format}, constant", "videobox", partial(videobox_pairs, format))
    for mode in MODES:
        pairs = partial(wide_border_pairs, mode, 4)
        yield Row(f"RGB 4x4 to the same size, {mode}", "ours, from 1080p", pairs, 1, cost=True)


class Batch:
    """Pictures of about 640x360, each centred in a slot of 640x640."""

    def __init__(self, count: int) -> None:
        self.sizes = [(640 - 8 * (i % 3), 360 - 6 * (i % 4)) for i in range(count)]
        self.places = [((SLOT - width) // 2, (SLOT - height) // 2) for width, height in self.sizes]
        self.frames = [
            convert(tiled(PHOTOS[i % len(PHOTOS)], size), "RGB")
            for i, size in enumerate(self.sizes)
        ]
        self._slots = [np.empty((SLOT, SLOT, 3), np.uint8) for _ in range(count)]
        self._stacked = np.stack(self._slots)

    def stack(self) -> np.ndarray:
        for frame, (x, y), slot in zip(self.frames, self.places, self._slots, strict=True):
            cv2.copyMakeBorder(frame.data, y, y, x, x, cv2.BORDER_CONSTANT, slot)
        return np.stack(self._slots, out=self._stacked)

    def padstack(self) -> Element:
        return Element(f"padstack width={SLOT} height={SLOT}", self.frames).giving(self.stack())

    def compositor(self) -> Element:
        pads = " ".join(
            f"sink_{i}::xpos={x} sink_{i}::ypos={i * SLOT + y}"
            for i, (x, y) in enumerate(self.places)
        )
        caps = f"video/x-raw,format=RGB,width={SLOT},height={SLOT * len(self.frames)}"
        description = f"compositor background=black max-threads=1 {pads} ! {caps}"
        return Element(description, self.frames).giving(self.stack())


def batch_pairs(count: int, peer: Callable[[Batch], Callable[[], float]]) -> Pairs:
    batch = Batch(count)
    yield batch.padstack(), peer(batch)


def batch_rows() -> Iterator[Row]:
    for count in (8, 64):
        name = f"batch of {count}"
        against = partial(partial, batch_pairs, count)
        yield Row(name, "memcpy", against(lambda batch: memcpy(batch.stack())), 1.3, cost=True)
        yield Row(name, "compositor", against(Batch.compositor))
        yield Row(
            name,
            "copyMakeBorder, numpy.stack",
            against(lambda batch: timed(batch.stack)),
            charted=count == 8,
        )
