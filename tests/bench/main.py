"""Time the elements beside their peers, and print Markdown tables.

Outputs are compared first. The two sides then take turns, and a ratio is the median over the
rounds. The exit status is 1 if a row fails or gives wrong pixels; a missed target is only marked.
"""

import argparse
import os
import platform
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import cv2
import kornia_rs
import numpy as np
import PIL

import borders
import canny
import live
import machine
import package
import rank
import regions
import scaling
import tensors
from against import Against
from measure import Measurable, Result
from rig import BenchError, native

GROUPS: dict[str, tuple[str, Callable[[], Iterable[Measurable]]]] = {
    "canny": ("cannyedge, GRAY8 at 1080p", canny.aperture_rows),
    "camera": ("cannyedge for cameras, at 1080p", canny.camera_rows),
    "inspection": ("cannyedge for inspection, at 1080p", canny.inspection_rows),
    "border": ("padborder, 1080p with a border of 64", borders.border_rows),
    "letterbox": ("padborder, 720p to 4K into 640x640", scaling.letterbox_rows),
    "tensor": ("Tensors of 640x640 from 720p to 4K, and crops from 1080p RGB", tensors.tensor_rows),
    "unpad": ("unpad alone, with regions of interest", regions.unpad_rows),
    "batch": ("padstack, about 640x360 RGB into 640x640", borders.batch_rows),
    "live": ("The age of a healthy RTSP camera's frames, among four", live.age_rows),
    "median": ("Medians at 1080p", rank.median_rows),
    "minmax": ("Erosion and dilation at 1080p", rank.extreme_rows),
    "morphology": ("Morphology, GRAY8 at 1080p", rank.morphology_rows),
    "repair": ("Medians that repair, at 1080p", rank.repair_rows),
    "python": ("The Python package, on a picture of 8x8", package.call_rows),
    "sizes": ("From 480p to 8K", machine.size_rows),
    "threads": ("Two threads on each side", machine.thread_rows),
    "cpu": ("Instruction sets; OpenCV keeps its best", machine.instruction_set_rows),
    "memory": ("Scratch memory, GRAY8", machine.memory_rows),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog="EDGEKIT_BUILD names a build directory to use, and EDGEKIT_PYTHON a Python that has "
        "opencv-python-headless, pillow, matplotlib and kornia-rs.",
    )
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}")
    parser.add_argument(
        "-k", "--rows", type=re.compile, default="", metavar="REGEX", help="only rows of this name"
    )
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw an SVG or PNG chart")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="BUILD",
        help="time the elements beside those of another build directory, in place of the peers",
    )
    arguments = parser.parse_args()
    if arguments.against and not (arguments.against / "gst/libgstedgekit.so").exists():
        parser.error(f"the plugin is not built in {arguments.against}")
    if unknown := set(arguments.groups) - GROUPS.keys():
        parser.error(f"no group {', '.join(unknown)}; there are {', '.join(GROUPS)}")
    return arguments


def describe_setup() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    ipp = "with" if cv2.ipp.useIPP() else "without"
    return (
        f"{model[1] if model else platform.machine()} ({machine.best_backend()}), "
        f"OpenCV {cv2.__version__} {ipp} IPP, Pillow {PIL.__version__}, "
        f"NumPy {np.__version__}, kornia-rs {kornia_rs.__version__}, "
        f"{native().rig_gstreamer_version().decode()}"
    )


def print_line(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(rows: Sequence[Measurable]) -> list[tuple[Measurable, Result]]:
    """Returns the rows that could be measured."""
    results: list[tuple[Measurable, Result]] = []
    for row in rows:
        try:
            result = row.measure()
        except BenchError as error:
            print(f"FAILED: {row.name}: {error}", file=sys.stderr)
            continue
        if not results:
            print_line(["work", *result.cells])
            print_line(["---"] * (1 + len(result.cells)))
        *cells, target = result.cells.values()
        print_line([row.name, *cells, f"{target}, **missed**" if result.missed else target])
        results.append((row, result))
    return results


def main() -> int:
    arguments = parse_arguments()
    setup = describe_setup()
    print(f"{setup}.")

    against = Against(arguments.against) if arguments.against else None
    chosen, results = 0, []
    for title, all_rows in (GROUPS[name] for name in arguments.groups or GROUPS):
        offered = against.rows(all_rows) if against else all_rows()
        if rows := [row for row in offered if arguments.rows.search(row.name)]:
            print(f"\n### {title}\n")
            chosen += len(rows)
            results += print_table(rows)
    missed, failed = sum(result.missed for _, result in results), chosen - len(results)
    print(f"\n{chosen} rows: {missed} missed their target, {failed} failed.")
    # Other work interrupts long calls more often than short ones, which flatters the faster side.
    print(f"The load average was {os.getloadavg()[0]:.1f}; on an idle machine it is about 1.")

    bars = [(row.name, result.ratio) for row, result in results if getattr(row, "charted", False)]
    if arguments.chart and bars:
        import chart  # matplotlib takes a second to load

        chart.draw(bars, setup, arguments.chart)
    return 1 if failed or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
