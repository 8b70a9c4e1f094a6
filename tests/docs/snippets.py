"""Usage: snippets.py. Runs the manual's Python on the samples of real pipelines."""

import hashlib
import math
import re
import sys
import tempfile
from pathlib import Path

import gi
import numpy as np

import tap

gi.require_version("Gst", "1.0")
from gi.repository import Gst

Gst.init(None)
DOCS = Path(__file__).resolve().parents[2] / "docs"


def function_of(page, name):
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    names = {"Gst": Gst, "np": np}
    exec(next(block for block in blocks if f"def {name}(" in block), names)
    return names[name]


def first_sample(description):
    pipeline = Gst.parse_launch(f"{description} ! appsink name=sink")
    pipeline.set_state(Gst.State.PLAYING)
    sample = pipeline.get_by_name("sink").emit("try-pull-sample", 10 * Gst.SECOND)
    pipeline.set_state(Gst.State.NULL)
    assert sample, description
    return sample


def letterboxed(width, height, tail=""):
    source = f"videotestsrc num-buffers=1 ! video/x-raw,width={width},height={height}"
    return first_sample(f"{source} ! padborder width=640 height=640 scale=fit {tail}")


def check_points_go_back():
    to_source = function_of("padborder.md", "to_source")

    def source_of(x, y, sample):
        return tuple(to_source(x, y, sample.get_buffer().get_custom_meta("GstPadBorderMeta")))

    assert source_of(320, 230, letterboxed(1280, 720)) == (640, 180)
    assert source_of(3, 4, letterboxed(640, 640)) == (3, 4)
    assert source_of(320, 320, letterboxed(1280, 720, "format=RGB ! totensor")) == (640, 360)
    assert source_of(150, 5, letterboxed(1280, 720, "video-direction=90r")) == (10, 700)


def check_moved_pictures_can_be_noticed():
    def meta_after(tail):
        return letterboxed(1280, 720, tail).get_buffer().get_custom_meta("GstPadBorderMeta")

    assert meta_after("! videoflip video-direction=180") is None
    assert meta_after("! videoflip video-direction=90r") is None
    cropped = letterboxed(1280, 720, "! videocrop top=100")
    meta = cropped.get_buffer().get_custom_meta("GstPadBorderMeta")
    assert meta is None or meta.get_structure().get_value("frame-height") == 640


def check_slots_outlive_their_batch():
    slots_of, to_source = (function_of("padstack.md", name) for name in ("slots_of", "to_source"))
    source = "videotestsrc ! video/x-raw,format=RGB,width=128,height=32"
    batches = [
        slots_of(first_sample(f"{source} ! {element} width=64 height=64 scale=fit").get_buffer())
        for element in ("padstack attach-frames=true", "cropstack regions=tiles slots=2")
    ]
    assert tuple(to_source(16, 28, batches[0][0])) == (32, 8)
    assert batches[0][0]["sample"].get_buffer().get_size() == 128 * 32 * 3
    assert tuple(to_source(1, 18, batches[1][1])) == (65, 2)


def check_tensors_equal_numpys():
    as_array = function_of("networks.md", "as_array")
    source = (
        "videotestsrc pattern=colors num-buffers=1 ! video/x-raw,format=RGB,width=256,height=64"
    )
    frame = first_sample(source).get_buffer()
    pixels = np.frombuffer(frame.extract_dup(0, frame.get_size()), np.uint8).reshape(1, 64, 256, 3)
    mean, std = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
    expected = ((pixels / np.float32(255) - mean) / std).transpose(0, 3, 1, 2)
    for type in ("float32", "float16"):
        element = f"totensor type={type} mean=<0.485,0.456,0.406> std=<0.229,0.224,0.225>"
        sample = first_sample(f"{source} ! {element}")
        with sample.get_buffer().map(Gst.MapFlags.READ) as mapped:
            tensor = as_array(sample.get_caps(), mapped)
            assert tensor.shape == expected.shape
            assert tensor.tobytes() == expected.astype(type).tobytes()


def check_a_parts_width():
    width_of_dark_part = function_of("cannyedge.md", "width_of_dark_part")
    shadow = [math.erf((x - 87.8) / 1.3) - math.erf((x - 211.05) / 1.3) for x in range(300)]
    noise = np.random.default_rng(0).normal(0, 2, (160, 300))
    with tempfile.NamedTemporaryFile() as file:
        np.rint(235 - 102 * np.array(shadow) + noise).astype(np.uint8).tofile(file.name)
        sample = first_sample(
            f"filesrc location={file.name} ! rawvideoparse format=gray8 width=300 height=160 ! "
            + width_of_dark_part.__doc__.split("`")[1]
        )
    assert abs(width_of_dark_part(sample.get_buffer()) - 123.25) < 0.05


def check_contours_are_read():
    contours_of = function_of("cannyedge.md", "contours_of")
    square = "videotestsrc pattern=white ! video/x-raw,format=GRAY8,width=60,height=40"
    finder = "cannyedge norm=l2 contours=true contour-tolerance=3"
    sample = first_sample(f"{square} ! padborder left=20 top=10 right=9 bottom=9 ! {finder}")
    [(points, closed)] = contours_of(sample.get_buffer())
    expected = [(20, 10), (80, 10), (80, 50), (20, 50)]
    first = points.sum(axis=1).argmin()
    assert closed and np.abs(np.roll(points, -first, axis=0) - expected).max() < 2, points
    assert not list(contours_of(first_sample(f"{square} ! {finder}").get_buffer()))


def check_still_images_equal_opencvs():
    """The digests are of cv2.Canny(cv2.imread(photo), 100, 200), from OpenCV 5.1."""
    chain = re.search(r"photo.jpg ! (.*) ! pngenc", (DOCS / "cannyedge.md").read_text())[1]
    for photo, digest in (("rocket.jpg", "178bdf6d28ce60e7"), ("chelsea.png", "6ef4726299a19ea1")):
        sample = first_sample(f'filesrc location="{DOCS}/../data/photos/{photo}" ! {chain}')
        width, height = map(sample.get_caps().get_structure(0).get_value, ("width", "height"))
        with sample.get_buffer().map(Gst.MapFlags.READ) as mapped:
            edges = np.frombuffer(mapped.data, np.uint8).reshape(height, -1)[:, :width].tobytes()
        assert hashlib.sha256(edges).hexdigest().startswith(digest), photo


def check_white_is_255():
    """The manual's caps filter for RGB."""
    caps = re.search(r"`(format=RGB,colorimetry=\S+)`", (DOCS / "padstack.md").read_text())[1]
    source = "videotestsrc pattern=white ! video/x-raw,format=I420 ! videoconvert"
    batch = first_sample(f"{source} ! padstack ! video/x-raw,{caps}").get_buffer()
    assert min(batch.extract_dup(0, 3)) >= 253  # videoconvert rounds down


if __name__ == "__main__":
    sys.exit(
        tap.run({name: check for name, check in globals().items() if name.startswith("check_")})
    )
