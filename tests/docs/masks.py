"""Usage: masks.py GST_LAUNCH. Runs the manual's line for a mask from a file, in a real shell."""

import os
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import tap

PAGE = Path(__file__).resolve().parents[2] / "docs/nonlinearfilter.md"

# Each is the diagonal, as some program saves it.
FILES = {
    "plain": "1 0 0\n0 1 0\n0 0 1\n",
    "numpy.savetxt": "\n".join(" ".join(f"{x == y:.18e}" for x in range(3)) for y in range(3)),
    "printed array": "[[1. 0. 0.]\n [0. 1. 0.]\n [0. 0. 1.]]\n",
    "Excel": "\ufeff1,,\r\n,1,\r\n,,1\r\n",
    "tabs": "1\t\t\n\t1\t\n\t\t1\n",
    "decimal commas": "1,00;0,00;0,00\r\n0,00;1,00;0,00\r\n0,00;0,00;1,00\r\n",
    "quoted": '"1,0","0,0","0,0"\n"0,0","1,0","0,0"\n"0,0","0,0","1,0"\n',
}


def frame(gst_launch: str, setting: str, text: str) -> bytes:
    line = f"{gst_launch} -q videotestsrc num-buffers=1 pattern=zone-plate kx2=200 ky2=90 kxy=70"
    line += f" ! nonlinearfilter {setting} ! filesink location=frame.raw"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mask.txt").write_bytes(text.encode())
        environment = os.environ | {"LC_ALL": "C.UTF-8"}
        done = subprocess.run(["sh", "-c", line], cwd=folder, env=environment, capture_output=True)
        assert done.returncode == 0 and not done.stderr, f"{line}\n{done.stderr.decode()}"
        return Path(folder, "frame.raw").read_bytes()


def check(gst_launch: str, text: str) -> None:
    setting = re.search(r"mask=\S*\$\(cat mask\.txt\)[^\s`]*", PAGE.read_text())
    assert setting, "the manual has no such line"
    expected = frame(gst_launch, "mask=100/010/001", "")
    assert frame(gst_launch, setting[0], text) == expected != frame(gst_launch, "mask=1/1/1", "")


if __name__ == "__main__":
    sys.exit(tap.run({name: partial(check, sys.argv[1], text) for name, text in FILES.items()}))
