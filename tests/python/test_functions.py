"""The functions against OpenCV, Pillow and NumPy."""

import math
from fractions import Fraction

import cv2
import gst_edgekit as ek
import numpy as np
import pytest
from PIL import Image

from pictures import BGR, DEEP, GREY, RGB, RGBA, assert_same

BORDER_MODES = {
    "constant": cv2.BORDER_CONSTANT,
    "replicate": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT,
    "wrap": cv2.BORDER_WRAP,
    "reflect101": cv2.BORDER_REFLECT_101,
}
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def resized(image, size, method=Image.Resampling.BILINEAR):
    return np.asarray(Image.fromarray(image).resize(size, method))


def normalised(samples, mean=0, std=1):
    values = (samples / np.float32(255) - np.float32(mean)) / np.float32(std)
    return values.transpose(2, 0, 1)[None]


@pytest.mark.parametrize(("aperture", "low"), [(3, 40), (5, 500), (7, 7000)])
@pytest.mark.parametrize("norm", ["l1", "l2"])
def test_canny(aperture, low, norm):
    expected = cv2.Canny(GREY, low, 3 * low, apertureSize=aperture, L2gradient=norm == "l2")
    assert expected.any()
    settings = {"low_threshold": low, "high_threshold": 3 * low, "aperture": aperture, "norm": norm}
    assert_same(ek.canny(GREY, **settings), expected)
    assert_same(ek.canny(RGB, **settings), expected)
    assert_same(ek.canny(BGR, order="bgr", **settings), expected)
    assert_same(ek.canny(DEEP, **settings), expected)


def test_canny_of_colour_and_after_a_blur():
    assert_same(ek.canny(BGR, order="bgr", source="color"), cv2.Canny(BGR, 50, 150))
    assert_same(ek.canny(GREY, source="color"), cv2.Canny(GREY, 50, 150))
    assert_same(ek.canny(GREY, blur=5), cv2.Canny(cv2.GaussianBlur(GREY, (5, 5), 0), 50, 150))


def test_canny_paints():
    edges = cv2.Canny(GREY, 50, 150)[..., None] > 0
    red = np.uint8([0, 0, 255])
    assert_same(ek.canny(BGR, order="bgr", output="overlay"), np.where(edges, red, BGR))
    assert_same(ek.canny(RGB, output="mask"), RGB * edges)


def test_magnitude_is_deep_if_out_is():
    gx, gy = (
        cv2.Sobel(GREY, cv2.CV_32F, *axes, borderType=cv2.BORDER_REPLICATE)
        for axes in ((1, 0), (0, 1))
    )
    expected = (abs(gx) + abs(gy)).astype(np.uint16)
    assert_same(ek.canny(GREY, output="magnitude", out=np.empty_like(expected)), expected)
    assert_same(ek.canny(GREY, output="magnitude"), expected.clip(0, 255).astype(np.uint8))


def test_min_length():
    edges = cv2.Canny(GREY, 50, 150)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(edges)
    assert_same(ek.canny(GREY, min_length=30), edges * (stats[labels, cv2.CC_STAT_AREA] >= 30))


def test_contours_have_each_edge_pixel_once():
    edges = np.empty_like(GREY)
    found = ek.contours(GREY, out=edges)
    assert_same(edges, cv2.Canny(GREY, 50, 150))
    assert len(found) == len(list(found)) == len(found.closed) > 10
    assert_same(np.concatenate(list(found)), found.points)
    assert_same(found[-1], list(found)[-1])
    ek.contours(RGB[::-1])  # the first call's arrays are its own
    x, y = np.minimum(found.points, np.nextafter(found.points, 0)).T
    assert len(x) == np.count_nonzero(edges)
    assert edges[y.astype(int), x.astype(int)].mean() > 250  # a point may lie on its pixel's rim


def test_contours_of_shapes():
    y, x = np.mgrid[:120, :160] + 0.5
    disc = np.uint8(125 + 100 * np.tanh(40 - np.hypot(x - 80, y - 60)))
    found = ek.contours(disc)
    assert found.closed.tolist() == [True]
    assert np.hypot(*(found[0] - (80, 60)).T).mean() == pytest.approx(40, abs=0.1)

    page = cv2.rectangle(np.zeros((120, 160), np.uint8), (30, 20), (129, 89), 200, -1)
    (corners,) = ek.contours(page, contour_tolerance=3)
    assert np.allclose(
        sorted(corners.tolist(), key=sum), [(30, 20), (30, 90), (130, 20), (130, 90)], atol=2
    )
    assert len(ek.contours(np.zeros((9, 9), np.uint8))) == 0


@pytest.mark.parametrize("image", [GREY, RGB, RGBA, DEEP], ids=["grey", "rgb", "rgba", "deep"])
def test_median(image):
    assert_same(ek.rank_filter(image), cv2.medianBlur(image, 3))
    assert_same(ek.rank_filter(image, radius=2), cv2.medianBlur(image, 5))


