"""The picture for the manual."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure


def draw(speed_ups: Sequence[tuple[str, float]], caption: str, path: Path) -> None:
    names, ratios = zip(*speed_ups, strict=True)
    figure = Figure(figsize=(8, 1 + 0.27 * len(names)), layout="constrained")
    axes = figure.subplots()
    colors = ["#2b7bba" if ratio >= 1 else "#c44e52" for ratio in ratios]
    bars = axes.barh(names, [ratio - 1 for ratio in ratios], left=1, color=colors)
    axes.bar_label(bars, [f"{ratio:.1f}x" for ratio in ratios], padding=3)
    axes.axvline(1, color="black", linewidth=1)

    ticks = (1, 2, 5, 10, 20, 50, 100)
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick}x" for tick in ticks])
    axes.set_xlim(min(1, *ratios) / 1.3, max(ratios) * 1.5)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.minorticks_off()
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    figure.suptitle("Times as fast as OpenCV, at 1080p on one thread")
    figure.supxlabel(caption, fontsize="small")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "edgekit"}):
        figure.savefig(path)
