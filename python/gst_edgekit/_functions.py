"""The functions on arrays. Their keywords are the elements' properties, which C reads by name."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _kernels
from ._results import NOWHERE, Contours, Place, RawPlace
from ._values import (
    BLACK,
    Backend,
    BorderMode,
    Color,
    Direction,
    Format,
    Layout,
    Numbers,
    Order,
    RankFunction,
    Ratio,
    Scale,
    ScaleLike,
    ScaleMethod,
    TensorType,
    color_text,
    ratio_terms,
)


def canny(
    image: ArrayLike,
    *,
    order: Order = "rgb",
    low_threshold: float = 50,
    high_threshold: float = 150,
    threshold_mode: Literal["manual", "auto"] = "manual",
    sensitivity: float = 1,
    aperture: Literal[3, 5, 7] = 3,
    norm: Literal["l1", "l2"] = "l1",
    blur: Literal["none", 0, 3, 5, 7] = "none",
    sigma: float = 0,
    precision: Literal["opencv", "full"] = "opencv",
    source: Literal["luma", "color"] = "luma",
    min_length: int = 0,
    region: Sequence[int] | None = None,
    input_range: Sequence[int] | None = None,
    auto_range: bool = False,
    border_mode: BorderMode = "replicate",
    border_value: int | None = None,
    output: Literal["edges", "overlay", "mask", "candidates", "magnitude", "direction"] = "edges",
    edge_color: int = 0xFFFF0000,
    edge_opacity: float = 1,
    edge_width: int = 1,
    n_threads: int = 1,
    backend: Backend = "auto",
    cuda_device_id: int = -1,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """Finds edges as `cv2.Canny` does, and returns an (H, W) array of uint8 with 255 on them.

    `image` is grey or colour, of uint8 or uint16. Colour is made grey first, so an array from
    OpenCV needs `order="bgr"`. With `source="color"` the strongest channel counts, as it does in
    `cv2.Canny`. The outputs "overlay" and "mask" have the image's own shape and type, and
    "magnitude" is uint16 if `out` is.

    The other keywords are the properties of the element `cannyedge`.
    """
    return _kernels.canny(locals())[0]


def contours(
    image: ArrayLike,
    *,
    order: Order = "rgb",
    low_threshold: float = 50,
    high_threshold: float = 150,
    threshold_mode: Literal["manual", "auto"] = "manual",
    sensitivity: float = 1,
    aperture: Literal[3, 5, 7] = 3,
    norm: Literal["l1", "l2"] = "l1",
    blur: Literal["none", 0, 3, 5, 7] = "none",
    sigma: float = 0,
    precision: Literal["opencv", "full"] = "opencv",
    source: Literal["luma", "color"] = "luma",
    min_length: int = 0,
    region: Sequence[int] | None = None,
    input_range: Sequence[int] | None = None,
    auto_range: bool = False,
    border_mode: BorderMode = "replicate",
    border_value: int | None = None,
    contour_tolerance: float = 0,
    n_threads: int = 1,
    backend: Backend = "auto",
    cuda_device_id: int = -1,
    out: NDArray[Any] | None = None,
) -> Contours:
    """Finds edges as `canny` does, and links them into chains of sub-pixel points.

    With a `contour_tolerance`, each chain becomes a polygon that stays within so many pixels of it.
    `out` receives the edges that `canny` would return.
    """
    points, chains = _kernels.contours(locals())[1]
    return Contours(
        np.frombuffer(points, np.float32).reshape(-1, 2),
        np.frombuffer(chains, np.int32).reshape(-1, 3),
    )


def rank_filter(
    image: ArrayLike,
    *,
    order: Order = "rgb",
    function: RankFunction = "percentile",
    percentile: float = 50,
    radius: int = 1,
    pattern: Literal["box", "cross", "disk"] = "box",
    mask: str | ArrayLike | None = None,
    components: Literal["auto", "all", "color", "luma", "alpha"] = "auto",
    threshold: int = 0,
    invalid_value: int | None = None,
    border_mode: BorderMode = "replicate",
    fill: Color | None = None,
    border_color: int = BLACK,
    border_value: int | None = None,
    border_values: Sequence[int] | None = None,
    n_threads: int = 1,
    backend: Backend = "auto",
    cuda_device_id: int = -1,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """Replaces each sample with the median, or another rank, of those around it.

    `image` has 1 to 4 channels of uint8 or uint16, and so has the result. `function` also offers
    erosion, dilation and the rest of `cv2.morphologyEx`. The window is `2 * radius + 1` wide,
    unless `mask` gives one, as an array or as text such as "010/111/010".

    The other keywords are the properties of the element `nonlinearfilter`.
    """
    fill = color_text(fill)
    return _kernels.rank_filter(locals())[0]


def pad(
    image: ArrayLike,
    *,
    order: Order = "rgb",
    width: int = 0,
    height: int = 0,
    scale: Scale = "none",
    scale_method: ScaleMethod = "linear",
    scale_like: ScaleLike = "pillow",
    zoom: float = 1,
    halign: float = 0.5,
    valign: float = 0.5,
    multiple: int = 1,
    video_direction: Direction = "auto",
    input_range: Sequence[int] | None = None,
    auto_range: bool = False,
    left: int = 0,
    top: int = 0,
    right: int = 0,
    bottom: int = 0,
    borders: Sequence[int] = (0, 0, 0, 0),
    aspect_ratio: Ratio | None = None,
    trim: bool = False,
    backdrop: bool = False,
    format: Format | None = None,
    border_mode: BorderMode = "constant",
    fill: Color | None = None,
    border_color: int = BLACK,
    border_value: float | None = None,
    border_values: Sequence[float] | None = None,
    places: list[Place] | None = None,
    n_threads: int = 1,
    backend: Backend = "auto",
    cuda_device_id: int = -1,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """Adds a border as `cv2.copyMakeBorder` does, or with `scale` letterboxes the image to a size.

    `image` has 1 to 4 channels. uint8 and uint16 can be scaled, turned and converted. int16,
    uint32, int32, float16 and float32 can only get a border, whose value is `border_value`.
    `format` or a range converts the result to 8 bits. If `places` is a list, the picture's `Place`
    is appended to it.

    The other keywords are the properties of the element `padborder`.
    """
    fill, aspect_ratio = color_text(fill), ratio_terms(aspect_ratio)
    return _placed(*_kernels.pad(locals()), places)


def crops(
    image: ArrayLike,
    boxes: ArrayLike | None = None,
    *,
    angles: ArrayLike | None = None,
    order: Order = "rgb",
    regions: Literal["meta", "tiles"] = "meta",
    margin: float = 0,
    grow: bool = False,
    tile_width: int = 0,
    tile_height: int = 0,
    overlap: float = 0,
    full_frame: bool = False,
    width: int = 0,
    height: int = 0,
    scale: Scale = "fit",
    scale_method: ScaleMethod = "linear",
    scale_like: ScaleLike = "pillow",
    zoom: float = 1,
    halign: float = 0.5,
    valign: float = 0.5,
    multiple: int = 1,
    video_direction: Direction = "auto",
    input_range: Sequence[int] | None = None,
    auto_range: bool = False,
    format: Format | None = None,
    border_mode: BorderMode = "constant",
    fill: Color | None = None,
    border_color: int = BLACK,
    border_value: int | None = None,
    border_values: Sequence[int] | None = None,
    places: list[Place] | None = None,
    n_threads: int = 1,
    backend: Backend = "auto",
    cuda_device_id: int = -1,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """Cuts boxes out of an image, scales each to one size, and returns them as (N, H, W, C).

    `boxes` has a row of left, top, right and bottom for each; further columns are ignored. `angles`
    turns each box clockwise about its centre, in radians. A box that is empty or outside the image
    gives a picture of the border's colour. With `regions="tiles"` in place of boxes, the crops
    cover the image. If `places` is a list, each crop's `Place` is appended to it.

    The other keywords are the properties of the element `cropstack`.
    """
    fill = color_text(fill)
    return _placed(*_kernels.crops(locals()), places)


def to_tensor(
    image: ArrayLike,
    *,
    order: Order = "rgb",
    type: TensorType = "float32",
    layout: Layout = "nchw",
    channels: Order = "rgb",
    divisor: float = 0,
    mean: Numbers = 0,
    std: Numbers = 1,
    pad_value: Numbers | None = None,
    quant_scale: float = 0,
    zero_point: int = 0,
    width: int = 0,
    height: int = 0,
    scale: Scale = "none",
    scale_method: ScaleMethod = "linear",
    scale_like: ScaleLike = "pillow",
    zoom: float = 1,
    halign: float = 0.5,
    valign: float = 0.5,
    multiple: int = 1,
    video_direction: Direction = "auto",
    input_range: Sequence[int] | None = None,
    auto_range: bool = False,
    left: int = 0,
    top: int = 0,
    right: int = 0,
    bottom: int = 0,
    borders: Sequence[int] = (0, 0, 0, 0),
    aspect_ratio: Ratio | None = None,
    trim: bool = False,
    backdrop: bool = False,
    border_mode: BorderMode = "constant",
    fill: Color | None = None,
    border_color: int = BLACK,
    border_value: int | None = None,
    border_values: Sequence[int] | None = None,
    places: list[Place] | None = None,
    n_threads: int = 1,
    backend: Backend = "auto",
    cuda_device_id: int = -1,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """Scales, pads and normalises an image in one pass, and returns a tensor of (N, C, H, W).

    A value is `(sample / divisor - mean) / std`, and by default white is 1. `image` is grey or
    colour, of uint8 or uint16, and may be a batch of the shape (N, H, W, C). Colour is reduced to
    8 bits first. `order` is the order of the image's channels, and `channels` that of the tensor's.
    If `places` is a list, each picture's `Place` is appended to it.

    The other keywords are the properties of the element `totensor`.
    """
    fill, aspect_ratio = color_text(fill), ratio_terms(aspect_ratio)
    return _placed(*_kernels.to_tensor(locals()), places)


def _placed(
    result: NDArray[Any], found: list[RawPlace] | None, places: list[Place] | None
) -> NDArray[Any]:
    if found and places is not None:
        places += [Place(*(raw or NOWHERE)) for raw in found]
    return result