@pytest.mark.parametrize(
    "function", ["erode", "dilate", "open", "close", "gradient", "tophat", "blackhat"]
)
def test_morphology(function):
    mask = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 5))
    operation = getattr(cv2, f"MORPH_{function.upper()}")
    expected = cv2.morphologyEx(BGR, operation, mask, borderType=cv2.BORDER_REPLICATE)
    text = "/".join("".join(map(str, row)) for row in mask)
    for form in (mask, mask.astype(float).T.copy().T, mask.tolist(), text):
        assert_same(ek.rank_filter(BGR, function=function, mask=form), expected)


@pytest.mark.parametrize("mode", BORDER_MODES)
@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "int32", "float32"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_borders(mode, dtype, channels):
    image = RGBA[:9, :13, :channels].astype(dtype)
    values = [7, 8, 9, 10][:channels]
    expected = cv2.copyMakeBorder(image, 2, 4, 1, 30, BORDER_MODES[mode], value=values)
    for spelling in (mode, BORDER_MODES[mode]):
        ours = ek.pad(image, borders=(1, 2, 30, 4), border_mode=spelling, border_values=values)
        assert_same(ours, expected.reshape(*expected.shape[:2], channels))


@pytest.mark.parametrize(
    ("dtype", "value"),
    [("float32", -1), ("float32", np.nan), ("float16", 0.3), ("int16", -1), ("uint32", 2**32 - 1)],
)
def test_borders_of_numbers(dtype, value):
    image = GREY.astype(dtype)
    expected = np.pad(image, ((0, 3), (2, 0)), constant_values=np.array(value, dtype))
    assert_same(ek.pad(image, left=2, bottom=3, border_value=value), expected)


@pytest.mark.parametrize("fill", ["#ff8000", (255, 128, 0), "255, 128, 0", np.uint8([255, 128, 0])])
def test_colours_are_red_green_blue(fill):
    assert ek.pad(RGB, left=1, fill=fill)[0, 0].tolist() == [255, 128, 0]
    assert ek.pad(BGR, left=1, fill=fill, order="bgr")[0, 0].tolist() == [0, 128, 255]
    assert ek.pad(RGBA, left=1, fill=fill)[0, 0].tolist() == [255, 128, 0, 255]


@pytest.mark.parametrize("ratio", ["16/9", (16, 9), Fraction(16, 9), 16 / 9])
def test_aspect_ratio(ratio):
    assert ek.pad(GREY[:90, :90], aspect_ratio=ratio).shape == (90, 160)


@pytest.mark.parametrize("method", ["nearest", "linear", "cubic", "lanczos"])
@pytest.mark.parametrize("image", [GREY, RGB, RGBA], ids=["grey", "rgb", "rgba"])
def test_scaling_like_pillow(image, method):
    name = {"linear": "BILINEAR", "cubic": "BICUBIC"}.get(method, method.upper())
    ours = ek.pad(image, width=90, height=200, scale="stretch", scale_method=method)
    assert_same(ours, resized(image, (90, 200), Image.Resampling[name]))


def test_letterbox_and_its_way_back():
    places = []
    ours = ek.pad(
        BGR, width=96, height=96, scale="fit", scale_like="opencv", fill=114, places=places
    )
    small = cv2.resize(BGR, (96, 76))
    assert_same(ours, cv2.copyMakeBorder(small, 10, 10, 0, 0, 0, value=(114,) * 3))
    (place,) = places
    assert place.rect == (0, 10, 96, 76)
    assert np.allclose(place.points_to_source((48, 48)), (101.5, 80.5))
    assert np.allclose(place.boxes_to_source([[0, 0, 48, 96, 0.9]]), [[0, 0, 101.5, 161, 0.9]])
    assert place.boxes_to_source([]).shape == (0, 4)


def test_conversions_and_turns():
    assert_same(ek.pad(BGR, order="bgr", format="RGB"), RGB)
    assert_same(ek.pad(RGB, format="GRAY8"), GREY)
    assert_same(ek.pad(RGB, format="BGRP"), BGR.transpose(2, 0, 1))
    assert_same(ek.pad(GREY, format="rgba"), cv2.cvtColor(GREY, cv2.COLOR_GRAY2RGBA))
    assert_same(ek.pad(GREY + np.uint16(900), input_range=(900, 1155)), GREY)
    places = []
    assert_same(ek.pad(RGB, video_direction="90r", places=places), np.rot90(RGB, -1))
    assert np.allclose(places[0].boxes_to_source([0, 0, 10, 20]), [0, 151, 20, 161])


