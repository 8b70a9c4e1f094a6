"""A tensor that stays on a GPU."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._gstreamer import streams

_DLPACK_CUDA = 2
_DLPACK_TYPE_CODES = {"i": 0, "u": 1, "f": 2}


@dataclass(frozen=True, eq=False)
class CudaTensor:
    """A tensor in CUDA memory, which `torch.from_dlpack` and its like share without a copy.

    It is complete when you get it, so any stream may read it at once.
    """

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    device: int
    """The number of its GPU."""

    _memory: object = field(repr=False)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CUDA, self.device

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("The tensor can only be shared where it is; copy it after that")
        code, bits = _DLPACK_TYPE_CODES[self.dtype.kind], 8 * self.dtype.itemsize
        return streams().export_tensor(self._memory, self.device, self.shape, code, bits)
