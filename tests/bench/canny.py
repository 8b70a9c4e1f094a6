"""The rows of cannyedge."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import cv2
import kornia_rs
import numpy as np

from frames import FULL_HD, SIZES, Frame, Size, noise, photos, weak_spiral
from measure import Pair, Pairs, Row, timed, without_ipp
from rig import BenchError, Element

# They grow with the aperture's gain, so that each finds about as many edges.
THRESHOLDS = {3: (50, 150), 5: (600, 1800), 7: (8000, 24000)}
TARGETS = {(3, 1): 8, (3, 2): 5.5, (5, 1): 5.5, (5, 2): 4, (7, 1): 4, (7, 2): 4}
TO_GREY = {"RGB": cv2.COLOR_RGB2GRAY, "YUY2": cv2.COLOR_YUV2GRAY_YUY2}


@dataclass(frozen=True)
class Canny:
    aperture: int = 3
    norm: int = 1
    blur: int = 0
    color: bool = False
    threads: int = 1
    thresholds: tuple[float, float] | None = None

    @property
    def levels(self) -> tuple[float, float]:
        return self.thresholds or THRESHOLDS[self.aperture]

    def opencv(self, frame: Frame) -> Callable[[], np.ndarray]:
        """The calls that do the same, each into an output that it reuses."""
        luma = frame.components[0]
        grey, smooth, edges = (np.empty_like(luma) for _ in range(3))
        bgr = np.ascontiguousarray(frame.data[..., ::-1]) if self.color else None

        def work() -> np.ndarray:
            image = luma if bgr is None else bgr
            if frame.format in TO_GREY and bgr is None:
                image = cv2.cvtColor(frame.data, TO_GREY[frame.format], grey)
            if self.blur:
                image = cv2.GaussianBlur(image, (self.blur, self.blur), 0, smooth)
            return cv2.Canny(image, *self.levels, edges, self.aperture, self.norm == 2)

        return work

    def element(self, frame: Frame) -> Element:
        description = (
            f"cannyedge aperture={self.aperture} norm=l{self.norm} blur={self.blur or 'none'} "
            f"low-threshold={self.levels[0]} high-threshold={self.levels[1]} "
            f"source={'color' if self.color else 'luma'} n-threads={self.threads}"
        )
        return Element(description, [frame]).giving(without_ipp(self.opencv(frame)))

    def pair(self, frame: Frame) -> Pair:
        return self.element(frame), timed(self.opencv(frame))

    def pairs(self, format: str = "GRAY8", size: Size = FULL_HD) -> Pairs:
        return map(self.pair, photos(format, size))


def overlay_pair(frame: Frame) -> Pair:
    """Both sides paint in place, on a frame that has just been delivered."""
    find_edges = Canny().opencv(frame)
    red, canvas = np.full_like(frame.data, (255, 0, 0)), frame.data.copy()

    def paint() -> np.ndarray:
        return cv2.copyTo(red, find_edges(), canvas)

    ours = Element("cannyedge output=overlay", [frame], drawn=True).giving(without_ipp(paint))
    return ours, timed(paint, prepare=partial(np.copyto, canvas, frame.data))


def automatic_pair(frame: Frame) -> Pair:
    """OpenCV has no such mode, so it is given our thresholds for free."""
    levels = []
    for field in ("low-threshold", "high-threshold"):
        reporter = Element("cannyedge threshold-mode=auto post-messages=true", [frame])
        reporter()
        levels.append(reporter.message_field(field))
    theirs = Canny(thresholds=(levels[0], levels[1])).opencv(frame)
    ours = Element("cannyedge threshold-mode=auto", [frame]).giving(without_ipp(theirs))
    return ours, timed(theirs)


def nv12_pairs() -> Pairs:
    for nv12, grey in zip(photos("NV12"), photos("GRAY8"), strict=True):
        yield Canny().element(nv12), Canny().element(grey)


def edgedetect_pairs() -> Pairs:
    for frame in photos("NV12"):
        yield Canny().element(frame), Element("videoconvert ! edgedetect", [frame])


def kornia_pair(frame: Frame) -> Pair:
    """It takes no output to reuse."""
    work = partial(kornia_rs.imgproc.canny, frame.data[..., np.newaxis], *Canny().levels)
    return Canny().element(frame).giving(np.asarray(work())[..., 0]), timed(work)


def worst_pairs(picture: Callable[[], np.ndarray]) -> Pairs:
    frame = Frame("GRAY8", [picture()])
    if np.count_nonzero(Canny().opencv(frame)()) < frame.data.size / 4:
        raise BenchError("this input has too few edges to be a worst case")
    worst = Canny().element(frame)
    for photo in photos("GRAY8"):
        yield worst, Canny().element(photo)


def scaling_pairs() -> Pairs:
    for frame in photos("GRAY8", SIZES["4K"]):
        yield Canny(threads=2).element(frame), Canny().element(frame)


def thermal_pair(photo: Frame, automatic: bool) -> Pair:
    """The photo as 14-bit samples. OpenCV finds its range with no regard for hot pixels."""
    frame = Frame("GRAY16_LE", [photo.data.astype("<u2") * 4 + 7000 + noise() // 64])
    setting = "auto-range=true" if automatic else "input-range=<7000,8023>"
    limits = []
    for field in ("range-low", "range-high"):
        reporter = Element(f"cannyedge {setting} post-messages=true", [frame])
        reporter()
        limits.append(int(reporter.message_field(field)))
    low, high = limits
    levels = (frame.data.clip(low, high).astype(int) - low) * 255 + (high - low) // 2
    expected = without_ipp(lambda: cv2.Canny((levels // (high - low)).astype(np.uint8), 50, 150))
    shifted, grey, edges = np.empty_like(frame.data), *(np.empty_like(photo.data) for _ in range(2))

    def work() -> np.ndarray:
        if automatic:
            cv2.normalize(frame.data, grey, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
        else:
            cv2.subtract(frame.data, (low,), shifted)
            cv2.convertScaleAbs(shifted, grey, 255 / (high - low))
        return cv2.Canny(grey, 50, 150, edges)

    return Element(f"cannyedge {setting}", [frame]).giving(expected), timed(work)


def wide_pair(frame: Frame) -> Pair:
    find_edges, box, wide = Canny().opencv(frame), np.ones((5, 5), np.uint8), frame.data.copy()

    def work() -> np.ndarray:
        return cv2.dilate(find_edges(), box, wide)

    return Element("cannyedge edge-width=5", [frame]).giving(without_ipp(work)), timed(work)


def min_length_pair(frame: Frame) -> Pair:
    """OpenCV is timed for measuring the groups alone, and not for removing the short ones."""
    least, find_edges, labels = 20, Canny().opencv(frame), np.empty(frame.data.shape, np.int32)

    def measure_groups() -> np.ndarray:
        return cv2.connectedComponentsWithStats(find_edges(), labels)[2][:, cv2.CC_STAT_AREA]

    kept = without_ipp(measure_groups) >= least
    expected = (kept[labels] & (labels > 0)).astype(np.uint8) * 255
    return Element(f"cannyedge min-length={least}", [frame]).giving(expected), timed(measure_groups)


def contours_pair(frame: Frame) -> Pair:
    find_edges = Canny().opencv(frame)
    ours = Element("cannyedge contours=true", [frame]).giving(without_ipp(find_edges))
    return ours, timed(lambda: cv2.findContours(find_edges(), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE))


def share_within_a_pixel(edges: np.ndarray, of: np.ndarray) -> float:
    near = cv2.dilate(of, np.ones((3, 3), np.uint8))
    return float(np.count_nonzero(edges & near) / np.count_nonzero(edges))


def sigma_pair(frame: Frame) -> Pair:
    """OpenCV is timed in 8 bits, its quickest. Our edges are checked against its floats."""
    sigma, low, high, gain = 3, 15, 45, 100
    ours = Element(f"cannyedge sigma={sigma} low-threshold={low} high-threshold={high}", [frame])
    levels = cv2.GaussianBlur(frame.data.astype(np.float32), (0, 0), sigma)
    gx, gy = (
        cv2.Sobel(levels, cv2.CV_32F, dx, 1 - dx, scale=gain, borderType=cv2.BORDER_REPLICATE)
        .round()
        .astype(np.int16)
        for dx in (1, 0)
    )
    found, right = ours.output(frame.data), cv2.Canny(gx, gy, low * gain, high * gain)
    if min(share_within_a_pixel(found, right), share_within_a_pixel(right, found)) < 0.99:
        raise BenchError(f"wrong edges from {ours.description}")
    smooth, edges = np.empty_like(frame.data), np.empty_like(frame.data)

    def work() -> np.ndarray:
        return cv2.Canny(cv2.GaussianBlur(frame.data, (0, 0), sigma, smooth), low, high, edges)

    return ours, timed(work)


def precision_pair(photo: Frame) -> Pair:
    """With 12 bits, so that OpenCV's gradients fit the 16 that its Canny takes."""
    gain = 16
    frame = Frame("GRAY16_LE", [np.minimum(photo.data >> 4, 255 * gain)])
    samples, edges = frame.data.view(np.int16), np.empty(frame.data.shape, np.uint8)
    gx, gy = np.empty_like(samples), np.empty_like(samples)

    def work() -> np.ndarray:
        cv2.Sobel(samples, cv2.CV_16S, 1, 0, gx, borderType=cv2.BORDER_REPLICATE)
        cv2.Sobel(samples, cv2.CV_16S, 0, 1, gy, borderType=cv2.BORDER_REPLICATE)
        return cv2.Canny(gx, gy, 50 * gain, 150 * gain, edges)

    ours = Element(f"cannyedge precision=full input-range=<0,{255 * gain}>", [frame])
    return ours.giving(without_ipp(work)), timed(work)


