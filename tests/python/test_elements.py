"""The package against the plugin, so that their keywords and results cannot drift apart."""

import inspect
import math
import random
import re
import typing
from contextlib import suppress

import gi
import gst_edgekit as ek
import numpy as np
import pytest

from pictures import DEEP, GREY, RGB, RGBA, assert_same

gi.require_versions({"Gst": "1.0", "GstVideo": "1.0"})
from gi.repository import GObject, Gst, GstVideo

Gst.init(None)
Gst.Plugin.load_file(str(ek.plugin_folder() / "libgstedgekit.so"))

# Properties that mean something only in a pipeline, and the package's own keywords.
OF_PIPELINES = {"active_backend", "attach_frames", "no_copy", "post_messages", "tensor_name"}
OF_ARRAYS = {"image", "order", "out"}
OF_STREAMS = OF_PIPELINES | {"smoothing"}
OF_CANNY = OF_STREAMS | {"edge_points", "contours"}
DRAWING = {"output", "edge_color", "edge_opacity", "edge_width"}
CANVAS = {"left", "top", "right", "bottom", "borders", "aspect_ratio", "trim", "backdrop"}

# Each function's elements, the properties that it lacks, and the keywords that it adds.
PEERS = {
    ek.canny: (["cannyedge"], OF_CANNY | {"contour_tolerance"}, OF_ARRAYS),
    ek.contours: (["cannyedge"], OF_CANNY | DRAWING, OF_ARRAYS),
    ek.rank_filter: (["nonlinearfilter"], OF_STREAMS, OF_ARRAYS),
    ek.pad: (["padborder"], OF_STREAMS, OF_ARRAYS | {"places"}),
    ek.crops: (
        ["cropstack"],
        OF_STREAMS | {"label", "min_size", "min_confidence", "slots"},
        OF_ARRAYS | {"places", "boxes", "angles"},
    ),
    ek.to_tensor: (["totensor"], OF_STREAMS, OF_ARRAYS | {"places"}),
    ek.Reader: (
        ["totensor", "padstack"],
        OF_PIPELINES | CANVAS | {"format", "timeout"},
        {"sources", "max_wait", "reconnect_after"},
    ),
}
FUNCTIONS = [function for function in PEERS if function is not ek.Reader]
FORMATS = {"GRAY8": GREY, "GRAY16_LE": DEEP, "RGB": RGB, "RGBA": RGBA}


def name_of(function):
    return function.__name__


def properties_of(function):
    """Each keyword's element and GParamSpec, without those of GStreamer's base classes."""
    elements, lacked, _ = PEERS[function]
    return {
        spec.name.replace("-", "_"): (element, spec)
        for element in map(Gst.ElementFactory.make, elements)
        for spec in element.list_properties()
        if spec.owner_type == element.__gtype__ and spec.name.replace("-", "_") not in lacked
    }


def spelt(value):
    """As in a pipeline."""
    if isinstance(value, tuple):
        return f"<{','.join(map(str, value))}>"
    return str(value).lower() if isinstance(value, bool) else str(value)


def default_of(element, spec):
    """As the package spells it, where None stands for a property that is unset."""
    if spec.value_type == Gst.ValueArray.__gtype__:
        array = Gst.util_get_object_array(element, spec.name)[1]
        return tuple(array.get_nth(n) for n in range(array.n_values)) or None
    if spec.value_type.name == "GstToTensorNumbers":
        text = element.get_property(spec.name)
        return float(text.strip("<>")) if text else None
    value = element.get_property(spec.name)
    if spec.value_type.is_a(GObject.GEnum):
        return int(value.value_nick) if value.value_nick.isdigit() else value.value_nick
    if isinstance(value, Gst.Fraction):
        return (value.num, value.denom) if value.num else None
    return None if value == "" or (value == -1 and spec.name.endswith("-value")) else value


def nicks_of(spec):
    return {value.value_nick for value in spec.enum_class.__enum_values__.values()} - {"custom"}


def call(function, /, **keywords):
    """A size is checked before `out`, which then saves making a huge result."""
    boxes = [[(0, 0, 9, 9)]] if function is ek.crops and "regions" not in keywords else []
    out = np.empty(0) if keywords.keys() & {"width", "height", "multiple"} else None
    return function(GREY[:12, :12], *boxes, **keywords, out=out)


