"""The rows of tensors and crops."""

import subprocess
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import kornia_rs
import numpy as np

from frames import FULL_HD, Frame, Size, mosaic
from measure import Pair, Pairs, Row, timed
from rig import BenchError, Element, play
from scaling import GREY, SIDE, OpenCvLetterbox, camera, over_cameras

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
IMAGENET = "mean=<{},{},{}> std=<{},{},{}>".format(*MEAN, *STD)
YOLO = f"width={SIDE} height={SIDE} scale=fit scale-like=opencv fill={GREY[0]}"
QUANT_SCALE, ZERO_POINT = 0.004, -128
CLIP_FRAMES = 50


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


@cache
def letterbox_element() -> str:
    """Version 0.2, which --against may name, takes two elements for it."""
    properties = subprocess.check_output(["gst-inspect-1.0", "totensor"], text=True)
    if "scale-like" in properties:
        return f"totensor {YOLO}"
    return f"padborder {YOLO} format=RGBP ! totensor"


def require_near(theirs: np.ndarray, ours: np.ndarray, peer: str) -> None:
    """For a peer with arithmetic of its own, to be sure that it does the same job."""
    if (levels := 255 * np.abs(theirs - ours).mean()) > 1.5:
        raise BenchError(f"{peer} differs by {levels:.1f} levels on average")


def float_pair(size: Size) -> Pair:
    frame, normalise = camera("NV12", size), NumPyTensor()
    letterbox = OpenCvLetterbox(frame)

    def theirs() -> np.ndarray:
        return normalise(letterbox().transpose(2, 0, 1))

    return Element(letterbox_element(), [frame]).giving(theirs()), timed(theirs)


def int8_pair(size: Size) -> Pair:
    """A table of the 256 results is the quickest way that OpenCV has."""
    frame, result = camera("NV12", size), np.empty((SIDE, SIDE, 3), np.int8)
    letterbox = OpenCvLetterbox(frame)
    values = np.arange(256, dtype=np.float32) / np.float32(255)
    table = (np.rint(values / np.float32(QUANT_SCALE)) + ZERO_POINT).clip(-128, 127).astype(np.int8)

    def theirs() -> np.ndarray:
        return cv2.LUT(letterbox(), table, result)

    numbers = f"type=int8 layout=nhwc quant-scale={QUANT_SCALE} zero-point={ZERO_POINT}"
    return Element(f"{letterbox_element()} {numbers}", [frame]).giving(theirs()), timed(theirs)


def kornia_pair(size: Size) -> Pair:
    """On the CPU it takes no YUV, and no output to reuse."""
    frame = camera("RGB", size)
    expected = NumPyTensor()(OpenCvLetterbox(frame)().transpose(2, 0, 1))
    preprocessor = kornia_rs.Preprocessor(pad_value=GREY[0])
    theirs = partial(preprocessor.run, frame.data.ravel(), *size, SIDE, SIDE)
    require_near(theirs().numpy()[0], expected, "kornia-rs")
    return Element(letterbox_element(), [frame]).giving(expected), timed(theirs)


def write_clip(path: Path) -> None:
    """A pan over the photos, at a security camera's 4 Mbit/s."""
    planes, raw = camera("I420", FULL_HD).components, path.with_suffix(".raw")
    with raw.open("wb") as file:
        for number in range(CLIP_FRAMES):
            for plane, step in zip(planes, (4, 2, 2), strict=True):
                np.roll(plane, step * number, axis=1).tofile(file)
    play(
        f'filesrc location="{raw}" ! rawvideoparse format=i420 width={FULL_HD[0]}'
        f" height={FULL_HD[1]} colorimetry=bt601 ! x264enc bitrate=4000 speed-preset=veryfast"
        f' ! mp4mux ! filesink location="{path}"'
    )
    raw.unlink()


