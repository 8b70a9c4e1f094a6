"""Usage: networks.py GST_LAUNCH. Runs the Python examples on videos whose white boxes are known."""

import hashlib
import re
import shlex
import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]
ONNX_PYTHON = ROOT / "build-tools/onnx/bin/python"  # scripts/test makes it

# The size, the box and the number of frames. The scale factors are 1/2 and 1, which lose nothing.
VIDEOS = [
    ((1280, 720), (160, 320, 640, 400), 2),
    ((640, 480), (0, 0, 64, 32), 1),
    ((480, 640), (400, 560, 480, 640), 2),
    ((320, 1280), (32, 96, 160, 1024), 2),
]

SAVE_MODEL = "import sys, onnx.parser; onnx.save(onnx.parser.parse_model(sys.argv[2]), sys.argv[1])"

# It finds the box around what is bright, in one picture at a time.
DETECTOR = """
detector (float[1, 3, 640, 640] images) => (float[1, 1, 6] boxes) {
  bright = Round(images)
  columns = ReduceMax<axes = [1, 2], keepdims = 0>(bright)
  rows = ReduceMax<axes = [1, 3], keepdims = 0>(bright)
  left = ArgMax<axis = 1>(columns)
  top = ArgMax<axis = 1>(rows)
  right = ArgMax<axis = 1, select_last_index = 1>(columns)
  bottom = ArgMax<axis = 1, select_last_index = 1>(rows)
  all = Concat<axis = 1>(left, top, right, bottom, left, left)
  sides = Cast<to = 1>(all)
  keep = Constant<value = float[1, 1, 6] {1, 1, 1, 1, 0, 0}>()
  more = Constant<value = float[1, 1, 6] {0, 0, 1, 1, 0.5, 7}>()
  kept = Mul(sides, keep)
  boxes = Add(kept, more)
}"""

# This one finds what is more blue than red.
BLUE_DETECTOR = DETECTOR.replace("detector (", "blue (").replace(
    "bright = Round(images)",
    """weights = Constant<value = float[1, 3, 1, 1] {-1, 0, 1}>()
  blueness = Conv(images, weights)
  bright = Round(blueness)""",
)

# Its classes are the channels.
CLASSIFIER = """
classifier (float[N, 3, 224, 224] images) => (float[N, 3] scores) {
  scores = ReduceMax<axes = [2, 3], keepdims = 0>(images)
}"""

# Of what each model's image processor makes of PATTERN, in transformers 4.57. The crop of the first
# has 231 columns to share.
HUGGING_FACE = {
    "microsoft/resnet-50": "52b1ddc5de2c1ed6",
    "google/vit-base-patch16-224": "885f4c40ce4628b7",
}
PATTERN = bytes((x * y + 7 * x) % 256 for y in range(90) for x in range(3 * 160))


def lines_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


def write_video(path, size, box, frames):
    left, top, right, bottom = box
    pipeline = (
        f"videotestsrc pattern=white num-buffers={frames}"
        f" ! video/x-raw,format=I420,width={right - left},height={bottom - top}"
        f" ! padborder left={left} top={top} right={size[0] - right} bottom={size[1] - bottom}"
        " ! jpegenc ! avimux ! filesink"
    )
    lines_of(sys.argv[1], *pipeline.split(), f"location={path}")
    return path


def boxes_in(frame):
    shown = [(n, box) for n, (_, box, count) in enumerate(VIDEOS) if frame < count]
    return [(n, " ".join(map(str, box))) for n, box in shown]


def need_package():
    if not find_spec("gst_edgekit"):
        raise tap.Skipped("the build has no Python package")


def check_letterbox(paths):
    need_package()
    lines = lines_of(sys.executable, ROOT / "examples/letterbox.py", paths[0])
    found = "boxes [[160, 320, 640, 400]], crops (1, 3, 112, 112)"
    assert lines == [f"frame {frame}: {found}" for frame in range(2)], lines


def check_batch(paths):
    need_package()
    expected = []
    for frame in range(2):
        expected += ["batch of shape (4, 3, 640, 640)"]
        expected += [f"  source {n} at {frame / 30:.3f} s: {box}" for n, box in boxes_in(frame)]
    lines = lines_of(sys.executable, ROOT / "examples/batch.py", *paths)
    assert lines == expected, lines