@pytest.mark.parametrize("function", PEERS, ids=name_of)
def test_keywords_and_defaults(function):
    properties = properties_of(function)
    parameters = inspect.signature(function).parameters
    assert parameters.keys() == properties.keys() | PEERS[function][2]
    for name, (element, spec) in properties.items():
        assert parameters[name].default == default_of(element, spec), name


@pytest.mark.parametrize("function", PEERS, ids=name_of)
def test_annotations_list_the_values(function):
    parameters = inspect.signature(function).parameters
    for name, (_, spec) in properties_of(function).items():
        if spec.value_type.is_a(GObject.GEnum):
            listed = set(map(str, typing.get_args(parameters[name].annotation)))
            assert listed - {"0", "erode", "dilate", "min", "max"} == nicks_of(spec) - {
                *("erode", "dilate", "min", "max")
            }, name


@pytest.mark.parametrize("function", FUNCTIONS, ids=name_of)
def test_values_and_limits(function):
    for name, (_, spec) in properties_of(function).items():
        if spec.value_type.is_a(GObject.GEnum):
            with pytest.raises(ValueError, match=f"{name} is 'other'") as refusal:
                call(function, **{name: "other"})
            assert set(re.findall(r"'(\S+?)'", str(refusal.value))[1:]) >= nicks_of(spec)
        elif hasattr(spec, "maximum"):
            step = 1 if isinstance(spec.maximum, int) else max(spec.maximum, 1) / 1000
            for value in (spec.minimum - step, spec.maximum + step):
                with pytest.raises(ValueError, match=name):
                    call(function, **{name: value})
            for value in (spec.minimum, spec.maximum):
                try:
                    with suppress(TypeError):  # of `out`
                        call(function, **{name: value})
                except ValueError as refusal:  # for another reason than its range
                    assert not re.match(f"{name} (is|takes)", str(refusal))


