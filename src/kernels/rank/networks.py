#!/usr/bin/env python3
"""Writes the sorting networks for small windows: networks.py shapes|steps HEADER

A network filters a few rows of one column in a step, using only min and max, so each lane of a
vector can be a column. It sorts what neighbouring windows have in common once, and drops ranks as
soon as they cannot be the result (Adams, "Fast median filters using separable sorting networks",
2021). Large boxes also keep sorted rows for the steps below.

In a network with holes, the greatest value marks a sample that does not count, so each lane has a
rank of its own.

`shapes` lists the networks. `steps` has a function for each. Its includer defines STEP_FUNCTION,
the types Lanes and Step, the lanes_ operations that the steps use (simd/vec.h explains `other` and
`clamp`), and:

    step_input(step, age, column)   a sample; age 0 is the lowest row that the step sees
    step_output(step, row, value)   a result; row 0 is the highest
    step_keep(step, slot, value)    saves a value for later steps
    step_recall(step, age, slot)    what was saved `age` steps ago
    step_has_kept(step)             all is saved; a step whose results are not wanted may return

LARGE and HOLED networks take long to compile, so their steps need WITH_LARGE or WITH_HOLED.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path

Cell = tuple[int, int]  # row and column, from the top left of what a step sees
Value = int  # an index into Graph.nodes

# A step that keeps more values reads them back. Otherwise spills would store them a second time.
MOST_HELD_SLOTS = 100


@dataclass(frozen=True)
class Node:
    kind: str  # input at (age, column); recall of a value at an age; or a lanes_ operation
    values: tuple[Value, ...] = ()
    numbers: tuple[int, ...] = ()


@dataclass(frozen=True)
class Shape:
    function: str
    pattern: str
    side: int
    rows: int = 2  # of results per step
    recalls: bool = False
    holes: bool = False

    @property
    def name(self) -> str:
        return f"{self.function}_{self.pattern}{self.side}{'_with_holes' * self.holes}"

    @property
    def percentile(self) -> int:
        return {"min": 0, "median": 50, "max": 100}[self.function]

    def cells(self, top: int) -> frozenset[Cell]:
        radius = self.side // 2
        offsets = range(-radius, radius + 1)
        return frozenset(
            (top + radius + dy, radius + dx)
            for dy in offsets
            for dx in offsets
            if self.pattern == "box"
            or (self.pattern == "cross" and dx * dy == 0)
            or (self.pattern == "disk" and 4 * (dx * dx + dy * dy) <= self.side**2)
        )


SMALL = [
    Shape("median", "box", 3, rows=4),
    Shape("median", "box", 5, recalls=True),
    Shape("median", "box", 7, recalls=True),
    Shape("median", "box", 9, recalls=True),
    Shape("median", "cross", 3),
    Shape("median", "cross", 5),
    Shape("median", "cross", 7),
    Shape("median", "disk", 5),
    *(
        Shape(function, pattern, side, rows=4)
        for function in ("min", "max")
        for pattern, sides in {"box": (3,), "cross": (3, 5), "disk": (5, 7)}.items()
        for side in sides
    ),
]
GROUPS = {
    "SMALL": SMALL,
    "LARGE": [Shape("median", "box", side, rows=4, recalls=True) for side in (11, 13, 15)],
    "HOLED": [replace(shape, rows=2, holes=True) for shape in SMALL if shape.function == "median"],
}
SUBGROUPS = {"3X3": [shape for shape in SMALL if shape.side == 3]}


class Graph:
    """Expressions in an order in which they can be computed. Equal ones exist once."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.values: dict[Node, Value] = {}

    def add(self, kind: str, *values: Value, numbers: tuple[int, ...] = ()) -> Value:
        node = Node(kind, values, numbers)
        if node not in self.values:
            self.values[node] = len(self.nodes)
            self.nodes.append(node)
        return self.values[node]

    def either(self, kind: str, a: Value, b: Value) -> Value:
        return a if a == b else self.add(kind, min(a, b), max(a, b))

    def merge(self, a: Sequence[Value], b: Sequence[Value], ranks: range) -> list[Value]:
        """Those ranks of two sorted lists, as far as they exist."""
        low, high = ranks.start, min(ranks.stop, len(a) + len(b))
        if low >= high:
            return []
        below_a, below_b = max(0, low - len(b)), max(0, low - len(a))
        a, b = a[below_a:high], b[below_b:high]
        ranks = range(low - below_a - below_b, high - below_a - below_b)
        if not a or not b:
            return [[*a, *b][rank] for rank in ranks]
        if len(ranks) == 1:
            return [self.select(a, b, ranks[0])]
        return self.merge_halves(a, b, ranks, cheaper_lag(len(a), len(b), ranks))

    def merge_halves(
        self, a: Sequence[Value], b: Sequence[Value], ranks: range, lag: int
    ) -> list[Value]:
        """Batcher's odd-even merge has a lag of 1: it merges the even values and the odd ones, and
        sorts pairs of their results into ranks 1 and 2, 3 and 4, and so on. With no lag, a's even
        values go with b's odd ones, and the pairs are ranks 0 and 1, 2 and 3."""
        pairs = range((ranks[0] + lag) // 2, (ranks[-1] + lag) // 2 + 1)
        lagging = range(max(0, pairs.start - lag), pairs.stop - lag)
        first = dict(enumerate(self.merge(a[::2], b[1 - lag :: 2], pairs), pairs.start))
        second = dict(enumerate(self.merge(a[1::2], b[lag::2], lagging), lagging.start + lag))

        def value_at(rank: int) -> Value:
            index, is_greater = divmod(rank + lag, 2)
            pair = [half[index] for half in (first, second) if index in half]
            return self.either("max" if is_greater else "min", pair[0], pair[-1])

        return list(map(value_at, ranks))

    def select(self, a: Sequence[Value], b: Sequence[Value], rank: int) -> Value:
        """For lists that merge() has cut down to the values that can have this rank. It is the
        greatest, over j, of min(a[rank - j], b[j]), with infinity after the end of each list."""
        best = b[0] if rank == len(a) else self.either("min", a[rank], b[0])
        for j in range(1, len(b)):
            best = self.add("clamp", a[rank - j], best, b[j])
        return self.either("max", best, a[0]) if rank == len(b) else best

    def needed_for(self, results: Iterable[Value]) -> set[Value]:
        needed = set(results)
        for value in reversed(range(len(self.nodes))):
            if value in needed:
                needed.update(self.nodes[value].values)
        return needed

    def count_operations(self, results: Iterable[Value]) -> int:
        kinds = (self.nodes[value].kind for value in self.needed_for(results))
        return sum({"input": 0, "recall": 0, "clamp": 2}.get(kind, 1) for kind in kinds)


@cache
def cheaper_lag(a_count: int, b_count: int, ranks: range) -> int:
    def cost(lag: int) -> int:
        graph = Graph()
        values = [graph.add("input", numbers=(i,)) for i in range(a_count + b_count)]
        merged = graph.merge_halves(values[:a_count], values[a_count:], ranks, lag)
        return graph.count_operations(merged)

    return 0 if a_count == b_count == 1 else min((1, 0), key=cost)


@dataclass(frozen=True)
class Ranks:
    """Of `cells` samples in order, those from number `first` on that may still be the result."""

    values: Sequence[Value]
    first: int
    cells: int
    holes: Value  # their number, negated


class Network:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.graph = Graph()
        self.height = shape.side + shape.rows - 1
        self.cells = len(shape.cells(0))
        self.rank = min(self.cells - 1, self.cells * shape.percentile // 100)
        self.results = self.filter([shape.cells(top) for top in range(shape.rows)], None)

        self.needed = self.graph.needed_for(self.results)
        nodes = [self.graph.nodes[value] for value in sorted(self.needed)]
        recalls = [node for node in nodes if node.kind == "recall"]
        self.slots = sorted({node.values[0] for node in recalls})
        self.memory = max((node.numbers[0] for node in recalls), default=0)
        self.operations = self.graph.count_operations(self.results)

    def filter(self, windows: Sequence[frozenset[Cell]], known: Ranks | None) -> list[Value]:
        """The results of windows that also have the `known` samples."""
        common = frozenset.intersection(*windows)
        if known and len(windows) == 1:
            rest = self.sort(common)
            if self.shape.holes:
                return [self.median_of_valid(known, rest)]
            return [*self.merge(known, rest).values]
        if len(windows) == 2 or self.shape.recalls:  # small windows gain nothing from more
            known = self.merge(known, self.sort(common)) if known else self.sort(common)
            windows = [window - common for window in windows]
        half = len(windows) // 2
        return self.filter(windows[:half], known) + self.filter(windows[half:], known)

    def median_of_valid(self, core: Ranks, rest: Ranks) -> Value:
        """Number r of both is the least, over j, of the greater of core[r - j] and rest[j - 1]."""
        add = self.graph.add
        least, greatest = (add("splat", numbers=(value,)) for value in (0, -1))
        count = add("add", add("add", core.holes, rest.holes), add("splat", numbers=(self.cells,)))

        def moved(index: int, bit: int) -> Value:
            """core[index + r], if r had no bits below `bit`."""
            if bit > self.rank or index > self.rank:
                values = [*core.values[: self.rank + 1], greatest]
                return least if index < 0 else values[min(index, len(values) - 1)]
            near = moved(index, 2 * bit)
            far = near if index + bit > self.rank else moved(index + bit, 2 * bit)
            lacks = add("lacks", count, numbers=(2 * bit,))
            return near if near == far else add("select", lacks, near, far)

        result = moved(0, 1)
        for j, value in enumerate(rest.values, 1):
            result = add("min", result, add("max", moved(-j, 1), value))
        return result

    def merge(self, a: Ranks, b: Ranks) -> Ranks:
        first, cells = a.first + b.first, a.cells + b.cells
        # The window's other cells can push a sample up by no more than their number.
        lowest = 0 if self.shape.holes else max(first, self.rank - (self.cells - cells))
        values = self.graph.merge(a.values, b.values, range(lowest - first, self.rank - first + 1))
        return Ranks(values, lowest, cells, self.graph.add("add", a.holes, b.holes))

    def sort(self, cells: frozenset[Cell]) -> Ranks:
        add = self.graph.add
        age = self.height - 1 - max(row for row, _ in cells)
        steps = age // self.shape.rows if self.shape.recalls else 0
        if steps:
            shift = steps * self.shape.rows
            now = self.sort(frozenset((row + shift, column) for row, column in cells))
            *values, holes = (add("recall", v, numbers=(steps,)) for v in (*now.values, now.holes))
            return Ranks(values, now.first, now.cells, holes)
        if len(cells) == 1:
            sample = add("input", numbers=(age, min(cells)[1]))
            return Ranks([sample], 0, 1, add("equal", sample, add("splat", numbers=(-1,))))
        part = self.first_part(sorted(cells))
        return self.merge(self.sort(part), self.sort(cells - part))

    @staticmethod
    def first_part(cells: Sequence[Cell]) -> frozenset[Cell]:
        """Half of the cells, or two or four rows, since those are shared most."""
        rows = [list(row) for _, row in groupby(cells, key=lambda cell: cell[0])]
        if len(rows) == 1 or len(rows) == len(cells):
            return frozenset(cells[: len(cells) // 2])
        count = min(len(rows) // 2, 4) if len(rows) == 2 or len(rows) % 4 == 0 else 2
        return frozenset(cell for row in rows[:count] for cell in row)

    def expression(self, node: Node, name: Callable[[Value], str]) -> str:
        if node.kind == "input":
            return f"step_input(step, {node.numbers[0]}, {node.numbers[1]})"
        if node.kind == "recall":
            return f"step_recall(step, {node.numbers[0]}, {self.slots.index(*node.values)})"
        least = self.graph.values.get(replace(node, kind="min"))
        if node.kind == "max" and least is not None and least in self.needed:
            node = Node("other", (*node.values, least))
        return f"lanes_{node.kind}({', '.join([*map(name, node.values), *map(str, node.numbers)])})"

    def statements(self) -> list[str]:
        """Loads come as late and stores as early as they can, to spare registers."""
        lines: list[str] = []
        names: dict[Value, str] = {}

        def define(value: Value) -> str:
            if value not in names:
                expression = self.expression(self.graph.nodes[value], define)
                names[value] = f"v{value}"
                lines.append(f"const Lanes v{value} = {expression};")
                if value in self.slots:
                    lines.append(f"step_keep(step, {self.slots.index(value)}, v{value});")
                if value in self.results:
                    lines.append(f"step_output(step, {self.results.index(value)}, v{value});")
            return names[value]

        def define_all(values: Iterable[Value]) -> None:
            for value in sorted(values):
                if self.graph.nodes[value].kind not in ("input", "recall") or value in self.slots:
                    define(value)

        if self.slots:
            define_all(self.graph.needed_for(self.slots))
            lines.append("step_has_kept(step);")
        if len(self.slots) > MOST_HELD_SLOTS:
            names.update((v, f"step_recall(step, 0, {slot})") for slot, v in enumerate(self.slots))
        define_all(self.needed)
        return lines

    def function(self) -> str:
        body = "".join(f"  {line}\n" for line in self.statements())
        return f"STEP_FUNCTION void step_{self.shape.name}(Step *step)\n{{\n{body}}}"

    def entry(self) -> str:
        shape = self.shape
        fields = (
            *(shape.name, f"EK_PATTERN_{shape.pattern.upper()}", shape.side // 2, shape.percentile),
            *(shape.rows, len(self.slots), self.memory, self.operations, int(shape.holes)),
        )
        return f"X({', '.join(map(str, fields))})"


def shapes_header(group: str, networks: Sequence[Network]) -> str:
    radius = max(network.shape.side // 2 for network in networks)
    entries = "".join(f" \\\n  {network.entry()}" for network in networks)
    return f"#define EK_{group}_NETWORK_RADIUS {radius}\n#define EK_{group}_NETWORKS(X){entries}"


def steps_header(group: str, networks: Sequence[Network]) -> str:
    functions = "\n\n".join(network.function() for network in networks)
    return functions if group == "SMALL" else f"#ifdef WITH_{group}\n{functions}\n#endif"


def main(kind: str, path: str) -> None:
    header = {"shapes": shapes_header, "steps": steps_header}[kind]
    groups = GROUPS | SUBGROUPS if kind == "shapes" else GROUPS
    text = "\n\n".join(header(name, list(map(Network, shapes))) for name, shapes in groups.items())
    Path(path).write_text(f"/* Written by networks.py. */\n#pragma once\n\n{text}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
