"""Test pictures, and their bytes in GStreamer's formats."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import cv2
import numpy as np

Size = tuple[int, int]

SIZES = {
    "480p": (640, 480),
    "720p": (1280, 720),
    "1080p": (1920, 1080),
    "4K": (3840, 2160),
    "8K": (7680, 4320),
}
FULL_HD = SIZES["1080p"]
PHOTO_FOLDER = Path(__file__).resolve().parents[2] / "data" / "photos"
PHOTOS = sorted(path for path in PHOTO_FOLDER.iterdir() if path.suffix != ".md")


@dataclass
class Frame:
    """A picture as its components. Rows must be a multiple of 4 bytes, so that none is padded."""

    format: str
    components: Sequence[np.ndarray]
    fields: str = ""  # more of the caps, after a comma

    @property
    def caps(self) -> str:
        height, width = self.components[0].shape
        media = "video/x-bayer" if self.format == "rggb" else "video/x-raw"
        return f"{media},format={self.format},width={width},height={height}{self.fields}"

    @cached_property
    def data(self) -> np.ndarray:
        first, *rest = self.components
        match self.format:
            case "I420" | "RGBP":
                return np.concatenate([plane.ravel() for plane in self.components])
            case "NV12" | "P010_10LE":
                return np.concatenate([first.ravel(), np.dstack(rest).ravel()])
            case "YUY2":
                return np.dstack([first, np.dstack(rest).reshape(first.shape)])
            case _:
                return np.dstack(self.components) if rest else np.ascontiguousarray(first)


def convert(rgb: np.ndarray, format: str) -> Frame:
    """Luma is always OpenCV's grey, so that every format has the same edges."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    match format:
        case "GRAY8":
            return Frame(format, [grey])
        case "GRAY16_LE":  # with a sensor's noise in the low byte
            return Frame(format, [grey.astype("<u2") << 8 | noise(grey.shape[::-1])])
        case "rggb":
            grey[::2, ::2], grey[1::2, 1::2] = rgb[::2, ::2, 0], rgb[1::2, 1::2, 2]
            grey[::2, 1::2], grey[1::2, ::2] = rgb[::2, 1::2, 1], rgb[1::2, ::2, 1]
            return Frame(format, [grey])
        case "RGB" | "RGBA":
            return Frame(format, [*cv2.split(rgb), grey][: len(format)])
    _, u, v = cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV))
    rows = 1 if format == "YUY2" else 2
    planes = [grey, u[::rows, ::2], v[::rows, ::2]]
    if format == "P010_10LE":
        planes = [plane.astype("<u2") << 8 for plane in planes]
    return Frame(format, planes)


@cache
def _read(path: Path) -> np.ndarray:
    photo = cv2.imread(str(path))
    assert photo is not None, path
    return cv2.cvtColor(photo, cv2.COLOR_BGR2RGB)


def tiled(path: Path, size: Size = FULL_HD) -> np.ndarray:
    """Mirrored copies, so that the photo keeps its detail and the seams add no edges."""
    width, height = size
    photo = _read(path)[:height, :width]
    below, beside = height - photo.shape[0], width - photo.shape[1]
    return cv2.copyMakeBorder(photo, 0, below, 0, beside, cv2.BORDER_REFLECT)


def photos(format: str, size: Size = FULL_HD) -> list[Frame]:
    return [convert(tiled(path, size), format) for path in PHOTOS]


@cache
def mosaic(format: str, size: Size = FULL_HD) -> Frame:
    """All photos in one frame, a band each, for work that depends little on the picture."""
    width, height = size
    bands = [tiled(path, (width, -(-height // len(PHOTOS)))) for path in PHOTOS]
    return convert(np.vstack(bands)[:height], format)


def noise(size: Sequence[int] = FULL_HD) -> np.ndarray:
    return np.random.default_rng(1).integers(0, 256, (size[1], size[0]), np.uint8)


def weak_spiral() -> np.ndarray:
    """One faint line that winds over the whole frame, and is strong only at its outer end."""
    width, height = FULL_HD
    line, pitch = 3, 6
    frame = np.full((height, width), 100, np.uint8)
    for inset in range(pitch, height // 2 - pitch, pitch):
        right, bottom = width - inset, height - inset
        frame[inset : inset + line, inset - pitch : right] = 120
        frame[inset:bottom, right - line : right] = 120
        frame[bottom - line : bottom, inset:right] = 120
        frame[inset + pitch : bottom, inset : inset + line] = 120
    frame[pitch, pitch] = 160
    return frame
