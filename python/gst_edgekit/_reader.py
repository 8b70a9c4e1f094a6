"""Batches for a network, from files and cameras.

Each source is decoded on its own, and keeps one frame ready. A batch is made of those frames when
the program asks for it, so it is never older than it need be, and frames that a slow program skips
are never scaled.
"""

import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._feeds import Feed, Ready
from ._gpu import CudaTensor
from ._gstreamer import Stack, Stacked, streams
from ._results import NOWHERE, Place
from ._sources import Source, describe
from ._values import (
    BLACK,
    Backend,
    BorderMode,
    Color,
    Direction,
    Layout,
    Numbers,
    Order,
    Scale,
    ScaleLike,
    ScaleMethod,
    TensorType,
    color_text,
)


@dataclass(frozen=True, eq=False)
class Slot(Place):
    """One picture of a batch. As a `Place`, it maps points and boxes back to its source's frame."""

    source: Source
    """As it was given to the reader."""

    valid: bool
    """Whether the slot has a new frame. Otherwise the fields below are None."""

    timestamp: float | None = None
    """The frame's time in seconds: its position in a file, or the time since connecting."""

    frame_number: int | None = None
    """Counts the source's frames from 0, with those that were skipped."""

    arrival: float | None = None
    """When the frame was decoded, by `time.monotonic()`."""


@dataclass(frozen=True, eq=False)
class Batch:
    """A tensor with one picture for each source."""

    tensor: NDArray[Any]
    """It has the shape (N, 3, H, W) by default, and stays valid for as long as it is held."""

    slots: tuple[Slot, ...]
    """What each picture shows, in the order of the sources."""


@dataclass(frozen=True, eq=False)
class CudaBatch:
    """A `Batch` whose tensor is on a GPU."""

    tensor: CudaTensor
    slots: tuple[Slot, ...]


AnyBatch = TypeVar("AnyBatch", Batch, CudaBatch)