def cost_pairs(setting: str) -> Pairs:
    for frame in photos("GRAY8"):
        yield Element(f"cannyedge {setting}", [frame]), Canny().element(frame)


def inspection_rows() -> Iterator[Row]:
    for name, peer, automatic in (
        ("input-range", "subtract, convertScaleAbs, Canny", False),
        ("auto-range", "normalize, Canny", True),
    ):
        pairs = partial(map, partial(thermal_pair, automatic=automatic), photos("GRAY8"))
        yield Row(f"GRAY16, {name}", peer, pairs, 5)
    yield Row("edge-width=5", "Canny, dilate", lambda: map(wide_pair, photos("GRAY8")), 6)
    for name, peer, pair, format, speed_up in (
        ("min-length=20", "Canny, connectedComponentsWithStats", min_length_pair, "GRAY8", 6),
        ("contours=true", "Canny, findContours", contours_pair, "GRAY8", 3),
        ("sigma=3", "GaussianBlur, Canny", sigma_pair, "GRAY8", 2),
        ("GRAY16, precision=full", "two Sobels, Canny", precision_pair, "GRAY16_LE", 4),
    ):
        yield Row(name, peer, partial(map, pair, photos(format)), speed_up)
    for setting, target in (
        ("post-messages=true", 1.15),
        ("edge-points=true", 2),
        ("region=<480,270,960,540>", 0.5),
    ):
        yield Row(setting, "ours, without", partial(cost_pairs, setting), target, cost=True)


