#!/usr/bin/python3
"""Batch RTSP cameras, and reconnect those that stall, fail or end.

Usage: cameras.py URI...
"""

import sys

import gi

gi.require_version("Gst", "1.0")
from gi.repository import GLib, Gst

import feed

STACK = "padstack width=640 height=640 scale=fit format=RGBP fill=114 timeout=50000000"
RETRY_SECONDS = 10  # longer than a camera takes to connect and send a key frame


class Camera:
    """Its pad stays, so the batch keeps its shape while sources come and go."""

    def __init__(self, pipeline: Gst.Pipeline, uri: str) -> None:
        self.pipeline, self.uri = pipeline, uri
        self.pad = pipeline.get_by_name("stack").request_pad_simple("sink_%u")
        self.pad.add_probe(Gst.PadProbeType.EVENT_DOWNSTREAM, self.drop_end)
        self.source: Gst.Element | None = None
        self.is_delivering = False

    def drop_end(self, pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        """Once all inputs had ended, the batches would too."""
        is_end = info.get_event().type == Gst.EventType.EOS
        return Gst.PadProbeReturn.HANDLED if is_end else Gst.PadProbeReturn.OK

    def link(self, source: Gst.Element, pad: Gst.Pad) -> None:
        if pad.query_caps(None).to_string().startswith("video/"):
            pad.link(self.pad)

    def connect_if_silent(self) -> bool:
        if self.is_delivering:
            return True
        if self.source:
            self.source.set_state(Gst.State.NULL)
            self.pipeline.remove(self.source)
        self.source = Gst.parse_launch(f'uridecodebin uri="{self.uri}" async-handling=true')
        self.source.connect("pad-added", self.link)
        self.pipeline.add(self.source)
        self.source.sync_state_with_parent()
        return True


class Cameras:
    def __init__(self, uris: list[str]) -> None:
        self.pipeline = Gst.parse_launch(
            f"{STACK} name=stack ! totensor"
            " ! appsink name=sink sync=false async=false emit-signals=true"
        )
        cameras = [Camera(self.pipeline, uri) for uri in uris]
        self.cameras = {camera.pad.get_name(): camera for camera in cameras}
        self.pipeline.get_by_name("sink").connect("new-sample", self.on_sample)
        self.pipeline.get_bus().add_watch(GLib.PRIORITY_DEFAULT, self.on_message)
        self.pipeline.set_state(Gst.State.PLAYING)
        for camera in cameras:
            camera.connect_if_silent()
            GLib.timeout_add_seconds(RETRY_SECONDS, camera.connect_if_silent)

    def on_sample(self, sink: Gst.Element) -> Gst.FlowReturn:
        for slot in feed.slots(sink.emit("pull-sample").get_buffer()):
            if slot["valid"]:
                self.on_frame(slot)
        return Gst.FlowReturn.OK

    def on_frame(self, slot: feed.Fields) -> None:
        self.cameras[slot["pad"]].is_delivering = True
        if slot["frame-number"] % 100 == 0:
            print(f"{slot['pad']}: frame {slot['frame-number']}")

    def on_message(self, bus: Gst.Bus, message: Gst.Message) -> bool:
        if message.has_name("padstack-stalled"):
            camera = self.cameras[message.get_structure().get_string("pad")]
            camera.is_delivering = False
            print(f"{camera.uri} has stalled", file=sys.stderr)
        elif message.type == Gst.MessageType.ERROR:
            print(message.parse_error()[0].message, file=sys.stderr)
        return True


if __name__ == "__main__":
    running = Cameras(sys.argv[1:])
    GLib.MainLoop().run()
