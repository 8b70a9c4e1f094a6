"""Finds GStreamer and the plugin, says what to install if they are absent, and makes tensors."""

import logging
import os
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._results import RawPlace
from ._sources import without_passwords

if TYPE_CHECKING:
    from ._streams import Frame

log = logging.getLogger("gst_edgekit")

_PLUGIN = Path(__file__).resolve().with_name("plugin") / "libgstedgekit.so"

_INSTALL_PLUGINS = (
    "On Debian or Ubuntu, run: apt install gstreamer1.0-plugins-base gstreamer1.0-plugins-good"
    " gstreamer1.0-plugins-bad gstreamer1.0-libav"
)
_BUILD_AGAIN = (
    "gst-edgekit was built where GStreamer's development files were absent, so it has no Reader and"
    " no plugin. Install them, and then install gst-edgekit again with pip's options"
    " --force-reinstall --no-cache-dir. On Debian or Ubuntu, run: apt install pkg-config"
    " libgstreamer1.0-dev libgstreamer-plugins-base1.0-dev"
)
_FORKED = (
    "This process was forked from one that had opened a Reader, and GStreamer's threads do not"
    " survive a fork. Open readers only in the workers, or start those with 'spawn'. For PyTorch's"
    " DataLoader, pass multiprocessing_context='spawn'"
)

# All other keywords are padstack's.
_OF_TOTENSOR = {"type", "layout", "channels", "divisor", "mean", "std", "pad_value"}
_OF_TOTENSOR |= {"quant_scale", "zero_point"}
_OF_BOTH = {"n_threads", "backend", "cuda_device_id"}


class StreamError(RuntimeError):
    """A source cannot be decoded, or a part of GStreamer is missing."""


def plugin_folder() -> Path:
    """Returns the folder of the package's GStreamer plugin, to put into GST_PLUGIN_PATH."""
    if not _PLUGIN.exists():
        raise StreamError(_BUILD_AGAIN)
    return _PLUGIN.parent


def streams() -> Any:
    """The module `_streams`. It is loaded late, since the functions work without GStreamer."""
    module, process = _start()
    if process != os.getpid():
        raise StreamError(_FORKED)
    return module


@cache
def _start() -> tuple[Any, int]:
    """Several threads may be in here at once."""
    try:
        module = import_module("._streams", __package__)
        module.start(os.fsencode(_PLUGIN))
    except ModuleNotFoundError:
        raise StreamError(_BUILD_AGAIN) from None
    except (ImportError, LookupError) as fault:
        raise StreamError(
            f"Reader needs GStreamer 1.22 or later and gst-edgekit's plugin: {fault}."
            f" {_INSTALL_PLUGINS}"
        ) from None
    return module, os.getpid()


def explain(fault: Exception, name: str) -> Exception:
    """The exception for a program, of a pipeline's fault."""
    hint = f". {_INSTALL_PLUGINS}" if isinstance(fault, LookupError) else ""
    return StreamError(f"{name}: {without_passwords(str(fault)).rstrip('.')}{hint}")


def _spell(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Sequence) and not isinstance(value, str):
        return f"<{', '.join(map(_spell, value))}>"
    return str(value)


class Stacked(NamedTuple):
    memory: Any
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    places: list[RawPlace]


class Stack:
    """Makes a tensor of one frame from each source."""

    def __init__(self, count: int, keywords: Mapping[str, object], gpu: int | None) -> None:
        self._names = list(keywords)
        self._fault: Exception | None = None
        properties = [
            (element, name.replace("_", "-"), _spell(value))
            for name, value in keywords.items()
            for element, has_it in (
                ("padstack", name not in _OF_TOTENSOR),
                ("totensor", name in _OF_TOTENSOR | _OF_BOTH),
            )
            if has_it and value is not None
        ]
        module = streams()
        try:
            self._pipeline = module.open_stack(count, properties, -1 if gpu is None else gpu)
        except (LookupError, RuntimeError, ValueError) as fault:
            raise self._explain(fault) from None

    def make(self, frames: "tuple[Frame | None, ...]") -> Stacked:
        if self._fault:
            raise copy(self._fault)
        try:
            memory, dtype, sides, places, warnings = streams().stack_frames(self._pipeline, frames)
        except (LookupError, RuntimeError, ValueError) as fault:
            self._fault = self._explain(fault)
            raise copy(self._fault) from None
        shape = tuple(int(side) for side in reversed(sides.split(":")))
        for warning in warnings.splitlines():
            log.warning("%s", warning)
        return Stacked(memory, np.dtype(dtype), shape, places)

    def _explain(self, fault: Exception) -> Exception:
        text = str(fault)
        for name in self._names:
            text = text.replace(name.replace("_", "-"), name)
        if isinstance(fault, ValueError):
            return ValueError(text)
        return explain(type(fault)(text), "Reader")
