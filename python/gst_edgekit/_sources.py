"""From what a program calls a source to the pipeline that decodes it."""

import errno
import os
import re
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

_LIVE_SCHEMES = ("rtsp", "rtmp", "rtp", "srt", "udp", "v4l2")  # and those that start so

# How JPEG, PNG, WebP, GIF, BMP and TIFF files start. Their names often say otherwise.
_PICTURE_START = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|GIF8|BM|II\*\0|MM\0\*", re.DOTALL)
_JPEG_START = b"\xff\xd8\xff"
_LARGEST_FRAME = 1 << 24  # bytes, of a video that is a row of JPEGs


@dataclass(frozen=True)
class Launch:
    """A source that is the start of a pipeline, as `gst-launch-1.0` takes it.

    It must give raw video, as "videotestsrc num-buffers=3" does. A `live` one gives its newest
    frame, and is started again when it fails or ends.
    """

    description: str
    live: bool = False


Source = str | bytes | os.PathLike[str] | int | Launch


def without_passwords(text: str) -> str:
    """They stand before a URI's host, in its query, or in a property such as `user-pw`."""
    text = re.sub(r"(://[^/:@\s]*):\S*@", r"\1:***@", text)
    return re.sub(r'(?i)((?:pass\w*|pwd?|token)=)(?:"[^"]*"|[^&\s]*)', r"\1***", text)


def describe(source: Source) -> tuple[str, Launch | Path]:
    """Returns its name for messages, and its pipeline or, for a picture, its file."""
    if isinstance(source, Launch):
        return without_passwords(source.description), source
    name = f"/dev/video{source}" if isinstance(source, int | Integral) else os.fsdecode(source)
    if re.match(r"[A-Za-z][\w+.-]*://", name) and not name.startswith("file:"):
        return without_passwords(name), _decoder(name)

    path = Path(url2pathname(urlsplit(name).path) if name.startswith("file://") else name)
    if not path.exists() or path.is_dir():
        number = errno.EISDIR if path.is_dir() else errno.ENOENT
        raise OSError(number, os.strerror(number), str(path))
    if path.is_char_device():
        return name, Launch(f"v4l2src device={_quoted(str(path))} ! decodebin", live=True)
    return name, path.absolute() if _is_picture(path) else _decoder(path.absolute().as_uri())


def _is_picture(path: Path) -> bool:
    if not path.is_file():  # what is read from a pipe would be lost
        return False
    with path.open("rb") as file:
        start = file.read(16)
        if not start.startswith(_JPEG_START) or path.suffix.lower() in (".jpg", ".jpeg"):
            return bool(_PICTURE_START.match(start))
        # Several JPEGs are a video, unless they are the previews of a photo with Exif data.
        rest = file.read(_LARGEST_FRAME)
        has_exif = b"Exif\0" in start + rest[:64]
        return _JPEG_START not in rest or (has_exif and not path.suffix.lower().startswith(".mj"))


def _decoder(uri: str) -> Launch:
    """The converter does nothing, but for the few formats that padstack does not take."""
    return Launch(
        f'uridecodebin name=edgekit-decoder uri={_quoted(uri)} caps="video/x-raw(ANY)"'
        " expose-all-streams=false ! videoconvert",
        live=uri.lower().startswith(_LIVE_SCHEMES),
    )


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
