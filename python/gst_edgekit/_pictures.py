"""Picture files, which Pillow decodes. GStreamer gets the colours of several kinds wrong, reads no
Exif data, and never finds the end of a GIF."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageSequence

# By Pillow's mode: GStreamer's format, and the bytes of a pixel.
_FORMATS = {"L": ("GRAY8", 1), "I;16": ("GRAY16_LE", 2), "RGB": ("RGB", 3), "RGBA": ("RGBA", 4)}

_ORIENTATIONS = {
    2: "flip-rotate-0",
    3: "rotate-180",
    4: "flip-rotate-180",
    5: "flip-rotate-270",
    6: "rotate-90",
    7: "flip-rotate-90",
    8: "rotate-270",
}


class Picture(NamedTuple):
    rows: bytes
    caps: str
    orientation: str
    timestamp: float


def read_pictures(path: Path) -> Iterator[Picture]:
    """An animation has several, and a TIFF file may have. What a phone appends to a JPEG is a
    preview or a gain map."""
    with path.open("rb") as stream, Image.open(stream) as file:
        milliseconds = 0
        for image in [file] if file.format == "MPO" else ImageSequence.Iterator(file):
            format, rows = _pixels_of(image)
            yield Picture(
                rows,
                f"video/x-raw,format={format},width={image.width},height={image.height}"
                ",framerate=0/1",
                _orientation_of(image),
                milliseconds / 1000,
            )
            milliseconds += image.info.get("duration", 0)


def _orientation_of(image: Image.Image) -> str:
    """Pillow turns a TIFF by itself. Damaged Exif data does not spoil a picture."""
    number = 1
    if image.format != "TIFF":
        with suppress(SyntaxError, struct.error):
            number = image.getexif().get(ExifTags.Base.Orientation, 1)
    return _ORIENTATIONS.get(number, "rotate-0")


def _pixels_of(image: Image.Image) -> tuple[str, bytes]:
    """GStreamer's rows are multiples of 4 bytes."""
    image.load()  # which may turn a TIFF, and so change its width
    if image.mode.startswith(("I", "F")):
        samples = np.asarray(image)
        if samples.dtype.kind == "f" or samples.min() < 0 or samples.max() > 0xFFFF:
            raise ValueError("Its samples are not whole numbers from 0 to 65535")
        image = Image.fromarray(samples.astype("<u2"))
    elif image.mode != "RGBA" and ("A" in image.getbands() or "transparency" in image.info):
        image = image.convert("RGBA")
    elif image.mode not in _FORMATS:
        image = image.convert("RGB")
    format, pixel_size = _FORMATS[image.mode]
    return format, image.tobytes("raw", image.mode, (image.width * pixel_size + 3) // 4 * 4)
