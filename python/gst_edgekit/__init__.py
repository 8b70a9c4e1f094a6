"""Edges, rank filters, letterboxes, crops and tensors, with OpenCV's and Pillow's results.

The functions take and return NumPy arrays, and need no GStreamer. `Reader` decodes files and
cameras into batches for a network.

A picture is an array of the shape (H, W) or (H, W, C). Three channels are taken as red, green and
blue, and a fourth as alpha. For an array from OpenCV, pass `order="bgr"`.
"""

from . import _kernels
from ._functions import canny, contours, crops, pad, rank_filter, to_tensor
from ._gpu import CudaTensor
from ._gstreamer import StreamError, plugin_folder
from ._reader import Batch, CudaBatch, CudaReader, Reader, Slot
from ._results import Contours, Place
from ._sources import Launch

__version__: str = _kernels.version()

__all__ = [
    "Batch",
    "Contours",
    "CudaBatch",
    "CudaReader",
    "CudaTensor",
    "Launch",
    "Place",
    "Reader",
    "Slot",
    "StreamError",
    "canny",
    "contours",
    "crops",
    "pad",
    "plugin_folder",
    "rank_filter",
    "to_tensor",
]
