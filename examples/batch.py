#!/usr/bin/python3
"""Batch videos or cameras for a detector, and map each box back to its own source.

Usage: batch.py [SOURCE...]. With none, it makes four test videos.
"""

import sys

import feed

TEST_SOURCES = [
    f"videotestsrc pattern=ball num-buffers=3 ! video/x-raw,width={width},height={height}"
    for width, height in ((1280, 720), (640, 480), (480, 640), (320, 240))
]
STACK = "padstack width=640 height=640 scale=fit scale-like=opencv format=RGBP fill=114"


def main(names: list[str]) -> None:
    sources = [feed.source(name) for name in names] or TEST_SOURCES
    pipeline = f"{STACK} name=stack timeout=50000000 ! totensor ! {feed.sink(names)}"
    pipeline += "".join(f" {source} ! stack.sink_{n}" for n, source in enumerate(sources))

    for batch, buffer in feed.tensors(pipeline):
        print(f"batch of shape {batch.shape} at {buffer.pts / 1e9:.3f} s")
        for image, slot in zip(batch, feed.slots(buffer), strict=True):
            if slot["valid"] and (box := feed.white_box(image)) is not None:
                print(f"  {slot['pad']}:", *feed.to_source(box, slot))


if __name__ == "__main__":
    main(sys.argv[1:])
