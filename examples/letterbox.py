#!/usr/bin/python3
"""Letterbox a picture, a video or a camera for a detector, and map its boxes back.

Usage: letterbox.py [SOURCE]
"""

import sys

import feed

TEST_SOURCE = "videotestsrc pattern=ball num-buffers=3 ! video/x-raw,width=1280,height=720"
LETTERBOX = "totensor width=640 height=640 scale=fit scale-like=opencv fill=114"


def main(names: list[str]) -> None:
    source = feed.source(names[0]) if names else TEST_SOURCE
    pipeline = f"{source} ! {LETTERBOX} ! {feed.sink(names)}"

    for number, (tensor, buffer) in enumerate(feed.tensors(pipeline)):
        if (box := feed.white_box(tensor[0])) is not None:
            meta = buffer.get_custom_meta("GstPadBorderMeta")  # none if the picture has not moved
            place = meta and feed.as_dict(meta.get_structure())
            print(f"frame {number}:", *(feed.to_source(box, place) if place else box))


if __name__ == "__main__":
    main(sys.argv[1:])
