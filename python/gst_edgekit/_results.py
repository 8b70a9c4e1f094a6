"""What comes with an array: contours, and the way from a result back to its source."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = tuple[tuple[float, float, float], tuple[float, float, float]]
Rect = tuple[int, int, int, int]
RawPlace = tuple[Matrix, Rect] | None

NOWHERE: tuple[Matrix, Rect] = ((np.nan, np.nan, np.nan),) * 2, (0, 0, 0, 0)


@dataclass(frozen=True, eq=False)
class Contours:
    """Chains of edge points. `contours[i]` is the (n, 2) array of the x and y of chain `i`.

    The centre of the first pixel is (0.5, 0.5).
    """

    points: NDArray[np.float32]
    """The points of all chains, with the shape (n, 2)."""

    chains: NDArray[np.int32]
    """For each chain: the number of its first point, its count of points, and 1 if it is closed."""

    @property
    def closed(self) -> NDArray[np.bool_]:
        """For each chain, whether its last point leads back to its first."""
        return self.chains[:, 2].astype(np.bool_)

    def __len__(self) -> int:
        return len(self.chains)

    def __getitem__(self, index: int) -> NDArray[np.float32]:
        first, count, _ = self.chains[operator.index(index)].tolist()
        return self.points[first : first + count]

    def __iter__(self) -> Iterator[NDArray[np.float32]]:
        return (self.points[first : first + count] for first, count, _ in self.chains.tolist())


@dataclass(frozen=True, eq=False)
class Place:
    """Where a picture lies in a result, and the way back to its source.

    The corners of pixels are whole numbers. The source is the array or frame as it is stored,
    before any turn. In an empty slot, every point maps to NaN.
    """

    matrix: Matrix
    """The two rows of the matrix that takes (x, y, 1) in the result to the source."""

    rect: Rect
    """The x, y, width and height of the whole picture in the result. An empty slot has zeros."""

    def points_to_source(self, points: ArrayLike) -> NDArray[np.float64]:
        """Maps points, with x and y first on the last axis. Further columns are kept."""
        result, matrix = _rows(points, 2, "points"), np.array(self.matrix)
        result[..., :2] = result[..., :2] @ matrix[:, :2].T + matrix[:, 2]
        return result

    def boxes_to_source(self, boxes: ArrayLike) -> NDArray[np.float64]:
        """Maps boxes of left, top, right and bottom, after cutting off what lies on the border.

        Further columns, such as a score and a class, are kept. A box in an oriented crop becomes
        the upright box around it.
        """
        result = _rows(boxes, 4, "boxes")
        x, y, width, height = self.rect
        corners = result[..., [[0, 1], [2, 1], [2, 3], [0, 3]]]
        corners = self.points_to_source(corners.clip((x, y), (x + width, y + height)))
        result[..., :2], result[..., 2:4] = corners.min(axis=-2), corners.max(axis=-2)
        return result


def _rows(values: ArrayLike, n_columns: int, name: str) -> NDArray[np.float64]:
    rows = np.asarray(values).astype(np.float64)
    if rows.shape == (0,):
        return rows.reshape(0, n_columns)
    if rows.ndim == 0 or rows.shape[-1] < n_columns:
        raise ValueError(f"{name} has the shape {rows.shape}; its last axis needs {n_columns}")
    return rows
