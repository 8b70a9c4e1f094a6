"""Usage: rtsp.py [SECONDS]. Runs examples/cameras.py on four H.264 cameras on loopback.

One is absent at the start, one stalls and one restarts. Each phase lasts at least SECONDS. No
frame may be lost. For the benchmark, it prints the ages of the healthy camera's frames as JSON.
"""

import json
import signal
import socket
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples"))
example = import_module("cameras")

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


class Watched(example.Cameras):
    def __init__(self, uris):
        self.frames = []  # camera, number and age
        super().__init__(uris)

    def on_frame(self, slot):
        age = self.pipeline.get_current_running_time() - slot["running-time"]
        self.frames.append((int(slot["pad"][-1]), slot["frame-number"], age / Gst.MSECOND))
        super().on_frame(slot)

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
    example.RETRY_SECONDS = 4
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
    serve(*sys.argv[2:]) if sys.argv[1:2] == ["serve"] else main()
