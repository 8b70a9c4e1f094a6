"""The values that keywords take."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Order = Literal["rgb", "bgr"]
Backend = Literal["auto", "cpu", "cuda"]
BorderMode = Literal["constant", "replicate", "reflect", "wrap", "reflect101"]
Scale = Literal["none", "down", "fit", "stretch", "cover"]
ScaleMethod = Literal["nearest", "linear", "cubic", "lanczos"]
ScaleLike = Literal["pillow", "opencv"]
Direction = Literal["auto", "identity", "90r", "180", "90l", "horiz", "vert", "ul-lr", "ur-ll"]
Format = Literal["auto", "RGB", "BGR", "RGBx", "BGRx", "RGBA", "BGRA", "RGBP", "BGRP", "GRAY8"]
TensorType = Literal["float32", "float16", "uint8", "int8"]
Layout = Literal["nchw", "nhwc"]
RankFunction = Literal[
    "percentile",
    "median",
    "min",
    "max",
    "erode",
    "dilate",
    "open",
    "close",
    "gradient",
    "tophat",
    "blackhat",
]

Numbers = float | Sequence[float] | NDArray[Any]
Color = str | int | Sequence[int]
Ratio = str | float | Fraction | tuple[int, int]

BLACK = 0xFF000000


def color_text(color: Color | None) -> str | None:
    """As the property `fill` takes it."""
    if color is None or isinstance(color, str):
        return color
    return ", ".join(str(value).removesuffix(".0") for value in np.ravel(color).tolist())


def ratio_terms(ratio: Ratio | None) -> tuple[int, int] | None:
    if ratio is None:
        return None
    try:
        exact = Fraction(*ratio) if isinstance(ratio, tuple | list) else Fraction(str(ratio))
    except (ArithmeticError, TypeError, ValueError):
        raise ValueError(f"aspect_ratio is {ratio!r}; write it as '16/9' or (16, 9)") from None
    return exact.limit_denominator().as_integer_ratio()
