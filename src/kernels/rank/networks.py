#!/usr/bin/env python3
"""Writes the sorting networks for small windows: networks.py shapes|steps HEADER

A network filters a few rows of one column in a step, using only min and max, so each lane of a
vector can be a column. It sorts what neighbouring windows have in common once, and drops ranks as
soon as they cannot be the result (Adams, "Fast median filters using separable sorting networks",
2021). Large boxes also keep sorted rows for the steps below.

`shapes` lists the networks. `steps` has a function for each. Its includer defines STEP_FUNCTION,
the types Lanes and Step, lanes_min(), lanes_max(), and:

    step_input(step, age, column)   a sample; age 0 is the lowest row that the step sees
    step_output(step, row, value)   a result; row 0 is the highest
    step_keep(step, slot, value)    saves a value for later steps
    step_recall(step, age, slot)    what was saved `age` steps ago
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

Cell = tuple[int, int]  # row and column, from the top left of what a step sees
Value = int  # an index into Graph.nodes
Node = tuple[str, int, int]  # min or max of values; input at (age, column); recall of (age, value)


@dataclass(frozen=True)
class Shape:
    function: str
    pattern: str
    side: int
    rows: int = 2  # of results per step
    recalls: bool = False

    @property
    def name(self) -> str:
        return f"{self.function}_{self.pattern}{self.side}"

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


SHAPES = [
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


class Graph:
    """Expressions in an order in which they can be computed. Equal ones exist once."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.values: dict[Node, Value] = {}

    def add(self, node: Node) -> Value:
        if node not in self.values:
            self.values[node] = len(self.nodes)
            self.nodes.append(node)
        return self.values[node]

    def exchange(self, a: Value, b: Value) -> list[Value]:
        return [self.add((operation, min(a, b), max(a, b))) for operation in ("min", "max")]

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
            kind, a, b = self.nodes[value]
            if value in needed and kind != "input":
                needed.update((b,) if kind == "recall" else (a, b))
        return needed


@dataclass(frozen=True)
class Ranks:
    """Of `cells` samples in order, those from number `first` on that may still be the result."""

    values: Sequence[Value]
    first: int
    cells: int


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
        self.slots = sorted({value for kind, _, value in nodes if kind == "recall"})
        self.memory = max((age for kind, age, _ in nodes if kind == "recall"), default=0)
        self.operations = sum(kind in ("min", "max") for kind, _, _ in nodes)

    def two_results(self, top: int) -> list[Value]:
        windows = [self.shape.cells(top), self.shape.cells(top + 1)]
        common = windows[0] & windows[1]
        core = self.sort(common)
        return [self.merge(core, self.sort(window - common)).values[0] for window in windows]

    def merge(self, a: Ranks, b: Ranks) -> Ranks:
        values = self.graph.merge(a.values, b.values)
        first, cells = a.first + b.first, a.cells + b.cells
        # The window's other cells can push a sample up by no more than their number.
        lowest = max(first, self.rank - (self.cells - cells))
        return Ranks(values[lowest - first : self.rank - first + 1], lowest, cells)

    def sort(self, cells: frozenset[Cell]) -> Ranks:
        age = self.height - 1 - max(row for row, _ in cells)
        steps = age // self.shape.rows if self.shape.recalls else 0
        if steps:
            shift = steps * self.shape.rows
            now = self.sort(frozenset((row + shift, column) for row, column in cells))
            recalled = [self.graph.add(("recall", steps, value)) for value in now.values]
            return Ranks(recalled, now.first, now.cells)
        if len(cells) == 1:
            return Ranks([self.graph.add(("input", age, min(cells)[1]))], 0, 1)
        part = self.first_part(sorted(cells))
        return self.merge(self.sort(part), self.sort(cells - part))

    @staticmethod
    def first_part(cells: Sequence[Cell]) -> frozenset[Cell]:
        """About half of the cells: whole pairs of rows if it can, since those are shared most."""
        rows = [list(row) for _, row in groupby(cells, key=lambda cell: cell[0])]
        if len(rows) == 1 or len(rows) == len(cells):
            return frozenset(cells[: len(cells) // 2])
        count = 1 if len(rows) == 2 else 2 * max(1, len(rows) // 4)
        return frozenset(cell for row in rows[:count] for cell in row)

    def statements(self) -> list[str]:
        """Loads come as late and stores as early as they can, to spare registers."""
        lines: list[str] = []
        done: set[Value] = set()

        def define(value: Value) -> str:
            if value not in done:
                done.add(value)
                kind, a, b = self.graph.nodes[value]
                if kind == "input":
                    call = f"step_input(step, {a}, {b})"
                elif kind == "recall":
                    call = f"step_recall(step, {a}, {self.slots.index(b)})"
                else:
                    call = f"lanes_{kind}({define(a)}, {define(b)})"
                lines.append(f"const Lanes v{value} = {call};")
                if value in self.slots:
                    lines.append(f"step_keep(step, {self.slots.index(value)}, v{value});")
                if value in self.results:
                    lines.append(f"step_output(step, {self.results.index(value)}, v{value});")
            return f"v{value}"

        for value in sorted(self.needed):
            if self.graph.nodes[value][0] in ("min", "max"):
                define(value)
        return lines

    def function(self) -> str:
        body = "".join(f"  {line}\n" for line in self.statements())
        return f"STEP_FUNCTION void step_{self.shape.name}(Step *step)\n{{\n{body}}}"

    def entry(self) -> str:
        shape = self.shape
        fields = (
            *(shape.name, f"EK_PATTERN_{shape.pattern.upper()}", shape.side // 2, shape.percentile),
            *(shape.rows, len(self.slots), self.memory, self.operations),
        )
        return f"X({', '.join(map(str, fields))})"


def shapes_header(networks: Sequence[Network]) -> str:
    radius = max(network.shape.side // 2 for network in networks)
    entries = "".join(f" \\\n  {network.entry()}" for network in networks)
    return f"#define EK_MAX_NETWORK_RADIUS {radius}\n#define EK_NETWORKS(X){entries}"


def steps_header(networks: Sequence[Network]) -> str:
    return "\n\n".join(network.function() for network in networks)


def main(kind: str, path: str) -> None:
    header = {"shapes": shapes_header, "steps": steps_header}[kind]
    text = header([Network(shape) for shape in SHAPES])
    Path(path).write_text(f"/* Written by networks.py. */\n#pragma once\n\n{text}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
