"""A thread for each source, which keeps its next frame ready and connects it again."""

import atexit
import threading
import time
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ._gstreamer import explain, log, streams
from ._sources import Launch, without_passwords

if TYPE_CHECKING:
    from ._streams import Frame, Pipeline

SECONDS_BETWEEN_TRIES = 1

_FOR_PICTURES = Launch("appsrc name=edgekit-pictures format=time")

_started: "weakref.WeakSet[Feed]" = weakref.WeakSet()


class Ready(NamedTuple):
    frame: "Frame"
    timestamp: float | None
    number: int
    arrival: float


class Feed(threading.Thread):
    """`changed` guards the public fields, and is notified of each change."""

    def __init__(
        self,
        name: str,
        origin: Launch | Path,
        goes_to_gpu: bool,
        reconnect_after: float,
        changed: threading.Condition,
    ) -> None:
        super().__init__(name=name, daemon=True)
        launch = _FOR_PICTURES if isinstance(origin, Path) else origin
        self.is_live = launch.live
        self.ready: Ready | None = None
        self.ready_since = 0.0  # a newer frame in the place of `ready` does not change it
        self.is_connected = False
        self.has_ended = False
        self.error: Exception | None = None
        self._origin = origin
        self._description = launch.description
        self._goes_to_gpu = goes_to_gpu
        self._reconnect_after = reconnect_after
        self._changed = changed
        self._stopping = threading.Event()
        self._n_frames = 0
        self._is_reported = False
        _started.add(self)

    def take(self) -> Ready | None:
        ready, self.ready = self.ready, None
        self._changed.notify_all()
        return ready

    @staticmethod
    def stop_all(feeds: Iterable["Feed"]) -> None:
        """A forked child has none of the threads, and their lock may be held for good."""
        for feed in filter(Feed.is_alive, feeds):
            with feed._changed:
                feed._stopping.set()
                feed.has_ended = True
                feed.take()

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._play()
            except Exception as fault:
                if not (self.is_live and isinstance(fault, RuntimeError | EOFError | TimeoutError)):
                    self._end(fault)
                    return
                self._report(fault)
                self._stopping.wait(SECONDS_BETWEEN_TRIES)

    def _play(self) -> None:
        """Until it is told to stop. The stream's end is an exception too."""
        source = streams().open_source(self._description, self.is_live, self._goes_to_gpu)
        last_arrival = time.monotonic()
        pulls = self._pulls(source)
        try:
            while not self._stopping.is_set():
                if pulled := next(pulls):
                    frame, timestamp = pulled
                    last_arrival = time.monotonic()
                    self._offer(Ready(frame, timestamp, self._n_frames, last_arrival))
                    self._n_frames += 1
                elif self.is_live and time.monotonic() - last_arrival > self._reconnect_after:
                    raise TimeoutError(f"No frame has come for {self._reconnect_after:g} s")
        finally:
            with self._changed:
                self.is_connected = False
                self._changed.notify_all()
            streams().stop(source)

    def _pulls(self, source: "Pipeline") -> "Iterator[tuple[Frame, float | None] | None]":
        """Each takes a moment at most, and may bring no frame."""
        while not isinstance(self._origin, Path):
            yield streams().pull_frame(source)

        from ._pictures import read_pictures  # a program without pictures need not load Pillow

        for picture in read_pictures(self._origin):
            streams().push_picture(source, *picture)
            while not (pulled := streams().pull_frame(source)):
                yield None
            yield pulled
        raise EOFError

    def _offer(self, ready: Ready) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.is_live or not self.ready)
            if not self.ready:
                self.ready_since = ready.arrival
            self.ready = None if self._stopping.is_set() else ready
            self.is_connected = True
            self._changed.notify_all()
        if self._is_reported:
            log.info("%s is connected again", self.name)
        self._is_reported = False

    def _report(self, fault: Exception) -> None:
        if not self._is_reported:
            log.warning("%s: %s; connecting again", self.name, without_passwords(str(fault)))
        self._is_reported = True

    def _end(self, fault: Exception) -> None:
        with self._changed:
            if isinstance(fault, EOFError) and self._n_frames:
                self.has_ended = True
            elif isinstance(fault, EOFError):
                self.error = explain(EOFError("No frame of it can be decoded"), self.name)
            else:
                self.error = explain(fault, self.name)
            self._changed.notify_all()


@atexit.register
def _stop_before_exit() -> None:
    """Decoders that are still at work would crash as their libraries are unloaded."""
    feeds = list(filter(Feed.is_alive, _started))
    Feed.stop_all(feeds)
    for feed in feeds:
        feed.join()
