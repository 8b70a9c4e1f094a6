"""Usage: layers.py. Checks that includes point down, and that intrinsics stay in simd/."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "src" / "kernels"

# What a folder may include besides itself and edgekit.h. Any other is an operation.
BELOW_AN_OPERATION = {"core", "simd", "cuda", "pixels"}
BELOW = {
    "core": set(),
    "simd": {"core"},
    "cuda": {"core"},
    "pixels": {"core", "simd"},
    "scale": BELOW_AN_OPERATION | {"border"},
}
INTRINSIC = re.compile(
    r"\b_mm\d*_\w+|\b__m\d+[id]?\b|\bv\w+q_[usf]\d+\(|intrin\.h|arm_neon|__asm__"
)


def sources(folder):
    return [path for path in folder.rglob("*") if path.suffix in (".c", ".h", ".cu", ".cuh")]


def faults():
    for path in sources(KERNELS):
        text, folder = path.read_text(), path.parent.name
        for other in re.findall(r'#include "([^"/]+)/', text):
            if other not in BELOW.get(folder, BELOW_AN_OPERATION):
                yield f"{path} includes from {other}/"
        if not path.match("simd/vec_*.h") and (found := INTRINSIC.search(text)):
            yield f"{path} has {found[0]}"
    for path in sources(ROOT / "gst"):
        if '#include "..' in path.read_text():
            yield f"{path} includes from outside gst/"


if __name__ == "__main__":
    assert sources(KERNELS)
    sys.exit("\n".join(faults()) or None)
