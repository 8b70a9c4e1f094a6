from typing import NewType

from ._results import RawPlace

Pipeline = NewType("Pipeline", object)
Frame = NewType("Frame", object)

def start(plugin: bytes, /) -> None:
    """Starts GStreamer, and loads that plugin unless the process has one already."""

def open_source(description: str, is_live: bool, goes_to_gpu: bool, /) -> Pipeline: ...
def push_picture(
    source: Pipeline, rows: bytes, caps: str, orientation: str, timestamp: float, /
) -> None:
    """For a source that starts with an appsrc named edgekit-pictures."""

def pull_frame(source: Pipeline, /) -> tuple[Frame, float | None] | None:
    """Waits a moment for a frame and its timestamp. Raises EOFError after the last."""

def open_stack(count: int, properties: list[tuple[str, str, str]], gpu: int, /) -> Pipeline:
    """A property is given as its element, its name and its value. `gpu` is -1 for none."""

def stack_frames(
    stack: Pipeline, frames: tuple[Frame | None, ...], /
) -> tuple[object, str, str, list[RawPlace], str]:
    """Returns the tensor's memory, type and dimensions, the places, and lines of warnings."""

def export_tensor(
    memory: object, gpu: int, shape: tuple[int, ...], type_code: int, bits: int, /
) -> object:
    """Returns a DLPack capsule of a tensor on that GPU."""

def stop(pipeline: Pipeline, /) -> None: ...