def test_crops():
    boxes, places = [(10, 20, 90, 70), (150.4, 99.6, 260, 140), (5, 5, 5, 9), (300, 0, 310, 9)], []
    ours = ek.crops(RGB, boxes, width=32, height=24, scale="stretch", fill=7, places=places)
    empty = np.full((24, 32, 3), 7, np.uint8)
    parts = [resized(RGB[20:70, 10:90], (32, 24)), resized(RGB[100:140, 150:], (32, 24))]
    assert_same(ours, np.stack([*parts, empty, empty]))
    assert np.allclose(places[1].boxes_to_source([0, 0, 32, 24]), [150, 100, 203, 140])
    assert np.isnan(places[2].boxes_to_source([0, 0, 32, 24])).all()

    planar = ek.crops(RGB, boxes, width=32, height=24, scale="stretch", fill=7, format="RGBP")
    assert_same(planar, ours.transpose(0, 3, 1, 2))
    assert_same(ek.to_tensor(ours), np.concatenate([normalised(crop) for crop in ours]))


def test_no_boxes_give_an_empty_batch():
    for boxes in ([], np.empty((0, 6))):
        batch = ek.crops(GREY, boxes, width=8, height=6)
        assert batch.shape == (0, 6, 8, 1)
        assert ek.to_tensor(batch).shape == (0, 1, 6, 8)


def test_oriented_crops():
    ours = ek.crops(RGB, [(60, 50, 120, 90)], angles=[math.pi / 2], width=60, height=40)
    assert_same(ours[0], np.rot90(RGB[40:100, 70:110]))


def test_tiles():
    places = []
    tiles = ek.crops(RGB, regions="tiles", width=100, height=100, overlap=0.2, places=places)
    corners = [place.points_to_source((0, 0)).astype(int).tolist() for place in places]
    assert corners == [[x, y] for y in (0, 61) for x in (0, 80, 103)]
    assert_same(tiles, np.stack([RGB[y : y + 100, x : x + 100] for x, y in corners]))


def test_tensors():
    expected = normalised(RGB, MEAN, STD)
    assert_same(ek.to_tensor(RGB, mean=MEAN, std=np.array(STD)), expected)
    assert_same(ek.to_tensor(BGR, order="bgr", mean=MEAN, std=STD), expected)
    assert_same(ek.to_tensor(RGB, mean=MEAN, std=STD, type="float16"), expected.astype(np.float16))
    assert_same(ek.to_tensor(RGB, type="uint8", layout="nhwc", channels="bgr"), BGR[None])
    assert_same(ek.to_tensor(RGB, type="int8", layout="nhwc"), (RGB ^ 128).view(np.int8)[None])
    assert_same(ek.to_tensor(DEEP), DEEP[None, None] / np.float32(65535))


def test_a_classifiers_tensor():
    """As torchvision's Resize(64) and CenterCrop(56)."""
    ours = ek.to_tensor(RGB, width=56, height=56, scale="cover", zoom=64 / 56, mean=MEAN, std=STD)
    assert_same(ours, normalised(resized(RGB, (80, 64))[4:60, 12:68], MEAN, STD))


def test_tensors_offer_dlpack():
    tensor = ek.to_tensor(RGB)
    assert np.shares_memory(np.from_dlpack(tensor), tensor)


def test_threads_change_nothing():
    large = np.tile(RGB, (7, 10, 1))
    for function in (ek.canny, ek.rank_filter, ek.to_tensor):
        assert_same(function(large, n_threads=3), function(large))
        assert_same(function(large, n_threads=0), function(large))


def test_cuda_never_falls_back():
    with pytest.raises(RuntimeError, match="CUDA"):
        ek.canny(GREY, backend="cuda", cuda_device_id=99)


