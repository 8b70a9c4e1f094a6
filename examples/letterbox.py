#!/usr/bin/env python3
"""Letterbox frames for a detector, map its boxes back, and cut them out for a second network.

Usage: letterbox.py [SOURCE]. The frames are NumPy arrays, so they could as well be OpenCV's.
"""

import sys

import gst_edgekit as ek

import network

TEST_SOURCE = "videotestsrc pattern=ball num-buffers=3 ! video/x-raw,width=1280,height=720"

source = sys.argv[1] if sys.argv[1:] else ek.Launch(TEST_SOURCE)
with ek.Reader(source, type="uint8", layout="nhwc") as reader:
    for number, batch in enumerate(reader):
        frame = batch.tensor[0]
        places: list[ek.Place] = []
        tensor = ek.to_tensor(frame, width=640, height=640, scale="fit", fill=114, places=places)
        boxes = places[0].boxes_to_source(network.white_boxes(tensor[0]))
        crops = ek.to_tensor(ek.crops(frame, boxes, width=112, height=112, margin=0.1))
        print(f"frame {number}: boxes {boxes.round().astype(int).tolist()}, crops {crops.shape}")
