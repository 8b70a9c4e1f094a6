"""Picture files, which Pillow decodes. GStreamer gets the colours of several kinds wrong, reads no
Exif data, and never finds the end of a GIF."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageSequence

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
    if image.mode.startswith(("I", "F")):
        format, samples = "GRAY16_LE", np.asarray(image)
        if samples.dtype.kind == "f" or samples.min() < 0 or samples.max() > 0xFFFF:
            raise ValueError("Its samples are not whole numbers from 0 to 65535")
        samples = samples.astype("<u2")
    elif "A" in image.getbands() or "transparency" in image.info:
        format, samples = "RGBA", np.asarray(image.convert("RGBA"))
    elif image.mode == "L":
        format, samples = "GRAY8", np.asarray(image)
    else:
        format, samples = "RGB", np.asarray(image.convert("RGB"))
    rows = samples.reshape(image.height, -1).view(np.uint8)
    return format, np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4))).tobytes()
