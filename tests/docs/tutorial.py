"""Usage: tutorial.py. Follows the tutorial after its first step, in a real shell."""

import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import tap

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/tutorial.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def numbers(text):
    return np.array(re.findall(r"\d+", text), int)


def follow(folder):
    (folder / "find.py").write_text(blocks("python")[0])
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = "".join(blocks("sh"))
    done = subprocess.run(
        ["sh", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0 and not done.stderr, done.stdout + done.stderr
    return done.stdout


def check():
    with tempfile.TemporaryDirectory() as top:
        Path(top, "data").symlink_to(ROOT / "data")
        folder = Path(top, "build")
        folder.mkdir()
        output = follow(folder)

        sizes = {"edges.png": (600, 400), "overlay.png": (600, 400), "letterbox.png": (320, 320)}
        for name, size in sizes.items():
            assert struct.unpack(">II", (folder / name).read_bytes()[16:24]) == size, name
        assert f"has {(folder / 'tensors.raw').stat().st_size:,} bytes" in PAGE

    # Another JPEG library may move a side by a pixel of the letterbox.
    found, shown = numbers(output), numbers(blocks("text")[0])
    assert found.shape == shown.shape and abs(found - shown).max() <= 2, output


if __name__ == "__main__":
    sys.exit(tap.run({"tutorial": check}))
