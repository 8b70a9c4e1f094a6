"""The package on a GPU, or on the stand-in driver. The tests take tensors as PyTorch does."""

import ctypes
import gc
from ctypes import byref, c_char_p, c_int32, c_int64, c_uint8, c_void_p, py_object, pythonapi

import gst_edgekit as ek
import numpy as np
import pytest
from PIL import Image

from pictures import RGB, assert_same

SOURCES = [
    ek.Launch(f"videotestsrc pattern=ball num-buffers={count} ! video/x-raw,{caps}")
    for count, caps in ((2, "format=NV12,width=96,height=48"), (4, "format=RGB,width=30,height=50"))
]
SIZE = {"width": 37, "height": 33, "scale": "fit", "fill": "navy"}

driver = ctypes.CDLL("libcuda.so.1")
pythonapi.PyCapsule_GetPointer.restype = c_void_p
pythonapi.PyCapsule_GetPointer.argtypes = pythonapi.PyCapsule_SetName.argtypes = py_object, c_char_p


class Managed(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("ndim", c_int32),
        ("dtype", c_uint8 * 4),
        ("shape", ctypes.POINTER(c_int64)),
        ("strides", c_void_p),
        ("byte_offset", c_int64),
        ("manager", c_void_p),
        ("deleter", ctypes.CFUNCTYPE(None, c_void_p)),
    )


def take(tensor):
    capsule = tensor.__dlpack__(stream=1)
    managed = Managed.from_address(pythonapi.PyCapsule_GetPointer(capsule, b"dltensor"))
    pythonapi.PyCapsule_SetName(capsule, b"used_dltensor")
    assert tuple(managed.device) == tensor.__dlpack_device__() == (2, 0)
    assert (managed.strides, managed.byte_offset) == (None, 0)
    return managed


def download_and_drop(managed):
    """In the primary context."""
    code, bits = managed.dtype[:2]
    array = np.empty(managed.shape[: managed.ndim], f"{'iuf'[code]}{bits // 8}")
    context = c_void_p()
    assert driver.cuDevicePrimaryCtxRetain(byref(context), 0) == 0
    assert driver.cuCtxPushCurrent_v2(context) == 0
    size = ctypes.c_size_t(array.nbytes)
    assert driver.cuMemcpyDtoH_v2(array.ctypes, c_void_p(managed.data), size) == 0
    assert driver.cuCtxPopCurrent_v2(byref(context)) == 0
    managed.deleter(ctypes.addressof(managed))
    return array


@pytest.mark.parametrize("function", [ek.canny, ek.rank_filter, ek.to_tensor])
def test_functions(function):
    assert_same(function(RGB[:40, :50], backend="cuda"), function(RGB[:40, :50]))


@pytest.mark.parametrize("values", [{}, {"type": "float16"}, {"type": "int8", "layout": "nhwc"}])
def test_tensors_equal_the_cpus_and_outlive_their_reader(values, caplog):
    with ek.CudaReader(SOURCES, **SIZE, **values) as reader:
        taken = [(take(batch.tensor), batch.slots) for batch in reader]
    del reader
    gc.collect()
    with ek.Reader(SOURCES, **SIZE, **values) as reader:
        for (managed, slots), expected in zip(taken, reader, strict=True):
            assert_same(download_and_drop(managed), expected.tensor)
            assert [(s.valid, s.rect) for s in slots] == [(s.valid, s.rect) for s in expected.slots]
    assert len(taken) == 4
    assert not caplog.messages  # such as that frames go through system memory


@pytest.mark.parametrize("mode", ["RGB", "L", "I;16"])
def test_a_picture_file(tmp_path, mode):
    Image.new(mode, (7, 5), "white" if mode == "RGB" else 65535).save(tmp_path / "white.png")
    with ek.CudaReader(tmp_path / "white.png") as reader:
        (batch,) = reader
    assert download_and_drop(take(batch.tensor)).min() > 0.99


def test_buffers_are_used_again():
    addresses = set()
    grey = ek.Launch("videotestsrc pattern=white num-buffers=12 ! video/x-raw,format=GRAY8")
    with ek.CudaReader(grey, width=8, height=6) as reader:
        for batch in reader:
            batch.tensor.__dlpack__()  # which nobody takes
            managed = take(batch.tensor)
            addresses.add(managed.data)
            assert download_and_drop(managed).min() > 0.99
    assert len(addresses) < 5


def test_a_copy_is_refused():
    with ek.CudaReader(SOURCES, **SIZE) as reader, pytest.raises(BufferError):
        next(reader).tensor.__dlpack__(dl_device=(1, 0))
