"""What a call of the Python package costs, beyond the library's work."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import median
from time import thread_time
from timeit import repeat

import gst_edgekit as ek
import numpy as np

from measure import Result

ALLOWED_MICROSECONDS = 20
CALLS = 200


@dataclass(frozen=True)
class CallRow:
    """The picture is tiny and the library's own time is left in, so this is an upper bound."""

    name: str
    call: Callable[[], object]

    def measure(self) -> Result:
        cost = median(repeat(self.call, timer=thread_time, number=CALLS, repeat=25)) / CALLS * 1e6
        cells = {"the whole call, µs": f"{cost:.1f}", "target": f"≤ {ALLOWED_MICROSECONDS}"}
        return Result(cells, cost > ALLOWED_MICROSECONDS, cost)


def call_rows() -> Iterator[CallRow]:
    image = np.zeros((8, 8, 3), np.uint8)
    grey, out = image[..., 0].copy(), np.empty((8, 8), np.uint8)
    mask, boxes = np.ones((3, 3), np.uint8), np.float32([[0, 0, 4, 4]])
    mean, std = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
    calls: dict[str, Callable[[], object]] = {
        "canny": lambda: ek.canny(grey, low_threshold=40, high_threshold=120),
        "canny, with out": lambda: ek.canny(grey, out=out),
        "contours": lambda: ek.contours(grey),
        "rank_filter": lambda: ek.rank_filter(grey),
        "rank_filter, with a mask": lambda: ek.rank_filter(grey, function="erode", mask=mask),
        "pad": lambda: ek.pad(image, left=2, fill=114),
        "crops": lambda: ek.crops(image, boxes, width=4, height=4),
        "to_tensor": lambda: ek.to_tensor(image, mean=mean, std=std),
        "to_tensor, with places": lambda: ek.to_tensor(image, width=12, fill=114, places=[]),
    }
    return (CallRow(name, call) for name, call in calls.items())
