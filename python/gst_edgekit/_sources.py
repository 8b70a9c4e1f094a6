"""From what a program calls a source to the pipeline that decodes it."""

import errno
import os
import re
import struct
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

_LIVE_SCHEMES = ("rtsp", "rtmp", "rtp", "srt", "udp", "v4l2")  # and those that start so

_EXIF_ORIENTATION = 0x112
_ORIENTATIONS = {
    2: "flip-rotate-0",
    3: "rotate-180",
    4: "flip-rotate-180",
    5: "flip-rotate-270",
    6: "rotate-90",
    7: "flip-rotate-90",
    8: "rotate-270",
}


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


def describe(source: Source) -> tuple[str, Launch]:
    """Returns its name for messages, and its pipeline."""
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
    if path.suffix.lower() == ".gif":
        raise ValueError(f"{name}: GStreamer does not find the end of a GIF; convert it to a video")
    is_photo = path.suffix.lower() in (".jpg", ".jpeg")
    return name, _decoder(path.absolute().as_uri(), _steps_for_photo(path) if is_photo else "")


def _steps_for_photo(path: Path) -> str:
    """Phones append previews and gain maps, and GStreamer's decoder does not read Exif data."""
    with path.open("rb") as file:
        orientation = _orientation_in(file.read(1 << 16).partition(b"Exif\0\0")[2])
    tagger = f" ! taginject tags=image-orientation={orientation}" if orientation else ""
    return f" ! identity eos-after=2{tagger}"  # the end takes the place of the second picture


def _orientation_in(exif: bytes) -> str | None:
    order = "<" if exif.startswith(b"II") else ">"
    with suppress(struct.error):
        (start,) = struct.unpack_from(order + "I", exif, 4)
        (count,) = struct.unpack_from(order + "H", exif, start)
        for entry in range(count):
            tag, value = struct.unpack_from(order + "H6xH", exif, start + 2 + 12 * entry)
            if tag == _EXIF_ORIENTATION:
                return _ORIENTATIONS.get(value)
    return None


def _decoder(uri: str, more_steps: str = "") -> Launch:
    """The converter does nothing, but for the few formats that padstack does not take."""
    return Launch(
        f'uridecodebin name=edgekit-decoder uri={_quoted(uri)} caps="video/x-raw(ANY)"'
        f" expose-all-streams=false ! videoconvert{more_steps}",
        live=uri.lower().startswith(_LIVE_SCHEMES),
    )


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
