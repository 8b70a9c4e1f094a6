"""Times PyTorch on the work of some of bench-cuda's rows, with its frames in the card's cache.

Calls are replayed from a graph, so that Python's own time does not count. Exits with 77 if there is
no PyTorch with CUDA.
"""

import sys
from statistics import median

try:
    import torch
    from torch.nn.functional import interpolate, pad
except ImportError:
    sys.exit(77)

CALLS = 20


def microseconds(work):
    work()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(CALLS):
            work()
    times = []
    for _ in range(9):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop) * 1000 / CALLS)
    return median(times)


def main():
    if not torch.cuda.is_available():
        return 77
    frame = torch.randint(0, 256, (1, 3, 1080, 1920), dtype=torch.uint8, device="cuda")
    floats = frame.float()  # interpolate() takes no bytes on CUDA

    def letterbox(antialias):
        small = interpolate(floats, (360, 640), mode="bilinear", antialias=antialias)
        return pad(small, (0, 0, 140, 140))

    rows = {
        "pad RGBP 1080p constant": lambda: pad(frame, (32,) * 4),
        "pad RGBP 1080p reflect": lambda: pad(frame, (32,) * 4, "reflect"),
        "interpolate and pad floats to 640": lambda: letterbox(False),
        "the same with antialias": lambda: letterbox(True),
    }
    for name, work in rows.items():
        print(f"PyTorch {torch.__version__} {name}: {microseconds(work):.1f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
