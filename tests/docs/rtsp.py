"""Usage: rtsp.py [SECONDS]. Runs padstack on four H.264 cameras on loopback, and reconnects them.

One is absent at the start, one stalls and one restarts. Each phase lasts at least SECONDS. No
frame may be lost. For the benchmark, it prints the ages of the healthy camera's frames as JSON.
"""

import json
import signal
import socket
import subprocess
import sys
import time

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer

STACK = "padstack width=640 height=640 scale=fit format=RGBP fill=114 timeout=50000000"
RETRY_SECONDS = 4  # longer than a camera takes to connect and send a key frame
MODES = ((640, 360, 30), (320, 240, 25), (240, 320, 15), (352, 288, 10))
HEALTHY, STALLING, RESTARTING, ABSENT = range(4)


def serve(port, width, height, rate):
    server, factory = GstRtspServer.RTSPServer(), GstRtspServer.RTSPMediaFactory()
    factory.set_launch(
        "videotestsrc is-live=true pattern=ball"
        f" ! video/x-raw,format=I420,width={width},height={height},framerate={rate}/1"
        f" ! x264enc tune=zerolatency speed-preset=ultrafast key-int-max={rate}"
        " ! rtph264pay name=pay0"
    )
    server.set_address("127.0.0.1")
    server.set_service(port)
    server.get_mount_points().add_factory("/camera", factory)
    server.attach()
    print(flush=True)
    GLib.MainLoop().run()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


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


class Watched:
    def __init__(self, uris):
        self.frames = []  # camera, number and age
        self.pipeline = Gst.parse_launch(
            f"{STACK} name=stack ! totensor"
            " ! appsink name=sink sync=false async=false emit-signals=true"
        )
        self.cameras = [Camera(self.pipeline, uri) for uri in uris]
        self.pipeline.get_by_name("sink").connect("new-sample", self.on_sample)
        self.pipeline.get_bus().add_watch(GLib.PRIORITY_DEFAULT, self.on_message)
        self.pipeline.set_state(Gst.State.PLAYING)
        for camera in self.cameras:
            camera.connect_if_silent()
            GLib.timeout_add_seconds(RETRY_SECONDS, camera.connect_if_silent)

    def on_sample(self, sink):
        buffer = sink.emit("pull-sample").get_buffer()
        slots = buffer.get_custom_meta("GstPadStackMeta").get_structure().get_value("slots")
        for number, slot in enumerate(slots):
            if slot["valid"]:
                age = self.pipeline.get_current_running_time() - slot["running-time"]
                self.frames.append((number, slot["frame-number"], age / Gst.MSECOND))
                self.cameras[number].is_delivering = True
        return Gst.FlowReturn.OK

    def on_message(self, bus, message):
        if message.has_name("padstack-stalled"):
            self.cameras[int(message.get_structure()["pad"][-1])].is_delivering = False
        return True

    def play(self, seconds, until_delivering):
        """Returns the ages of the healthy camera's frames."""
        first, start = len(self.frames), time.monotonic()
        while True:
            GLib.MainContext.default().iteration(False) or time.sleep(0.01)
            frames, passed = self.frames[first:], time.monotonic() - start
            if passed > seconds and {frame[0] for frame in frames[-20:]} >= until_delivering:
                return [age for camera, _, age in frames if camera == HEALTHY]
            assert passed < seconds + 120, f"not all of {until_delivering} deliver"


def check(seconds, ports, servers):
    def start(camera):
        command = [sys.executable, __file__, "serve", ports[camera], *map(str, MODES[camera])]
        servers[camera] = subprocess.Popen(command, stdout=subprocess.PIPE)
        servers[camera].stdout.readline()

    for camera in (HEALTHY, STALLING, RESTARTING):
        start(camera)
    everyone = set(range(len(MODES)))
    watched = Watched([f"rtsp://127.0.0.1:{port}/camera" for port in ports])
    watched.play(0, everyone - {ABSENT})
    phases = {"one absent": watched.play(seconds, {HEALTHY})}
    start(ABSENT)
    watched.play(0, everyone)
    phases["no fault"] = watched.play(seconds, everyone)

    servers[STALLING].send_signal(signal.SIGSTOP)
    servers[RESTARTING].kill()
    phases["one stalled, one gone"] = watched.play(seconds, {HEALTHY})
    servers[STALLING].send_signal(signal.SIGCONT)
    start(RESTARTING)
    phases["reconnecting"] = watched.play(seconds, everyone)
    watched.pipeline.set_state(Gst.State.NULL)

    for camera in everyone:
        numbers = [number for source, number, _ in watched.frames if source == camera]
        assert numbers == list(range(len(numbers))), f"camera {camera} lost frames"
    print(json.dumps(phases))


def main():
    servers = {}
    try:
        check(float(sys.argv[1]) if sys.argv[1:] else 2, [free_port() for _ in MODES], servers)
    finally:
        for server in servers.values():
            server.kill()


if __name__ == "__main__":
    Gst.init(None)
    serve(*sys.argv[2:]) if sys.argv[1:2] == ["serve"] else main()