class _Reader(Generic[AnyBatch]):
    _is_on_gpu: bool

    def __init__(
        self,
        sources: Source | Iterable[Source],
        *,
        max_wait: float = 0.025,
        reconnect_after: float = 10,
        width: int = 0,
        height: int = 0,
        scale: Scale = "down",
        scale_method: ScaleMethod = "linear",
        scale_like: ScaleLike = "pillow",
        zoom: float = 1,
        halign: float = 0.5,
        valign: float = 0.5,
        multiple: int = 1,
        video_direction: Direction = "auto",
        input_range: Sequence[int] | None = None,
        auto_range: bool = False,
        smoothing: float = 0,
        missing: Literal["fill", "repeat"] = "fill",
        border_mode: BorderMode = "constant",
        border_color: int = BLACK,
        fill: Color | None = None,
        border_value: int | None = None,
        border_values: Sequence[int] | None = None,
        type: TensorType = "float32",
        layout: Layout = "nchw",
        channels: Order = "rgb",
        divisor: float = 0,
        mean: Numbers = 0,
        std: Numbers = 1,
        pad_value: Numbers | None = None,
        quant_scale: float = 0,
        zero_point: int = 0,
        n_threads: int = 1,
        backend: Backend = "auto",
        cuda_device_id: int = -1,
    ) -> None:
        fill = color_text(fill)
        keywords = dict(locals())
        if not (max_wait >= 0 and reconnect_after > 0):
            raise ValueError("max_wait must be at least 0, and reconnect_after above 0")
        if divisor > 256:
            raise ValueError(
                f"divisor is {divisor:g}, but samples are reduced to 8 bits first; leave it unset,"
                " and give their black and white as input_range"
            )
        if isinstance(sources, str | bytes) or not isinstance(sources, Iterable):
            sources = [sources]
        self.sources = tuple(sources)
        if not self.sources:
            raise ValueError("There are no sources")

        origins = [describe(source) for source in self.sources]
        for own in ("self", "sources", "max_wait", "reconnect_after"):
            del keywords[own]
        self._gpu = max(cuda_device_id, 0)
        gpu = self._gpu if self._is_on_gpu else None
        self._stack: Stack | None = Stack(len(origins), keywords, gpu)
        self._max_wait = max_wait
        self._reading = threading.Lock()
        self._changed = threading.Condition()
        self._feeds = [
            Feed(*origin, self._is_on_gpu, reconnect_after, self._changed) for origin in origins
        ]
        self._stop: Callable[[], object] = weakref.finalize(self, Feed.stop_all, self._feeds)
        for feed in self._feeds:
            feed.start()

    def read(self, timeout: float | None = None) -> AnyBatch | None:
        """Returns the next batch, or None if all sources have ended or another thread closes it.

        Raises `TimeoutError` if no batch is ready within `timeout` seconds.
        """
        self._check_open()
        return self._read(timeout)

    def close(self) -> None:
        """Stops all sources. Batches that the program holds stay valid."""
        self._stack = None
        self._stop()
        for feed in self._feeds:
            feed.join()

    def __iter__(self) -> Iterator[AnyBatch]:
        """Closing the reader, from any thread, ends a loop that has begun."""
        self._check_open()
        return iter(lambda: self._read(None), None)

    def __next__(self) -> AnyBatch:
        batch = self.read()
        if batch is None:
            raise StopIteration
        return batch

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if not self._stack:
            raise ValueError("The reader is closed")

    def _read(self, timeout: float | None) -> AnyBatch | None:
        streams()  # which raises in a forked child, where no frame would ever come
        stack = self._stack
        give_up_at = np.inf if timeout is None else time.monotonic() + timeout
        with self._turn_to_read(give_up_at):
            frames = self._take_frames(give_up_at)
            if not stack or not any(frames):
                return None
            stacked = stack.make(tuple(ready and ready.frame for ready in frames))
        slots = (
            Slot(*(place or NOWHERE), source, bool(ready), *(ready[1:] if ready else ()))
            for place, source, ready in zip(stacked.places, self.sources, frames, strict=True)
        )
        return self._batch_of(stacked, tuple(slots))

    @contextmanager
    def _turn_to_read(self, give_up_at: float) -> Iterator[None]:
        seconds = min(max(give_up_at - time.monotonic(), 0), threading.TIMEOUT_MAX)
        if not self._reading.acquire(timeout=seconds):
            raise TimeoutError("Another thread is still waiting for a batch")
        try:
            yield
        finally:
            self._reading.release()

    def _batch_of(self, stacked: Stacked, slots: tuple[Slot, ...]) -> AnyBatch:
        raise NotImplementedError

    def _take_frames(self, give_up_at: float) -> list[Ready | None]:
        asked_at = time.monotonic()
        with self._changed:
            while self._stack and (due := self._due(asked_at)) > (now := time.monotonic()):
                if now >= give_up_at:
                    raise TimeoutError("No batch is ready")
                self._changed.wait(min(due - now, give_up_at - now, threading.TIMEOUT_MAX))
            return [feed.take() for feed in self._feeds] if self._stack else []

    def _due(self, asked_at: float) -> float:
        """When the next batch is to be made, unless a source changes before that."""
        awaited = [feed for feed in self._feeds if not feed.ready and not feed.has_ended]
        for feed in awaited:
            if feed.error:
                raise copy(feed.error)  # its traceback would keep the reader alive
        if not awaited:
            return 0
        if not all(feed.is_live for feed in awaited) or not any(f.ready for f in self._feeds):
            return np.inf
        if not any(feed.is_connected for feed in awaited):
            return 0
        arrivals = (feed.ready_since for feed in self._feeds if feed.is_live and feed.ready)
        return min(arrivals, default=asked_at) + self._max_wait


class Reader(_Reader[Batch]):
    """Decodes files and cameras, and yields a `Batch` with one frame of each.

    A source is a file's path, a URI such as "rtsp://camera/stream", a camera such as "/dev/video0"
    or 0, or a `Launch`. Files give every frame, and the reader ends when all have. Live sources
    give their newest frame, and are connected again when they fail.

    Once a batch has a frame, it waits up to `max_wait` seconds for the other live sources. One that
    sends nothing for `reconnect_after` seconds is connected again. The other keywords are the
    properties of the elements `padstack` and `totensor`.

    Use it in a `with` block, or call `close()`. A missing file raises `FileNotFoundError`, and a
    source that cannot be decoded raises `StreamError`.
    """

    _is_on_gpu = False

    def _batch_of(self, stacked: Stacked, slots: tuple[Slot, ...]) -> Batch:
        return Batch(np.frombuffer(stacked.memory, stacked.dtype).reshape(stacked.shape), slots)


class CudaReader(_Reader[CudaBatch]):
    """A `Reader` that sends the decoded frames to a GPU, and makes and leaves its tensors there."""

    _is_on_gpu = True

    def _batch_of(self, stacked: Stacked, slots: tuple[Slot, ...]) -> CudaBatch:
        return CudaBatch(CudaTensor(stacked.shape, stacked.dtype, self._gpu, stacked.memory), slots)
