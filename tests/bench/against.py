"""Our side of each row, timed beside the same in another build of the plugin.

Two builds cannot share a process, so each gets one that sets up and checks the row as usual.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from measure import Measurable, Pairs, Row, Timer
from rig import BenchError

AllRows = Callable[[], Iterable[Measurable]]


class _Side:
    """What a process does for its build."""

    pairs: Pairs
    timer: Timer

    def open(self, all_rows: AllRows, index: int, cores: set[int]) -> None:
        os.sched_setaffinity(0, cores)
        row = list(all_rows())[index]
        assert isinstance(row, Row)
        self.pairs = iter(row.pairs())

    def advance(self) -> bool:
        if pair := next(self.pairs, None):
            self.timer = pair[0]
        return pair is not None

    def time(self) -> float:
        return self.timer()


def _serve(requests: Connection, environment: dict[str, str]) -> None:
    os.environ.update(environment)
    side = _Side()
    while True:
        try:
            method, arguments = requests.recv()
            requests.send(method(side, *arguments))
        except EOFError:
            return
        except BenchError as error:
            requests.send(error)


def _start(**environment: str) -> Callable[..., Any]:
    """Returns a function that calls a method of _Side in a new process."""
    here, there = get_context("spawn").Pipe()
    get_context("spawn").Process(target=_serve, args=(there, environment), daemon=True).start()
    there.close()  # so that a crash over there ends the wait here

    def call(method: Callable[..., Any], *arguments: object) -> Any:
        here.send((method, arguments))
        if isinstance(answer := here.recv(), BenchError):
            raise answer
        return answer

    return call


class Against:
    def __init__(self, build: Path) -> None:
        self._build = build
        registry = f"{os.environ['GST_REGISTRY']}.against"
        self._ours = _start()
        self._theirs = _start(GST_PLUGIN_PATH=str(build / "gst"), GST_REGISTRY=registry)

    def rows(self, all_rows: AllRows) -> Iterator[Row]:
        for index, row in enumerate(all_rows()):
            if isinstance(row, Row):
                yield self._row(row, all_rows, index)

    def _row(self, row: Row, all_rows: AllRows, index: int) -> Row:
        sides = self._ours, self._theirs

        def pairs() -> Pairs:
            for call in sides:
                call(_Side.open, all_rows, index, os.sched_getaffinity(0))
            while all(call(_Side.advance) for call in sides):
                yield lambda: self._ours(_Side.time), lambda: self._theirs(_Side.time)

        return replace(row, peer=str(self._build), pairs=pairs, target=None, each=None, cost=False)