def aperture_rows(threads: int = 1) -> Iterator[Row]:
    for (aperture, norm), target in TARGETS.items():
        canny = Canny(aperture, norm, threads=threads)
        name = f"Canny, aperture {aperture}, L{norm}, {canny.levels[0]}/{canny.levels[1]}"
        row = Row(name, "cv2.Canny", canny.pairs, target, charted=True)
        yield row if threads == 1 else replace(row, target=1, threads=threads, charted=False)
    if threads == 1:
        yield Row("Canny, default settings", "kornia-rs", lambda: map(kornia_pair, photos("GRAY8")))


def camera_rows() -> Iterator[Row]:
    yield Row("NV12 in", "ours, GRAY8 in", nv12_pairs, 1.03, cost=True)
    yield Row("NV12 in", "videoconvert ! edgedetect", edgedetect_pairs, 15)
    for format in TO_GREY:
        pairs = partial(Canny().pairs, format)
        yield Row(f"Canny from {format}", "cvtColor, Canny", pairs, 5, charted=True)
    yield Row("Canny, blur=5", "GaussianBlur, Canny", Canny(blur=5).pairs, 5, charted=True)
    yield Row("source=color, RGB", "Canny on BGR", partial(Canny(color=True).pairs, "RGB"))
    yield Row(
        "output=overlay, RGB",
        "cvtColor, Canny, copyTo",
        lambda: map(overlay_pair, photos("RGB")),
        5,
    )
    yield Row(
        "threshold-mode=auto",
        "Canny, given the thresholds",
        lambda: map(automatic_pair, photos("GRAY8")),
        5,
    )
    for name, picture in (("noise", noise), ("weak spiral", weak_spiral)):
        yield Row(name, "ours, on a photo", partial(worst_pairs, picture), 5, cost=True)
