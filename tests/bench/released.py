"""Version 0.1 as a peer. Its types have our names, so it runs in a process of its own."""

import multiprocessing
import os
import weakref
from collections.abc import Sequence
from multiprocessing.connection import Connection

import numpy as np

from frames import Frame
from rig import Element


def _serve(pipe: Connection, description: str, inputs: Sequence[Frame]) -> None:
    build = os.environ["EDGEKIT_RELEASED"]
    os.environ.update(GST_PLUGIN_PATH=f"{build}/gst", GST_REGISTRY=f"{build}/registry.bin")
    element = Element(description, inputs)
    while True:
        like = pipe.recv()
        pipe.send(element() if like is None else element.output(like))


class Released:
    """Called like an Element. It runs on the cores that this process has at its start."""

    def __init__(self, description: str, inputs: Sequence[Frame]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, description, inputs), daemon=True)
        process.start()
        theirs.close()
        weakref.finalize(self, process.kill)
        self()

    def __call__(self) -> float:
        self._pipe.send(None)
        return float(self._pipe.recv())

    def output(self, like: np.ndarray) -> np.ndarray:
        self._pipe.send(like)
        return np.asarray(self._pipe.recv())