@pytest.mark.parametrize(
    ("function", "image", "keywords", "kind", "words"),
    [
        (ek.canny, None, {}, TypeError, "image is None"),
        (ek.canny, GREY / 255, {}, TypeError, "dtype float64; it must be uint8 or uint16"),
        (ek.canny, GREY > 9, {}, TypeError, "dtype bool"),
        (ek.canny, GREY.astype("datetime64[s]"), {}, TypeError, "dtype datetime64"),
        (ek.canny, "photo.png", {}, TypeError, "dtype <U9"),
        (ek.canny, GREY[0], {}, ValueError, r"shape \(203,\)"),
        (ek.canny, GREY[:0], {}, ValueError, "1 to 32768 rows"),
        (ek.canny, RGB[None], {}, ValueError, r"\(H, W\) or \(H, W, C\)"),
        (ek.canny, RGB.transpose(2, 0, 1), {}, ValueError, "1 to 4 channels, on its last axis"),
        (ek.canny, RGB[..., :2], {}, ValueError, "2 channels"),
        (ek.canny, GREY, {"aperture": 4}, ValueError, "aperture is 4; it must be '3', '5' or '7'"),
        (ek.canny, GREY, {"low_threshold": "9"}, TypeError, "low_threshold is '9'"),
        (ek.canny, GREY, {"low_threshold": np.nan}, ValueError, "low_threshold is nan"),
        (ek.canny, GREY, {"auto_range": "false"}, TypeError, "True or False"),
        (ek.canny, GREY, {"region": (1, 2, 3)}, ValueError, "must be 4 integers"),
        (ek.canny, GREY, {"input_range": (9, 9)}, ValueError, "low must be less"),
        (ek.canny, GREY, {"threshold1": 9}, TypeError, "threshold1"),
        (ek.rank_filter, GREY, {"radius": 1.5}, TypeError, "radius is 1.5; it must be an integer"),
        (ek.rank_filter, GREY, {"radius": 2**70}, ValueError, "it must be 0 to 31"),
        (ek.rank_filter, GREY, {"mask": "01/1"}, ValueError, "it is ragged"),
        (ek.rank_filter, GREY, {"mask": np.ones((2, 3))}, ValueError, "odd"),
        (ek.rank_filter, GREY, {"mask": np.ones((65, 3))}, ValueError, "1 to 63 cells"),
        (ek.pad, GREY, {"width": 64}, ValueError, "do not fit into width=64.*set scale=down"),
        (ek.pad, GREY, {"left": 32768}, ValueError, "the limit is 32768"),
        (ek.pad, GREY, {"fill": "ff8000"}, ValueError, "write #ff8000 if it is hexadecimal"),
        (ek.pad, GREY, {"aspect_ratio": "wide"}, ValueError, "aspect_ratio is 'wide'"),
        (ek.pad, RGB, {"border_values": (1, 2)}, ValueError, "each of the 3 channels"),
        (ek.pad, np.float32(GREY), {"fill": 114}, ValueError, "set border_value"),
        (ek.pad, np.float32(GREY), {"scale": "fit", "width": 9}, TypeError, "only get a border"),
        (ek.crops, RGB, {}, ValueError, "either boxes or regions='tiles'"),
        (ek.crops, RGB, {"boxes": [1, 2, 3, 4]}, ValueError, "a row of left, top"),
        (ek.crops, RGB, {"boxes": 5}, ValueError, "a row of left, top"),
        (ek.crops, RGB, {"boxes": [[1, 2, 3, np.nan]]}, ValueError, "box 0"),
        (ek.crops, RGB, {"boxes": [[1, 2, 3, 4]], "angles": []}, ValueError, "each of the 1 boxes"),
        (ek.to_tensor, RGB, {"mean": 123.675}, ValueError, "set divisor=1"),
        (ek.to_tensor, RGB.astype("u2"), {"divisor": 4095}, ValueError, "8 bits.*input_range"),
        (ek.to_tensor, Image.new("P", (4, 4)), {}, ValueError, "mode P; pass image.convert"),
        (ek.canny, Image.new("CMYK", (4, 4)), {}, ValueError, "mode CMYK"),
        (ek.to_tensor, RGB, {"std": 0}, ValueError, "std has a value of 0"),
        (ek.to_tensor, GREY, {"mean": MEAN}, ValueError, "mean has 3 values, but grey takes 1"),
        (ek.to_tensor, DEEP, {"type": "uint8"}, ValueError, "input_range, auto_range or quant_sc"),
    ],
)
def test_faults_are_named(function, image, keywords, kind, words):
    with pytest.raises(kind, match=words):
        function(image, **keywords)


@pytest.mark.parametrize(
    ("function", "name", "constant"),
    [
        (ek.rank_filter, "function", cv2.MORPH_OPEN),
        (ek.pad, "scale_method", Image.Resampling.BILINEAR),
        (ek.pad, "video_direction", cv2.ROTATE_90_CLOCKWISE),
    ],
)
def test_another_librarys_constant_is_not_mistaken(function, name, constant):
    with pytest.raises(ValueError, match=f"{name} is .*; it must be '"):
        function(GREY, **{name: constant})


def test_numbers_may_be_of_any_type():
    assert_same(ek.canny(GREY, aperture=np.int8(5), blur=0), cv2.Canny(GREY, 50, 150, None, 5))
    assert_same(ek.pad(GREY, video_direction=180), GREY[::-1, ::-1])
    for fill in ((9.0, 9.0, 9.0), np.float32(9), np.array(9)):
        assert ek.pad(RGB, left=1, fill=fill)[0, 0].tolist() == [9, 9, 9]
    for ratio in (np.float32(1.6), [8, 5]):
        assert ek.pad(GREY[:10, :10], aspect_ratio=ratio).shape == (10, 16)


def test_contours_take_no_slice():
    with pytest.raises(TypeError, match="'slice' object"):
        ek.contours(GREY)[:3]
