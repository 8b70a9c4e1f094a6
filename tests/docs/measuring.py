"""Usage: measuring.py [--pictures]. Runs document.py and diameter.py on made-up colour videos.

With --pictures, it draws what they find into the manual's pictures instead.
"""

import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import gst_edgekit as ek
import numpy as np
from numpy.typing import NDArray

import tap

ROOT = Path(__file__).resolve().parents[2]
WIDTH, HEIGHT = 640, 400
Y, X = np.mgrid[:HEIGHT, :WIDTH] + 0.5

Picture = NDArray[np.float64]

SHEETS = [
    np.array([(205, 48), (452, 71), (489, 352), (158, 331)]),
    np.array([(120, 130), (400, 35), (520, 260), (230, 372)]),
    np.array([(250, 60), (430, 60), (430, 320), (250, 320)]),
]
PARTS = [(321.3, 198.7, 250.4), (200.5, 220.25, 123.45), (410.9, 150.1, 61.7)]  # x, y and diameter


def photo(name: str) -> Picture:
    path = ROOT / "data/photos" / name
    with ek.Reader(
        path, width=WIDTH, height=HEIGHT, scale="cover", layout="nhwc", divisor=1
    ) as reader:
        return np.array(next(iter(reader)).tensor[0], float)


def painted(picture: Picture, depth: Picture, color: object) -> Picture:
    """`depth` is how far each pixel lies inside the shape. A lens softens its rim."""
    share = (1 + np.tanh(depth * 1.2))[..., None] / 2
    return picture * (1 - share) + np.asarray(color) * share


def depth_in(corners: NDArray[np.int64]) -> Picture:
    sides = zip(corners, np.roll(corners, -1, axis=0) - corners, strict=True)
    depths = [((Y - y) * dx - (X - x) * dy) / np.hypot(dx, dy) for (x, y), (dx, dy) in sides]
    return np.asarray(np.min(depths, axis=0))


def depth_in_circle(x: float, y: float, diameter: float) -> Picture:
    return np.asarray(diameter / 2 - np.hypot(X - x, Y - y))


def desk_with_sheet(desk: Picture, corners: NDArray[np.int64]) -> Picture:
    depth = depth_in(corners)
    (dx, dy), length = corners[1] - corners[0], np.hypot(*(corners[1] - corners[0]))
    along, down = (X * dx + Y * dy) / length, (Y * dx - X * dy) / length
    words = np.minimum(
        3 * np.cos(down / 2.5) - 1.5, 9 * np.cos(along / 6 + np.round(down / 15.7) ** 2) + 7
    )
    page = painted(np.full_like(desk, (235, 232, 220)), np.minimum(words, depth - 25), 60)
    return painted(desk, depth, page) * (1 - 0.3 * X / WIDTH)[..., None]


def belt_with_washer(x: float, y: float, diameter: float) -> Picture:
    belt = np.full((HEIGHT, WIDTH, 3), (40.0, 75.0, 60.0)) + 0.03 * X[..., None]
    ring = np.minimum(depth_in_circle(x, y, diameter), -depth_in_circle(x, y, diameter / 2.5))
    return painted(belt, ring, (215, 185, 110))


def encode(pictures: list[Picture], encoder: str, path: Path) -> None:
    pixels = np.clip(np.rint(pictures), 0, 255).astype(np.uint8)
    pipeline = (
        f"fdsrc ! rawvideoparse format=rgb width={WIDTH} height={HEIGHT} ! videoconvert ! "
        f"video/x-raw,format=I420,colorimetry=1:4:0:0 ! {encoder} ! filesink"
    )
    command = ["gst-launch-1.0", "-q", *pipeline.split(" "), f"location={path}"]
    subprocess.run(command, input=pixels.tobytes(), check=True)


def run_example(name: str, pictures: list[Picture]) -> list[list[float]]:
    """Films the pictures as a webcam would, and gives the numbers that are printed for each."""
    noise = np.random.default_rng(0).normal(0, 3, (len(pictures), HEIGHT, WIDTH, 3))
    with tempfile.TemporaryDirectory() as folder:
        video = Path(folder) / "camera.mkv"
        encode(list(pictures + noise), "jpegenc ! matroskamux", video)
        output = subprocess.check_output(
            [sys.executable, ROOT / "examples" / name, video], text=True
        )
    lines = output.splitlines()
    assert len(lines) == len(pictures), output
    return [[float(number) for number in re.findall(r"[\d.]+", line)[1:]] for line in lines]


def check_document(background: str) -> None:
    desk = 0.7 * photo(background)
    *found, nothing = run_example(
        "document.py", [*(desk_with_sheet(desk, s) for s in SHEETS), desk]
    )
    for numbers, corners in zip(found, SHEETS, strict=True):
        assert len(numbers) == 8 and np.abs(numbers - corners.ravel()).max() <= 3, (
            numbers,
            corners,
        )
    assert not nothing


def check_diameter() -> None:
    pictures = [belt_with_washer(*part) for part in PARTS]
    *found, nothing = run_example(
        "diameter.py", [*pictures, desk_with_sheet(0 * pictures[0], SHEETS[0])]
    )
    for numbers, (x, y, diameter) in zip(found, PARTS, strict=True):
        assert numbers and np.abs(np.subtract(numbers, (diameter, x, y))).max() < 0.1, numbers
    assert not nothing


def draw_pictures() -> None:
    red, images = (255, 30, 30), ROOT / "docs/images"
    small = "videoscale ! video/x-raw,width=400,height=250 ! jpegenc quality=80"

    picture = desk_with_sheet(0.7 * photo("brick.png") * (1.3, 0.9, 0.6), SHEETS[0])
    corners = np.array(run_example("document.py", [picture])[0], int).reshape(4, 2)
    picture = painted(picture, 1.5 - np.abs(depth_in(corners)), red)
    for x, y in corners:
        picture = painted(picture, depth_in_circle(x, y, 16), red)
    encode([picture], small, images / "cannyedge-document.jpg")

    picture = belt_with_washer(*PARTS[0])
    diameter, x, y = run_example("diameter.py", [picture])[0]
    depth = depth_in_circle(x, y, diameter)
    marks = np.maximum(1.5 - np.abs(depth), np.minimum(depth, 1.5 - np.abs(Y - y)))
    label = f"textoverlay text={diameter:.2f}\N{NO-BREAK SPACE}pixels font-desc=Sans,22"
    encode([painted(picture, marks, red)], f"{label} ! {small}", images / "cannyedge-diameter.jpg")


if __name__ == "__main__":
    if sys.argv[1:] == ["--pictures"]:
        draw_pictures()
    else:
        checks = {
            f"document.py on {name}": partial(check_document, name)
            for name in ("brick.png", "chelsea.png")
        }
        sys.exit(tap.run(checks | {"diameter.py": check_diameter}))
