"""Strides, out=, threads and references, for every function."""

import gc
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import gst_edgekit as ek
import numpy as np
import pytest
from PIL import Image

from pictures import DEEP, GREY, RGB, RGBA, assert_same

BOXES = [(0, 0, 30, 20), (10, 5, 41, 33)]
FUNCTIONS = {
    "canny": ek.canny,
    "overlay": partial(ek.canny, output="overlay"),
    "rank_filter": ek.rank_filter,
    "border": partial(ek.pad, left=3, bottom=2, border_mode="reflect"),
    "letterbox": partial(ek.pad, width=40, height=40, scale="fit", fill="navy"),
    "planes": partial(ek.pad, top=1, format="BGRP"),
    "crops": partial(ek.crops, boxes=BOXES, width=16, height=12),
    "tensor": ek.to_tensor,
    "scaled tensor": partial(ek.to_tensor, width=24, height=24, scale="cover", layout="nhwc"),
}
IMAGES = {"grey": GREY, "rgb": RGB, "rgba": RGBA, "deep": DEEP, "deep rgb": RGB * np.uint16(250)}

each_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
each_image = pytest.mark.parametrize("image", IMAGES.values(), ids=IMAGES)


def unaligned(array):
    return np.frombuffer(bytearray(array.nbytes + 1), array.dtype, offset=1).reshape(array.shape)


def layouts(like):
    """Writable arrays of that shape and type, which lie in memory in many ways."""
    roomy = np.zeros([2 * side for side in like.shape], like.dtype)
    yield roomy[tuple(slice(side) for side in like.shape)]
    yield roomy[(slice(None, None, 2),) * like.ndim]
    yield np.zeros_like(like, order="F")
    yield unaligned(like)
    for axis in range(like.ndim):
        yield np.flip(np.zeros_like(like, order="C"), axis)
        yield np.moveaxis(np.moveaxis(like, axis, 0).copy(), 0, axis)
        yield np.concatenate([like, like], axis)[(slice(None),) * axis + (slice(like.shape[axis]),)]


@each_function
@each_image
@pytest.mark.parametrize("order", ["rgb", "bgr"])
@pytest.mark.parametrize("size", [(37, 45), (1, 45), (37, 1)])
def test_any_strides(function, image, order, size):
    image = image[: size[0], : size[1]].copy()
    expected = function(image, order=order)
    for source in layouts(image):
        source[...] = image
        assert_same(function(source, order=order), expected)
    for out in layouts(np.zeros_like(expected)):
        assert function(image, order=order, out=out) is out
        assert_same(out, expected)


@each_function
def test_repeated_rows_other_byte_orders_and_other_arrays(function):
    repeated = np.broadcast_to(RGB[:1], RGB.shape)
    assert_same(function(repeated), function(repeated.copy()))
    repeated = np.broadcast_to(GREY[..., None], RGB.shape)
    assert_same(function(repeated), function(repeated.copy()))
    assert np.array_equal(function(DEEP.astype(DEEP.dtype.newbyteorder())), function(DEEP))
    assert_same(function(Image.fromarray(RGB)), function(RGB))


def test_batches_of_any_strides():
    batch = np.stack([RGB, RGB[::-1], 255 - RGB])
    for function in (FUNCTIONS["tensor"], FUNCTIONS["scaled tensor"]):
        expected = np.concatenate([function(image) for image in batch])
        for source in (batch, *layouts(batch)):
            source[...] = batch
            assert_same(function(source), expected)


def test_nothing_beside_out_is_written():
    for function in FUNCTIONS.values():
        expected = function(RGB)
        ours, meant = (
            np.full((len(expected) + 2, *expected.shape[1:]), 7, expected.dtype) for _ in "ab"
        )
        function(RGB, out=ours[1:-1])
        meant[1:-1] = expected
        assert_same(ours, meant)


def test_out_may_overlap_the_image():
    for function in (ek.canny, ek.rank_filter, partial(ek.pad, video_direction="180")):
        for source, target in (
            (np.s_[:], np.s_[:]),
            (np.s_[:-2], np.s_[2:]),
            (np.s_[:], np.s_[::-1]),
        ):
            memory = GREY.copy()
            assert_same(function(memory[source], out=memory[target]), function(GREY[source]))
    canvas = np.pad(GREY, 4)
    ek.pad(canvas[4:-4, 4:-4], borders=(4, 4, 4, 4), border_mode="wrap", out=canvas)
    assert_same(canvas, np.pad(GREY, 4, "wrap"))


@each_function
def test_a_wrong_out_is_refused(function):
    right = function(RGB)
    with pytest.raises(ValueError, match="out has the shape"):
        function(RGB, out=right[..., None])
    with pytest.raises(TypeError, match=f"dtype float64, but the result has {right.dtype}"):
        function(RGB, out=right.astype(float))
    with pytest.raises(TypeError, match="NumPy array"):
        function(RGB, out=[])
    right.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        function(RGB, out=right)


@pytest.mark.parametrize(
    "image", [RGB, RGB[::-1, :, ::-1], RGB.transpose(2, 0, 1).copy().transpose(1, 2, 0)]
)
def test_common_views_are_not_copied(image):
    out = ek.to_tensor(image)
    tracemalloc.start()
    ek.to_tensor(image, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < image.nbytes / 4


def test_calls_from_several_threads():
    jobs = [(f, image[n:]) for f in FUNCTIONS.values() for image in IMAGES.values() for n in (0, 9)]
    jobs += [(lambda image: ek.contours(image).points, GREY[n:]) for n in range(9)]
    expected = [function(image) for function, image in jobs]
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda job: job[0](job[1]), jobs * 10)
    for ours, alone in zip(results, expected * 10, strict=True):
        assert_same(ours, alone)


@pytest.mark.parametrize(
    "function", [*FUNCTIONS.values(), ek.contours], ids=[*FUNCTIONS, "contours"]
)
def test_the_gil_is_released(function):
    """With so long an interval, the other thread can run only while a call lets it."""
    image = np.tile(RGB, (3, 3, 1))
    out = np.empty(image.shape[:2], np.uint8) if function is ek.contours else function(image)
    go, has_run = threading.Event(), []
    other = threading.Thread(target=lambda: has_run.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(function(image, out=out) is not None and has_run for _ in range(20_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_nothing_leaks():
    image, mask, out = (
        RGB[:20, :30:2].copy()[:, ::-1],
        np.ones((3, 3)),
        np.empty((20, 15), np.uint8),
    )
    calls = [
        *(partial(function, image) for function in FUNCTIONS.values()),
        *(partial(function, image, out=out) for function in FUNCTIONS.values()),
        partial(ek.contours, image),
        partial(ek.rank_filter, image, mask=mask),
        partial(ek.crops, image, mask),
        partial(ek.pad, image.astype(np.float16), left=1, border_value=0.5),
        partial(ek.to_tensor, image, mean=mask[0], std=[1, "x", 1]),
        lambda: ek.crops(image, [*BOXES, (0, 0, 0, 0)], angles=mask[0], places=[]),
    ]

    def state_after(rounds):
        for call in calls * rounds:
            with suppress(TypeError, ValueError):
                call()
        gc.collect()
        return sys.getallocatedblocks(), [sys.getrefcount(held) for held in (image, mask, out)]

    blocks, references = state_after(50)
    later_blocks, later_references = state_after(400)
    assert later_references == references
    assert later_blocks - blocks < 200
