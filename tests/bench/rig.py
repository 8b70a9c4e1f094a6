"""Elements as things to time, through the C side in rig.h."""

import ctypes
import os
import weakref
from collections.abc import Sequence
from ctypes import c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from frames import Frame

SIGNATURES: dict[str, tuple[Any, ...]] = {
    "rig_new": (c_void_p, c_char_p),
    "rig_free": (None, c_void_p),
    "rig_add_input": (None, c_void_p, c_char_p, c_void_p, c_bool),
    "rig_set_regions": (None, c_void_p, c_void_p, c_void_p, c_int),
    "rig_set_findings": (None, c_void_p, c_void_p, c_int),
    "rig_count_regions": (c_int, c_void_p),
    "rig_step": (c_double, c_void_p),
    "rig_capture": (c_bool, c_void_p, c_void_p, c_size_t),
    "rig_play": (c_bool, c_char_p),
    "rig_backend": (c_char_p, c_void_p),
    "rig_message_field": (c_double, c_void_p, c_char_p),
    "rig_gstreamer_version": (c_char_p,),
    "scratch_of_canny": (c_int64, c_void_p, c_int, c_int),
    "scratch_of_rank_filter": (c_int64, c_void_p, c_int, c_int, c_int, c_int),
}


class BenchError(Exception):
    """A row that cannot be timed: its pipeline fails, or gives wrong pixels."""


@cache
def native() -> ctypes.CDLL:
    library = ctypes.CDLL(str(Path(os.environ["EDGEKIT_BUILD"]) / "tests/bench/librig.so"))
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def play(pipeline: str) -> None:
    if not native().rig_play(pipeline.encode()):
        raise BenchError(f"cannot play {pipeline}")


class Element:
    """Calling it pushes one frame into each input, and returns the seconds that took."""

    def __init__(self, description: str, inputs: Sequence[Frame], drawn: bool = False) -> None:
        self.description = description
        factory, _, rest = description.partition(" ")
        pipeline = f"{factory} name=in {rest} ! fakesink name=out async=false"
        self._rig = native().rig_new(pipeline.encode())
        if not self._rig:
            raise BenchError(f"cannot build {description}")
        weakref.finalize(self, native().rig_free, self._rig)
        self._inputs = inputs  # the rig borrows their memory
        for frame in inputs:
            native().rig_add_input(self._rig, frame.caps.encode(), frame.data.ctypes, drawn)

    def __call__(self) -> float:
        seconds: float = native().rig_step(self._rig)
        if seconds < 0:
            raise BenchError(f"no frame from {self.description}")
        return seconds

    def set_regions(self, boxes: Sequence[Sequence[int]], angles: Sequence[float] = ()) -> None:
        turns = np.array(angles, np.double).ctypes if angles else None
        native().rig_set_regions(self._rig, np.array(boxes, np.intc).ctypes, turns, len(boxes))

    def set_findings(self, boxes: Sequence[Sequence[int]]) -> None:
        native().rig_set_findings(self._rig, np.array(boxes, np.intc).ctypes, len(boxes))

    @property
    def n_regions(self) -> int:
        return int(native().rig_count_regions(self._rig))

    def output(self, like: np.ndarray) -> np.ndarray:
        self()  # a first frame may take another path than the rest
        result = np.empty_like(like)
        if not native().rig_capture(self._rig, result.ctypes, result.nbytes):
            raise BenchError(f"no frame of {result.nbytes} bytes from {self.description}")
        return result

    def giving(self, expected: np.ndarray) -> "Element":
        """Itself, once its output has been found equal."""
        self.compare(self.output(expected), expected)
        return self

    def compare(self, actual: np.ndarray, expected: np.ndarray) -> None:
        if wrong := np.count_nonzero(actual != expected):
            raise BenchError(f"{wrong} wrong samples from {self.description}")

    def message_field(self, field: str) -> float:
        return float(native().rig_message_field(self._rig, field.encode()))

    @property
    def backend(self) -> str:
        return str(native().rig_backend(self._rig).decode())
