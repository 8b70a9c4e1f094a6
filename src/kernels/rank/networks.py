#!/usr/bin/env python3
"""Writes the sorting networks for small windows: networks.py shapes|steps HEADER

A network filters a few rows of one column in a step, using only min and max, so each lane of a
vector can be a column. It sorts what neighbouring windows have in common once, and drops ranks as
soon as they cannot be the result (Adams, "Fast median filters using separable sorting networks",
2021). Large boxes also keep sorted rows for the steps below.

In a network with holes, the greatest value marks a sample that does not count, so each lane has a
rank of its own.

`shapes` lists the networks. `steps` has a function for each. Its includer defines STEP_FUNCTION,
the types Lanes and Step, the lanes_ operations that the steps use, and:

    step_input(step, age, column)   a sample; age 0 is the lowest row that the step sees
    step_output(step, row, value)   a result; row 0 is the highest
    step_keep(step, slot, value)    saves a value for later steps
    step_recall(step, age, slot)    what was saved `age` steps ago

LARGE and HOLED networks take long to compile, so their steps need WITH_LARGE or WITH_HOLED.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

Cell = tuple[int, int]  # row and column, from the top left of what a step sees
Value = int  # an index into Graph.nodes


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
    "LARGE": [Shape("median", "box", side, recalls=True) for side in (11, 13, 15)],
    "HOLED": [replace(shape, rows=2, holes=True) for shape in SMALL if shape.function == "median"],
}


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

    def exchange(self, a: Value, b: Value) -> list[Value]:
        return [self.add(operation, min(a, b), max(a, b)) for operation in ("min", "max")]

    def merge(self, a: Sequence[Value], b: Sequence[Value]) -> list[Value]:
        """Batcher's odd-even merge, for sorted lists of any lengths."""
        if not a or not b:
            return [*a, *b]
        if len(a) == len(b) == 1:
            return self.exchange(a[0], b[0])
        even, odd = self.merge(a[::2], b[::2]), self.merge(a[1::2], b[1::2])
        merged = even[:1]
        for pair in zip(odd, even[1:], strict=False):
            merged += self.exchange(*pair)
        return merged + odd[len(even) - 1 :] + even[len(odd) + 1 :]

    def needed_for(self, results: Iterable[Value]) -> set[Value]:
        needed = set(results)
        for value in reversed(range(len(self.nodes))):
            if value in needed:
                needed.update(self.nodes[value].values)
        return needed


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
        self.results = [value for top in range(0, shape.rows, 2) for value in self.two_results(top)]

        self.needed = self.graph.needed_for(self.results)
        nodes = [self.graph.nodes[value] for value in sorted(self.needed)]
        recalls = [node for node in nodes if node.kind == "recall"]
        self.slots = sorted({node.values[0] for node in recalls})
        self.memory = max((node.numbers[0] for node in recalls), default=0)
        self.operations = sum(node.kind not in ("input", "recall") for node in nodes)

    def two_results(self, top: int) -> list[Value]:
        windows = [self.shape.cells(top), self.shape.cells(top + 1)]
        common = windows[0] & windows[1]
        core = self.sort(common)
        if self.shape.holes:
            return [self.median_of_valid(core, self.sort(window - common)) for window in windows]
        return [self.merge(core, self.sort(window - common)).values[0] for window in windows]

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
        values = self.graph.merge(a.values, b.values)
        first, cells = a.first + b.first, a.cells + b.cells
        # The window's other cells can push a sample up by no more than their number.
        lowest = 0 if self.shape.holes else max(first, self.rank - (self.cells - cells))
        holes = self.graph.add("add", a.holes, b.holes)
        return Ranks(values[lowest - first : self.rank - first + 1], lowest, cells, holes)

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
        """Half of the cells or one pair of rows, since equal halves and pairs are shared most."""
        rows = [list(row) for _, row in groupby(cells, key=lambda cell: cell[0])]
        if len(rows) == 1 or len(rows) == len(cells):
            return frozenset(cells[: len(cells) // 2])
        count = len(rows) // 2 if len(rows) == 2 or len(rows) % 4 == 0 else 2
        return frozenset(cell for row in rows[:count] for cell in row)

    def statements(self) -> list[str]:
        """Loads come as late and stores as early as they can, to spare registers."""
        lines: list[str] = []
        done: set[Value] = set()

        def define(value: Value) -> str:
            if value not in done:
                done.add(value)
                node = self.graph.nodes[value]
                if node.kind == "input":
                    call = f"step_input(step, {node.numbers[0]}, {node.numbers[1]})"
                elif node.kind == "recall":
                    call = f"step_recall(step, {node.numbers[0]}, {self.slots.index(*node.values)})"
                else:
                    operands = [*map(define, node.values), *map(str, node.numbers)]
                    call = f"lanes_{node.kind}({', '.join(operands)})"
                lines.append(f"const Lanes v{value} = {call};")
                if value in self.slots:
                    lines.append(f"step_keep(step, {self.slots.index(value)}, v{value});")
                if value in self.results:
                    lines.append(f"step_output(step, {self.results.index(value)}, v{value});")
            return f"v{value}"

        for value in sorted(self.needed):
            if self.graph.nodes[value].kind not in ("input", "recall") or value in self.slots:
                define(value)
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
    text = "\n\n".join(header(name, list(map(Network, shapes))) for name, shapes in GROUPS.items())
    Path(path).write_text(f"/* Written by networks.py. */\n#pragma once\n\n{text}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
