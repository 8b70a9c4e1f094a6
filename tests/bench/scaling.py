"""The rows of letterboxing, each a mean over the sizes of common cameras."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import cv2
import kornia_rs
import numpy as np
from PIL import Image

from frames import FULL_HD, Frame, Size, mosaic
from measure import Pair, Pairs, Row, timed
from rig import Element

CAMERAS = ((1280, 720), (1920, 1080), (2560, 1440), (2688, 1520), (3840, 2160))
SIDE = 640
GREY = (114, 114, 114)
FIT = f"padborder width={SIDE} height={SIDE} scale=fit border-color=0xff727272"
YOLO = f"{FIT} scale-like=opencv format=RGB"
TO_RGB = {
    "NV12": cv2.COLOR_YUV2RGB_NV12,
    "I420": cv2.COLOR_YUV2RGB_I420,
    "YUY2": cv2.COLOR_YUV2RGB_YUY2,
    "rggb": cv2.COLOR_BayerRGGB2RGB,
}


def camera(format: str, size: Size) -> Frame:
    """With the one matrix that OpenCV knows."""
    frame = mosaic(format, size)
    return frame if format in ("RGB", "rggb") else replace(frame, fields=",colorimetry=bt601")


def fitted(size: Size) -> Size:
    return SIDE, round(size[1] * SIDE / size[0])


class OpenCvLetterbox:
    """Calling it converts, resizes and pads, into arrays that it keeps."""

    def __init__(self, frame: Frame) -> None:
        height, width = frame.components[0].shape
        self._frame, self._size = frame, fitted((width, height))
        self._rgb = np.empty((height, width, 3), np.uint8)
        self._small = np.empty((*self._size[::-1], 3), np.uint8)
        self._padded = np.empty((SIDE, SIDE, 3), np.uint8)
        self._top_bytes = np.empty(frame.data.shape, np.uint8)

    def rgb(self) -> np.ndarray:
        format, data = self._frame.format, self._frame.data
        if format == "RGB":
            return data
        if format == "P010_10LE":
            format, data = "NV12", cv2.convertScaleAbs(data, self._top_bytes, 1 / 256)
        rows = data if format == "YUY2" else data.reshape(-1, self._rgb.shape[1])
        return cv2.cvtColor(rows, TO_RGB[format], self._rgb)

    def pad(self, small: np.ndarray) -> np.ndarray:
        spare = SIDE - self._size[1]
        sides = (spare // 2, spare - spare // 2, 0, 0)
        return cv2.copyMakeBorder(small, *sides, cv2.BORDER_CONSTANT, self._padded, GREY)

    def __call__(self) -> np.ndarray:
        return self.pad(cv2.resize(self.rgb(), self._size, self._small))


def opencv_pair(format: str, size: Size, threads: int = 1) -> Pair:
    frame = camera(format, size)
    letterbox = OpenCvLetterbox(frame)
    return Element(f"{YOLO} n-threads={threads}", [frame]).giving(letterbox()), timed(letterbox)


def deep_pair(size: Size) -> Pair:
    """OpenCV converts only 8 bits, so our pixels are checked against BT.601 in real numbers."""
    frame = camera("P010_10LE", size)
    letterbox, ours = OpenCvLetterbox(frame), Element(YOLO, [frame])
    y, u, v = (plane / np.float32(256) for plane in frame.components)
    luma = (y - 16) / 219
    blue, red = (((c - 128) / 224).repeat(2, 0).repeat(2, 1) for c in (u, v))
    green = luma - 0.344136 * blue - 0.714136 * red
    rgb = np.rint(255 * np.dstack([luma + 1.402 * red, green, luma + 1.772 * blue]).clip(0, 1))
    expected = letterbox.pad(cv2.resize(rgb.astype(np.uint8), fitted(size)))
    ours.compare(cv2.absdiff(ours.output(expected), expected) > 1, np.zeros_like(expected))
    return ours, timed(letterbox)


def pillow_pair(format: str, method: str, size: Size) -> Pair:
    """Pillow is given its own image, and neither converts nor pads."""
    frame = camera(format, size)
    letterbox = OpenCvLetterbox(frame)
    flag = {"linear": Image.BILINEAR, "cubic": Image.BICUBIC, "lanczos": Image.LANCZOS}[method]
    resize = partial(Image.fromarray(letterbox.rgb()).resize, fitted(size), flag)
    ours = Element(f"{FIT} scale-method={method} format=RGB", [frame])
    return ours.giving(letterbox.pad(np.asarray(resize()))), timed(resize)


def kornia_pair(method: str, size: Size) -> Pair:
    """Its pixels are near Pillow's, and it neither pads nor takes an output to reuse."""
    name = {"cubic": "bicubic", "lanczos": "lanczos"}[method]
    resize = partial(kornia_rs.imgproc.resize, camera("RGB", size).data, fitted(size)[::-1], name)
    return pillow_pair("RGB", method, size)[0], timed(resize)


