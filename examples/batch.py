#!/usr/bin/env python3
"""Batch videos or cameras for a detector, and map each box back to its own source.

Usage: batch.py [SOURCE...]. With none, it makes four test videos. RTSP cameras that fail are
connected again.
"""

import sys

import gst_edgekit as ek

import network

TEST_SOURCES = [
    ek.Launch(f"videotestsrc pattern=ball num-buffers=3 ! video/x-raw,width={w},height={h}")
    for w, h in ((1280, 720), (640, 480), (480, 640), (320, 240))
]

sources = sys.argv[1:] or TEST_SOURCES
with ek.Reader(sources, width=640, height=640, scale="fit", fill=114) as reader:
    for batch in reader:
        print(f"batch of shape {batch.tensor.shape}")
        for number, slot in enumerate(batch.slots):
            for box in slot.boxes_to_source(network.white_boxes(batch.tensor[number])):
                print(f"  source {number} at {slot.timestamp:.3f} s:", *map(round, box))
