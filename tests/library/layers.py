"""Usage: layers.py. Checks that includes point down, that neither includes nor calls between files
go in a circle, and that intrinsics stay in simd/."""

import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "src" / "kernels"
PLUGIN = ROOT / "gst"
OTHER_C = [ROOT / "src" / "rules", ROOT / "python" / "kernels", ROOT / "python" / "streams"]

# What a folder may include besides itself and edgekit.h. Any other is an operation, or an element.
BELOW_AN_OPERATION = {"core", "simd", "cuda", "pixels"}
BELOW_IN_KERNELS = {
    "core": set(),
    "simd": {"core"},
    "cuda": {"core"},
    "pixels": {"core", "simd"},
    "scale": BELOW_AN_OPERATION | {"border"},
    "tensor": BELOW_AN_OPERATION | {"scale"},
}
BELOW_AN_ELEMENT = {"common", "placement", "batch"}
BELOW_IN_PLUGIN = {"common": set(), "placement": {"common"}, "batch": {"common", "placement"}}

INTRINSIC = re.compile(
    r"\b_mm\d*_\w+|\b__m\d+[id]?\b|\bv\w+q_[usf]\d+\(|intrin\.h|arm_neon|__asm__"
)
# A function that other files can call. Its body opens on a line of its own.
DEFINITION = re.compile(r"^(?!static|EK_INLINE|EK_SHARED)\w[\w *]*?(\w+)\([^;{]*\)\n\{", re.M)


def sources(folder):
    return [path for path in folder.rglob("*") if path.suffix in (".c", ".h", ".cu", ".cuh")]


def code_of(path):
    """Without comments and strings."""
    return re.sub(r"/\*.*?\*/|'\\?.'|\"(\\.|[^\"\\])*\"", "", path.read_text(), flags=re.S)


def includes(path):
    return re.findall(r'#include "([^"]+)"', path.read_text())


def upward_includes(top, below, below_others):
    for path in set(sources(top)) - {PLUGIN / "plugin.c"}:
        for name in includes(path):
            folder, slash, _ = name.partition("/")
            if slash and folder not in below.get(path.parent.name, below_others):
                yield f"{path} includes from {folder}/"


def include_graph(top):
    return {
        path: [at / name for name in includes(path) for at in (path.parent, top)]
        for path in sources(top)
    }


def call_graph(top):
    code = {path: code_of(path) for path in top.rglob("*.c")}
    defined = {path: set(DEFINITION.findall(text)) for path, text in code.items()}
    used = {path: set(re.findall(r"\w+", text)) - defined[path] for path, text in code.items()}
    assert any(defined.values())
    return {path: [other for other in code if used[path] & defined[other]] for path in code}


def circles(what, graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield f"{what} go in a circle: " + ", ".join(map(str, reversed(error.args[1])))


def faults():
    yield from upward_includes(KERNELS, BELOW_IN_KERNELS, BELOW_AN_OPERATION)
    yield from upward_includes(PLUGIN, BELOW_IN_PLUGIN, BELOW_AN_ELEMENT)
    for top in (KERNELS, PLUGIN, *OTHER_C):
        yield from circles("includes", include_graph(top))
        yield from circles("calls", call_graph(top))
    for path in sources(KERNELS):
        if not path.match("simd/vec_*.h") and (found := INTRINSIC.search(path.read_text())):
            yield f"{path} has {found[0]}"


if __name__ == "__main__":
    assert sources(KERNELS) and sources(PLUGIN)
    sys.exit("\n".join(faults()) or None)