def through(element, image, keywords, boxes=(), angles=()):
    """The element's first sample, or None if it refuses the settings."""
    format = next(name for name, like in FORMATS.items() if like is image)
    height, width = image.shape[:2]
    settings = " ".join(f'{k.replace("_", "-")}="{spelt(v)}"' for k, v in keywords.items())
    pipeline = Gst.parse_launch(
        f"appsrc name=in format=time caps=video/x-raw,format={format},width={width},height={height}"
        f" ! {element} {settings} ! appsink name=out sync=false"
    )
    rows = image.reshape(height, -1).view(np.uint8)
    buffer = Gst.Buffer.new_wrapped(np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4))).tobytes())
    for (left, top, right, bottom), angle in zip(boxes, angles, strict=True):
        region = GstVideo.buffer_add_video_region_of_interest_meta(
            buffer, "box", left, top, right - left, bottom - top
        )
        region.add_param(Gst.Structure.new_from_string(f"rotation, angle=(double){angle}"))
    pipeline.set_state(Gst.State.PLAYING)
    pipeline.get_by_name("in").emit("push-buffer", buffer)
    sample = None
    while not sample and not pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
        sample = pipeline.get_by_name("out").emit("try-pull-sample", Gst.SECOND // 100)
    pipeline.set_state(Gst.State.NULL)
    return sample


def assert_like_element(function, image, keywords, boxes=(), angles=(), **more):
    """Returns whether both have taken the settings."""
    sample = through(PEERS[function][0][0], image, keywords | more, boxes, angles)
    own = {"boxes": boxes, "angles": angles} if boxes else {}
    places = own.setdefault("places", []) if "places" in PEERS[function][2] else None
    if not sample:
        with pytest.raises(ValueError):
            function(image, **keywords, **own)
        return False

    ours, buffer = function(image, **keywords, **own), sample.get_buffer()
    data = np.frombuffer(buffer.extract_dup(0, buffer.get_size()), np.uint8)
    if function is not ek.to_tensor:
        n_rows = sample.get_caps().get_structure(0)["height"]
        data = data.reshape(n_rows, -1)[:, : ours.nbytes // n_rows].copy()
    assert data.nbytes == ours.nbytes, keywords
    assert np.array_equal(data.view(ours.dtype).reshape(ours.shape), ours), keywords

    meta = buffer.get_custom_meta("GstPadStackMeta") or buffer.get_custom_meta("GstPadBorderMeta")
    if meta:
        fields = meta.get_structure()
        for place, slot in zip(places, fields.get_value("slots") or [fields], strict=True):
            assert place.rect == tuple(slot[side] for side in ("x", "y", "width", "height"))
            assert not slot["width"] or np.allclose(np.ravel(place.matrix), list(slot["matrix"]))
    return True


COLOURS = {
    "border_mode": ["constant", "replicate", "reflect", "wrap", "reflect101"],
    "fill": ["navy", "#ff8000", 114],
    "border_value": [9, 300],
    "border_values": [(1, 2, 3), (400, 5, 6, 7)],
}
PLACING = COLOURS | {
    "width": [64, 97, 300],
    "height": [48, 75, 256],
    "scale": ["none", "down", "fit", "stretch", "cover"],
    "scale_method": ["nearest", "cubic", "lanczos"],
    "scale_like": ["opencv"],
    "zoom": [0.8, 1.3],
    "halign": [0, 0.3],
    "valign": [1, 0.7],
    "multiple": [7, 32],
    "video_direction": ["90r", "180", "90l", "horiz", "vert", "ul-lr", "ur-ll"],
}
PADDING = PLACING | {
    "left": [3],
    "bottom": [10],
    "aspect_ratio": ["16/9", "1/2"],
    "trim": [True],
    "backdrop": [True],
}
RANGES = {"input_range": [(20, 200), (3000, 50000)], "auto_range": [True]}
CONVERTED = {"format": ["RGB", "BGR", "RGBx", "BGRA", "GRAY8"]}
SETTINGS = {
    ek.canny: RANGES
    | {
        "low_threshold": [20],
        "threshold_mode": ["auto"],
        "sensitivity": [2],
        "aperture": [5],
        "norm": ["l2"],
        "blur": [3, 7],
        "sigma": [1.5],
        "precision": ["full"],
        "min_length": [20],
        "region": [(10, 20, 300, 50)],
        "border_mode": COLOURS["border_mode"],
        "border_value": [300],
        "output": ["overlay", "mask", "candidates", "magnitude", "direction"],
        "edge_color": [0x8000FF40],
        "edge_opacity": [0.5],
        "edge_width": [2],
    },
    ek.rank_filter: COLOURS
    | {
        "function": ["median", "min", "max", "open", "close", "gradient", "tophat", "blackhat"],
        "percentile": [20],
        "radius": [0, 3],
        "pattern": ["cross", "disk"],
        "mask": ["110/010/001"],
        "components": ["all", "color", "luma", "alpha"],
        "threshold": [5],
        "invalid_value": [120],
    },
    ek.pad: PADDING | CONVERTED | RANGES,
    ek.to_tensor: PADDING
    | RANGES
    | {
        "type": ["float16", "uint8", "int8"],
        "layout": ["nhwc"],
        "channels": ["bgr"],
        "divisor": [128],
        "mean": [0.5, (0.1, 0.2, 0.3)],
        "std": [0.25],
        "pad_value": [-1],
        "quant_scale": [0.01],
        "zero_point": [-3, 100],
    },
}


def random_cases(choices, count):
    generator = random.Random(1)
    for _ in range(count):
        keywords = {k: generator.choice(v) for k, v in choices.items() if generator.random() < 0.35}
        if "format" in choices and keywords.keys() & RANGES:  # the elements need it for a range
            keywords.setdefault("format", "RGB")
        yield generator.choice(list(FORMATS.values())), keywords


@pytest.mark.parametrize("function", SETTINGS, ids=name_of)
def test_results(function):
    taken = [assert_like_element(function, *case) for case in random_cases(SETTINGS[function], 100)]
    assert sum(taken) > 40


def test_crops_of_boxes():
    boxes = [(10, 20, 90, 70), (150, 100, 260, 140), (5, 5, 5, 9), (60, 50, 121, 90), (0, 0, 9, 80)]
    angles = [0, 0, 0, math.pi / 5, 0]
    choices = PLACING | CONVERTED | RANGES | {"margin": [0.1, 1], "grow": [True]}
    cases = random_cases(choices, 100)
    assert sum(assert_like_element(ek.crops, *case, boxes, angles, slots=5) for case in cases) > 40


def test_crops_of_tiles():
    tiling = {"tile_width": [50], "tile_height": [70], "overlap": [0.3], "full_frame": [True]}
    cases = random_cases(PLACING | tiling, 100)
    taken = [assert_like_element(ek.crops, i, k | {"regions": "tiles"}) for i, k in cases]
    assert sum(taken) > 40


def test_a_reader_uses_the_plugin_that_the_program_has_loaded():
    with ek.Reader(ek.Launch("videotestsrc pattern=white num-buffers=1")) as reader:
        assert_same(next(reader).tensor, np.ones((1, 3, 240, 320), np.float32))