def program_pairs() -> Pairs:
    """Each side opens the file, and decodes it on one thread."""
    decoded = Frame("RGB", camera("RGB", FULL_HD).components)  # its data is read into, as BGR
    letterbox, normalise = OpenCvLetterbox(decoded), NumPyTensor()

    with TemporaryDirectory() as folder:
        clip, last = Path(folder) / "clip.mp4", Path(folder) / "last.raw"
        ours = (
            f'filesrc location="{clip}" ! qtdemux ! h264parse ! avdec_h264 max-threads=1'
            f" ! {letterbox_element()}"
        )

        def theirs() -> np.ndarray:
            video = cv2.VideoCapture(str(clip), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
            for _ in range(CLIP_FRAMES):
                if not video.read(decoded.data)[0]:
                    raise BenchError("OpenCV cannot read the clip")
                tensor = normalise(letterbox().transpose(2, 0, 1)[::-1])
            return tensor

        write_clip(clip)
        play(f'{ours} ! multifilesink location="{last}"')
        require_near(theirs().ravel(), np.fromfile(last, np.float32), "VideoCapture")
        yield timed(partial(play, f"{ours} ! fakesink")), timed(theirs)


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


def to_source(box: Sequence[int], angle: float, side: int) -> np.ndarray:
    """The matrix from a square crop of a turned box to the frame, as warpAffine takes it."""
    corner, size = np.array(box[:2]), np.array(box[2:])
    cos, sin = np.cos(angle), np.sin(angle)
    steps = np.array([(cos, -sin), (sin, cos)]) * size / side
    return np.column_stack([steps, corner + (size - 1) / 2 - steps.sum(1) * (side - 1) / 2])


def oriented_pairs() -> Pairs:
    """Neither side's pixels are exact, so they may differ by 1."""
    frame, random = camera("RGB", FULL_HD), np.random.default_rng(1)
    boxes = random.integers((150, 130, 60, 60), (1250, 430, 500, 500), (16, 4)).tolist()
    angles = random.uniform(-np.pi, np.pi, 16).tolist()
    matrices = [to_source(*both, 224) for both in zip(boxes, angles, strict=True)]
    ours = Element("cropstack width=224 height=224 scale=stretch slots=16", [frame])
    stacked = np.empty((16, 224, 224, 3), np.uint8)

    def theirs() -> None:
        for matrix, crop in zip(matrices, stacked, strict=True):
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            cv2.warpAffine(frame.data, matrix, (224, 224), crop, flags)

    theirs()
    ours.set_regions(boxes, angles)
    ours.compare(abs(ours.output(stacked).astype(int) - stacked) > 1, np.zeros_like(stacked))
    yield ours, timed(theirs)


def many_boxes(count: int) -> Element:
    crops = Element("cropstack width=32 height=32", [camera("RGB", FULL_HD)])
    corners = np.random.default_rng(1).integers(0, 1000, (count, 2))
    crops.set_regions([(x, y, 32, 32) for x, y in corners.tolist()])
    return crops


def growth_pairs() -> Pairs:
    yield many_boxes(10_000), many_boxes(1000)


def tensor_rows() -> Iterator[Row]:
    peer = "cvtColor, resize, copyMakeBorder"
    yield Row("NV12 to a tensor", f"{peer}, NumPy", over_cameras(float_pair), 4.5, charted=True)
    yield Row("NV12 to an int8 tensor", f"{peer}, LUT", over_cameras(int8_pair))
    yield Row("RGB to a tensor", "kornia-rs", over_cameras(kornia_pair))
    name = f"{CLIP_FRAMES} frames of 1080p H.264 to tensors"
    yield Row(name, "VideoCapture, resize, copyMakeBorder, NumPy", program_pairs)
    for format in ("RGBP", "RGB"):
        for name, imagenet in (("yolo", False), ("imagenet", True)):
            pairs = partial(tensor_pairs, format, imagenet, "float32")
            yield Row(f"totensor, {format}, {name}", "NumPy", pairs, 2)
    yield Row("totensor, RGBP, float16", "NumPy", partial(tensor_pairs, "RGBP", False, "float16"))
    for name, moving in (("the same boxes", False), ("new boxes each frame", True)):
        yield Row(f"16 crops to 224x224, {name}", "resize, stack", partial(crop_pairs, moving), 2)
    yield Row("16 oriented crops to 224x224", "warpAffine", oriented_pairs, 2)
    yield Row("10,000 boxes of 32x32", "1,000 boxes", growth_pairs, 12, cost=True)
