"""Usage: messages.py GST_LAUNCH. Checks what gst-launch-1.0 tells its user, and what is logged."""

import os
import shlex
import subprocess
import sys
from contextlib import suppress
from functools import partial

import tap

SOURCE = "videotestsrc num-buffers=3 ! video/x-raw,width=320,height=240"

# The elements, and words that must be printed exactly once.
ONCE = {
    'padborder borders="<10>"': "borders has 1 values",
    "padborder width=100": "do not fit into width=100",
    "videoconvert ! queue ! padborder width=100": "do not fit into width=100",
    "identity ! video/x-raw,format=I420 ! cannyedge source=color": "source=color needs",
    "padborder fill=whit": "is no colour",
    "padstack width=32768 height=32768": "past the limit",
}

# Each element, and the decisions that its own category tells of.
LOGGED = {
    "cannyedge": ("back end", "takes its best format", "caps video/x-raw", "another buffer"),
    "nonlinearfilter radius=0": ("back end", "caps video/x-raw", "with no copy"),
    "padborder left=8 no-copy=true": ("back end", "lies as 320x240 at (8, 0)", "no-copy: writing"),
    "padstack": ("back end", "1 slots of 320x240", "batch at 0:00:00.033333333"),
}


def launch(gst_launch, elements, **variables):
    command = [gst_launch, "-q", *shlex.split(f"{SOURCE} ! {elements} ! fakesink")]
    run = partial(subprocess.run, env=os.environ | variables, capture_output=True, text=True)
    # gst-launch-1.0 waits for ever if any element's error comes before its main loop has started.
    for _ in range(6):
        with suppress(subprocess.TimeoutExpired):
            done = run(command, timeout=20)
            return done.stdout + done.stderr
    raise AssertionError(f"{elements} hangs every time")


def check_once(gst_launch, elements):
    output = launch(gst_launch, elements)
    assert output.count(ONCE[elements]) == 1, output


def check_log(gst_launch, element):
    output = launch(gst_launch, element, GST_DEBUG=f"{element.split()[0]}:LOG")
    missing = [words for words in LOGGED[element] if words not in output]
    assert not missing, f"{missing} are not in:\n{output}"


if __name__ == "__main__":
    checks = {f"once: {name}": partial(check_once, sys.argv[1], name) for name in ONCE}
    checks |= {f"log: {name}": partial(check_log, sys.argv[1], name) for name in LOGGED}
    sys.exit(tap.run(checks))
