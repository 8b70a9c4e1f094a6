"""Usage: pipelines.py GST_LAUNCH cpu|cuda. Runs the pipelines of the README and the manual.

A test source stands in for cameras, files and streams, and a fakesink for windows and networks.
An upload and a download stand in for NVIDIA's codecs. In a pipeline for CUDA, each of our elements
must say that it has run on the GPU.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]
FRAMES = "num-buffers=3"

# Not every GStreamer has these; any other unknown element is a fault of the page.
OPTIONAL_ELEMENTS = {"x264enc", "cudaupload", "cudadownload"}

PIXEL_ELEMENTS = {"cannyedge", "cropstack", "nonlinearfilter", "padborder", "padstack", "totensor"}

NVIDIA_CODEC = re.compile(r"nv\w+(dec|enc)")
SOURCE = re.compile(r"\w+src|uridecodebin3?")
CAMERA = re.compile(r"v4l2src|libcamerasrc")
DECODING = re.compile(r"decodebin3?|\w+(demux|parse|depay|dec)|avdec_\w+|video/x-h26.*")
OUTWARD_SINK = re.compile(r"(?!(multi)?filesink)\w+sink")
PROPERTY = re.compile(r"[\w:-]+=.*", re.DOTALL)

Part = list[str]  # an element with its properties, caps, a pad's name, an option or a link


def commands(page: Path) -> Iterator[tuple[int, list[str]]]:
    """The line and the words of each gst-launch-1.0 command in a page's code blocks."""
    text = page.read_text()
    for block in re.finditer(r"^ *```sh\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
        pattern = r"^ *(?:\w+=\S+ +)*gst-launch-1\.0 (?:.*\\\n)*.*"
        for command in re.finditer(pattern, block[1], re.MULTILINE):
            line = text.count("\n", 0, block.start(1) + command.start()) + 1
            yield line, shlex.split(command[0].replace("\\\n", ""), comments=True)


def split_parts(words: list[str]) -> list[Part]:
    parts: list[Part] = []
    for word in words:
        if PROPERTY.fullmatch(word):
            parts[-1].append(word)
        else:
            parts.append([word])
    return parts


def with_stand_ins(parts: list[Part]) -> Iterator[str]:
    while parts:
        (name, *properties), *parts = parts
        label = [setting for setting in properties if setting.startswith("name=")]
        if name == "videotestsrc":
            yield from (name, *properties, FRAMES)
        elif CAMERA.fullmatch(name):
            yield from ("videotestsrc", "is-live=true", FRAMES, *label)
            if parts[1][0].startswith("image/jpeg"):
                yield from ("!", "jpegenc")
        elif SOURCE.fullmatch(name):
            yield from ("videotestsrc", FRAMES, *label, "!")
            rest = list(dropwhile(lambda p: p == ["!"] or DECODING.fullmatch(p[0]), parts))
            if any(NVIDIA_CODEC.fullmatch(p[0]) for p in parts[: -len(rest)]):
                yield from ("video/x-raw,format=NV12", "!", "cudaupload", "!")
            parts = rest
        elif NVIDIA_CODEC.fullmatch(name):
            yield from ("cudadownload", "!", "fakesink")
            return
        elif OUTWARD_SINK.fullmatch(name):
            yield from ("fakesink", *label)
        else:
            yield from (name, *properties)


def uses_cuda(words: list[str]) -> bool:
    return any("cuda" in word or NVIDIA_CODEC.fullmatch(word) for word in words)


def check(gst_launch: str, words: list[str]) -> None:
    start = words.index("gst-launch-1.0")
    variables = dict(word.split("=", 1) for word in words[:start])
    parts = split_parts(words[start + 1 :])
    is_for_gpu = uses_cuda(words)
    command = [gst_launch, *["-v"] * is_for_gpu, *with_stand_ins(parts)]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
        )
    missing = re.search(r'no element "(\w+)"', done.stderr)
    if missing and missing[1] in OPTIONAL_ELEMENTS:
        raise tap.Skipped(missing[0])
    output = done.stdout + done.stderr
    is_clean = done.returncode == 0 and "Got EOS" in output and "WARNING" not in output
    assert is_clean, f"{shlex.join(command)}\n{output}"
    if is_for_gpu:
        backends = dict(re.findall(r"(\w+): active-backend = \"?([a-z]\w+)", output))
        expected = ["cuda" for name, *_ in parts if name in PIXEL_ELEMENTS]
        assert list(backends.values()) == expected, f"{shlex.join(command)}\n{backends}"


def main() -> int:
    gst_launch, backend = sys.argv[1:]
    checks = {
        f"{page.relative_to(ROOT)}:{line}": partial(check, gst_launch, words)
        for page in (*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md")))
        if page.name != "tutorial.md"  # tutorial.py runs that as it is typed
        for line, words in commands(page)
        if uses_cuda(words) == (backend == "cuda")
        if not any("$(" in word for word in words)  # masks.py gives that one a shell
    }
    return tap.run(checks)


if __name__ == "__main__":
    sys.exit(main())
