"""The rows of tensors and crops."""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np

from frames import FULL_HD, Frame, mosaic
from measure import Pairs, Row, timed
from rig import Element
from scaling import FIT, SIDE, OpenCvLetterbox, camera

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
IMAGENET = "mean=<{},{},{}> std=<{},{},{}>".format(*MEAN, *STD)


class NumPyTensor:
    """Normalises (3, H, W) samples of any strides, into arrays that it keeps."""

    def __init__(self, imagenet: bool = False, type: str = "float32") -> None:
        self._floats = np.empty((3, SIDE, SIDE), np.float32)
        self._result = self._floats if type == "float32" else np.empty(self._floats.shape, type)
        self._numbers = np.array([MEAN, STD], np.float32)[..., None, None] if imagenet else None

    def __call__(self, planes: np.ndarray) -> np.ndarray:
        np.divide(planes, np.float32(255), self._floats)
        if self._numbers is not None:
            self._floats -= self._numbers[0]
            self._floats /= self._numbers[1]
        if self._result is not self._floats:
            self._result[:] = self._floats
        return self._result


def line_pairs() -> Pairs:
    frame, normalise = camera("NV12", FULL_HD), NumPyTensor()
    letterbox = OpenCvLetterbox(frame)

    def theirs() -> np.ndarray:
        return normalise(letterbox().transpose(2, 0, 1))

    ours = Element(f"{FIT} scale-like=opencv format=RGBP ! totensor", [frame])
    yield ours.giving(theirs()), timed(theirs)


def tensor_pairs(format: str, imagenet: bool, type: str) -> Pairs:
    frame = mosaic("RGB", (SIDE, SIDE))
    planes = frame.data.transpose(2, 0, 1)
    if format == "RGBP":
        planes = np.ascontiguousarray(planes)
        frame = Frame(format, tuple(planes))
    theirs = partial(NumPyTensor(imagenet, type), planes)
    ours = Element(f"totensor type={type} {IMAGENET if imagenet else ''}", [frame])
    yield ours.giving(theirs()), timed(theirs)


def crop_pairs(moving: bool) -> Pairs:
    """With `moving`, each frame has other sizes, as a detector's boxes do."""
    frame, random = camera("RGB", FULL_HD), np.random.default_rng(1)
    ours = Element(
        "cropstack width=224 height=224 scale=stretch scale-like=opencv slots=16", [frame]
    )
    stacked = np.empty((16, 224, 224, 3), np.uint8)
    crops = [np.empty_like(crop) for crop in stacked]
    boxes: list[list[int]] = []

    def move() -> None:
        if moving or not boxes:
            boxes[:] = random.integers((0, 0, 60, 60), (1400, 560, 500, 500), (16, 4)).tolist()
            ours.set_regions(boxes)

    def theirs() -> np.ndarray:
        for (x, y, width, height), crop in zip(boxes, crops, strict=True):
            cv2.resize(frame.data[y : y + height, x : x + width], (224, 224), crop)
        return np.stack(crops, out=stacked)

    def step() -> float:
        move()
        return ours()

    move()
    ours.giving(theirs())
    yield step, timed(theirs, move)


def many_boxes(count: int) -> Element:
    crops = Element("cropstack width=32 height=32", [camera("RGB", FULL_HD)])
    corners = np.random.default_rng(1).integers(0, 1000, (count, 2))
    crops.set_regions([(x, y, 32, 32) for x, y in corners.tolist()])
    return crops


def growth_pairs() -> Pairs:
    yield many_boxes(10_000), many_boxes(1000)


def tensor_rows() -> Iterator[Row]:
    peer = "cvtColor, resize, copyMakeBorder, NumPy"
    yield Row("1080p NV12 to a tensor", peer, line_pairs, 4.5, charted=True)
    for format in ("RGBP", "RGB"):
        for name, imagenet in (("yolo", False), ("imagenet", True)):
            pairs = partial(tensor_pairs, format, imagenet, "float32")
            yield Row(f"totensor, {format}, {name}", "NumPy", pairs, 2)
    yield Row("totensor, RGBP, float16", "NumPy", partial(tensor_pairs, "RGBP", False, "float16"))
    for name, moving in (("the same boxes", False), ("new boxes each frame", True)):
        yield Row(f"16 crops to 224x224, {name}", "resize, stack", partial(crop_pairs, moving), 2)
    yield Row("10,000 boxes of 32x32", "1,000 boxes", growth_pairs, 12, cost=True)