def libyuv_pair(size: Size) -> Pair:
    """libyuv scales first, so its pixels are others; nor does it pad."""
    frame, (width, height) = camera("NV12", size), fitted(size)
    libyuv = ctypes.CDLL("libyuv.so.0")
    small, rgb = (
        np.empty((height * 3 // 2, width), np.uint8),
        np.empty((height, width, 3), np.uint8),
    )
    rows = frame.data.reshape(-1, size[0])
    source = (rows.ctypes, size[0], rows[size[1] :].ctypes, size[0], *size)
    planes = (small.ctypes, width, small[height:].ctypes, width)
    bilinear, to_rgb = 2, (rgb.ctypes, 3 * width, width, height)

    def theirs() -> None:
        libyuv.NV12Scale(*source, *planes, width, height, bilinear)
        libyuv.NV12ToRAW(*planes, *to_rgb)

    return Element(YOLO, [frame]), timed(theirs)


def threads_pair(element: str, size: Size) -> Pair:
    frame = camera("NV12", size)
    return Element(f"{element} n-threads=2", [frame]), Element(element, [frame])


def turned_pairs(element: str) -> Pairs:
    """Both quarter turns, checked against the same element on a frame that NumPy has turned."""
    frame = camera("NV12", FULL_HD)
    for direction, turns in (("90r", -1), ("90l", 1)):
        upright = replace(frame, components=[np.rot90(plane, turns) for plane in frame.components])
        expected = Element(element, [upright]).output(np.empty((SIDE, SIDE, 3), np.uint8))
        ours = Element(f"{element} video-direction={direction}", [frame]).giving(expected)
        yield ours, Element(element, [frame])


def hdr_pairs(element: str, transfer: str) -> Pairs:
    frame = mosaic("P010_10LE", CAMERAS[-1])
    hdr, sdr = (replace(frame, fields=f",colorimetry={name}") for name in (transfer, "bt2020"))
    yield Element(element, [hdr]), Element(element, [sdr])


def backdrop_pairs() -> Pairs:
    frame, element = camera("NV12", (1080, 1920)), "padborder width=1920 height=1080 scale=fit"
    yield Element(f"{element} backdrop=true", [frame]), Element(element, [frame])


def over_cameras(pair: Callable[..., Pair], *arguments: str, **more: int) -> Callable[[], Pairs]:
    return lambda: (pair(*arguments, size, **more) for size in CAMERAS)


def letterbox_rows() -> Iterator[Row]:
    peer = "resize, copyMakeBorder"
    yield Row("RGB, opencv", peer, over_cameras(opencv_pair, "RGB"), 1.5, each=1, charted=True)
    peer = f"cvtColor, {peer}"
    for format in ("NV12", "I420"):
        pairs = over_cameras(opencv_pair, format)
        yield Row(f"{format} to RGB, opencv", peer, pairs, 4, each=1.5, charted=format == "NV12")
    yield Row("YUY2 to RGB, opencv", peer, over_cameras(opencv_pair, "YUY2"))
    yield Row("P010_10LE to RGB, opencv", peer, over_cameras(deep_pair))
    yield Row("Bayer to RGB, opencv", peer, over_cameras(opencv_pair, "rggb"), 2)
    yield Row("NV12 to RGB, opencv", "libyuv", over_cameras(libyuv_pair))
    # With AVX-512, Pillow's filters should also be 1.5 times as fast as in 0.2; see --against.
    for method, target in (("linear", 6), ("cubic", 6), ("lanczos", None)):
        pairs = over_cameras(pillow_pair, "RGB", method)
        yield Row(
            f"RGB, pillow {method}", "Image.resize", pairs, target, charted=method == "linear"
        )
    for method in ("cubic", "lanczos"):  # its linear filter does not smooth
        yield Row(f"RGB, pillow {method}", "kornia-rs", over_cameras(kornia_pair, method))
    pairs = over_cameras(pillow_pair, "NV12", "linear")
    yield Row("NV12 to RGB, pillow linear", "Image.resize of RGB", pairs)
    pairs = over_cameras(opencv_pair, "NV12", threads=2)
    yield Row("NV12 to RGB, opencv, two threads", f"{peer}, on two", pairs, threads=2)
    for name, element in (("NV12 to RGB, opencv", YOLO), ("NV12, pillow linear", FIT)):
        pairs = over_cameras(threads_pair, element)
        yield Row(f"{name}, two threads", "ours, one thread", pairs, cores=2)
    for like, element in (("pillow", f"{FIT} format=RGB"), ("opencv", YOLO)):
        name, is_default = f"to RGB, {like} linear", like == "pillow"
        target, turned = 1.5 if is_default else None, partial(turned_pairs, element)
        yield Row(f"1080p NV12 turned {name}", "ours, upright", turned, target, cost=True)
        for transfer, most in (("hlg", 4), ("pq", None)):
            hdr = partial(hdr_pairs, element, f"bt2100-{transfer}")
            yield Row(f"4K {transfer.upper()} {name}", "ours, SDR", hdr, most, cost=True)
    yield Row(
        "NV12 1080x1920 into 1920x1080, backdrop", "ours, a colour", backdrop_pairs, cost=True
    )
