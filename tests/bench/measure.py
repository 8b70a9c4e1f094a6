"""Rows of the report, and how their two sides are timed."""

import ctypes
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean, median
from time import perf_counter
from typing import Protocol, TypeVar

import cv2
import numpy as np

Timer = Callable[[], float]  # does the work once, and returns its seconds
Pair = tuple[Timer, Timer]  # ours, and the peer
Pairs = Iterator[Pair]
T = TypeVar("T")

ROUNDS = 15
FEWEST_ROUNDS = 3
SECONDS_PER_PAIR = 0.6
CALLS_PER_TURN = 10
SECONDS_PER_TURN = 0.025


@dataclass(frozen=True)
class Result:
    cells: dict[str, str]
    missed: bool
    ratio: float


class Measurable(Protocol):
    @property
    def name(self) -> str: ...

    def measure(self) -> Result: ...


@dataclass(frozen=True)
class Row:
    """How many times faster we are than the peer or, for a `cost`, how many times as long we take.

    With several pairs, such as one for each photo, the figures are geometric means, and `each` is a
    target for every one of them. Rows of one thread run on one core.
    """

    name: str
    peer: str
    pairs: Callable[[], Iterable[Pair]]
    target: float | None = None
    cost: bool = False
    threads: int = 1
    charted: bool = False
    each: float | None = None
    cores: int | None = None

    def measure(self) -> Result:
        cv2.setNumThreads(self.threads)
        with _pinned(self.cores or self.threads):
            timings = [_alternate(*pair) for pair in self.pairs()]
        ours, theirs, speed_up = (geometric_mean(column) for column in zip(*timings, strict=True))
        ratio = 1 / speed_up if self.cost else speed_up
        cells = {
            "ours, ms": f"{ours * 1e3:.3f}",
            "peer": self.peer,
            "peer, ms": f"{theirs * 1e3:.3f}",
            "ratio": f"{ratio:.2f}x {'its time' if self.cost else 'as fast'}",
            "target": f"{'≤' if self.cost else '≥'} {self.target:g}" if self.target else "",
        }
        if self.each:
            least = min(timing[2] for timing in timings)
            cells["ratio"] += f"; least {least:.2f}x"
            cells["target"] += f"; each ≥ {self.each:g}"
            if least < self.each:
                return Result(cells, True, ratio)
        if self.target is None:
            return Result(cells, False, ratio)
        return Result(cells, ratio > self.target if self.cost else ratio < self.target, ratio)


@dataclass(frozen=True)
class MemoryRow:
    name: str
    held_bytes: Callable[[], int]
    pixels: int
    target: float | None = None

    def measure(self) -> Result:
        held = self.held_bytes()
        per_pixel = held / self.pixels
        cells = {
            "KiB": f"{held / 1024:.0f}",
            "bytes per pixel": f"{per_pixel:.3f}",
            "target": f"< {self.target:g}" if self.target else "",
        }
        return Result(cells, self.target is not None and per_pixel >= self.target, per_pixel)


@contextmanager
def _pinned(cores: int) -> Iterator[None]:
    """For this thread, and for those that it starts."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[-1:] if cores == 1 else allowed)
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def _turn(timer: Timer) -> float:
    """The best of a few calls: the first ones find the other side's data in the cache."""
    times = [timer()]
    while len(times) < CALLS_PER_TURN and sum(times) < SECONDS_PER_TURN:
        times.append(timer())
    return min(times)


def _alternate(ours: Timer, peer: Timer) -> tuple[float, float, float]:
    """The median of our time, of the peer's, and of each round's ratio."""
    deadline = perf_counter() + SECONDS_PER_PAIR
    rounds: list[tuple[float, float]] = []
    while len(rounds) < FEWEST_ROUNDS or (len(rounds) < ROUNDS and perf_counter() < deadline):
        rounds.append((_turn(ours), _turn(peer)))
    our_times, peer_times = zip(*rounds, strict=True)
    return median(our_times), median(peer_times), median(b / a for a, b in rounds)


def timed(work: Callable[[], object], prepare: Callable[[], object] = lambda: None) -> Timer:
    def timer() -> float:
        prepare()
        start = perf_counter()
        work()
        return perf_counter() - start

    return timer


def without_ipp(work: Callable[[], T]) -> T:
    """For the expected result: IPP's Canny differs from OpenCV's own in a few pixels."""
    had_ipp = cv2.ipp.useIPP()
    cv2.ipp.setUseIPP(False)
    try:
        return work()
    finally:
        cv2.ipp.setUseIPP(had_ipp)


def memcpy(like: np.ndarray) -> Timer:
    source, target = (like.copy().ctypes.data_as(ctypes.c_void_p) for _ in range(2))
    return timed(partial(ctypes.memmove, target, source, like.nbytes))