def save_model(graph, folder):
    if not ONNX_PYTHON.exists():
        raise tap.Skipped("no onnxruntime")
    model = folder / f"{graph.split()[0]}.onnx"
    lines_of(
        ONNX_PYTHON, "-c", SAVE_MODEL, model, f'<ir_version: 8, opset_import: ["": 13]>{graph}'
    )
    return model


def infer(graph, paths):
    need_package()
    model = save_model(graph, paths[0].parent)
    return lines_of(ONNX_PYTHON, ROOT / "examples/infer.py", model, *paths)


def check_detector(paths):
    lines = infer(DETECTOR, paths)
    assert lines == [
        f"{paths[n]}, frame {frame}: class 7, 0.50, {box}"
        for frame in range(2)
        for n, box in boxes_in(frame)
    ], lines


def check_classifier(paths):
    """Blue is (234 / 255 - 0.406) / 0.225. It sees 224 from (116, 16) of 455x256."""
    lines = infer(CLASSIFIER, paths[:2])
    assert lines[0] == f"{paths[0]}, frame 0: class 2, 2.27, 326 45 956 675", lines


def check_two_stages(paths):
    """A blue plate on a white car, which grows to a crop of the second model's size."""
    picture = paths[0].with_name("car.png")
    pipeline = (
        "videotestsrc pattern=blue num-buffers=1 ! video/x-raw,format=RGB,width=90,height=30"
        " ! padborder left=101 top=200 right=449 bottom=70 fill=white"
        " ! padborder left=300 top=100 right=340 bottom=320 ! pngenc ! filesink"
    )
    lines_of(sys.argv[1], *pipeline.split(), f"location={picture}")
    models = [save_model(graph, picture.parent) for graph in (DETECTOR, BLUE_DETECTOR)]
    lines = lines_of(ONNX_PYTHON, ROOT / "tests/docs/stages.py", *models, picture)
    assert lines == ["1280x720", "car in the frame 300 100 940 400", "plate in car 401 300 491 330"]


def check_tiles(paths):
    """No tile sees all of the box. The overlay draws its outline in green."""
    video, frames = paths[0].with_name("boxes.mp4"), paths[0].with_name("boxes.rgb")
    source = write_video(video.with_name("wide.avi"), (1600, 640), (400, 320, 1200, 400), 2)
    lines = lines_of(
        ONNX_PYTHON, ROOT / "examples/tiles.py", save_model(DETECTOR, video.parent), source, video
    )
    assert lines == [f"frame {frame}: class 7, 400 320 1200 400" for frame in range(2)], lines
    pipeline = "! qtdemux ! avdec_h264 ! padborder format=RGB ! filesink"
    lines_of(sys.argv[1], "filesrc", f"location={video}", *pipeline.split(), f"location={frames}")
    pixels = frames.read_bytes()
    assert len(pixels) == 2 * 640 * 1600 * 3
    for frame in range(2):
        red, green, _ = pixels[((frame * 640 + 400) * 1600 + 800) * 3 :][:3]
        assert green > red + 100, (red, green)


def check_hugging_face(paths):
    page = (ROOT / "docs/networks.md").read_text().replace("\\\n", "")
    picture, tensor = paths[0].with_name("pattern.rgb"), paths[0].with_name("tensor.raw")
    picture.write_bytes(PATTERN)
    for model, digest in HUGGING_FACE.items():
        element = re.search(rf"# {model}\n.* ! (totensor .*) ! fakesink", page)[1]
        pipeline = (
            f"filesrc location={picture} ! rawvideoparse format=rgb width=160 height=90"
            f" ! {element} ! filesink location={tensor}"
        )
        lines_of(sys.argv[1], *shlex.split(pipeline))
        assert hashlib.sha256(tensor.read_bytes()).hexdigest().startswith(digest), model


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        videos = [write_video(Path(folder) / f"video {n}.avi", *v) for n, v in enumerate(VIDEOS)]
        checks = (
            check_letterbox,
            check_batch,
            check_detector,
            check_classifier,
            check_two_stages,
            check_tiles,
            check_hugging_face,
        )
        sys.exit(tap.run({check.__name__: partial(check, videos) for check in checks}))
