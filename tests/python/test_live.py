"""Reader on cameras that an RTSP server on loopback stands in for."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import gst_edgekit as ek
import pytest

from pictures import moving_box, write_video

SIZE = {"width": 64, "height": 64}
PATIENCE = 120  # seconds; only a fault takes so long


class Camera:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.uri = f"rtsp://127.0.0.1:{self.port}/camera"
        self.server = None

    def start(self, width=160, height=120, password=""):
        script = Path(__file__).with_name("camera.py")
        command = [sys.executable, script, *map(str, (self.port, width, height, password))]
        self.server = subprocess.Popen(command, stdout=subprocess.PIPE)
        self.server.stdout.readline()
        return self

    def stop(self):
        if self.server:
            self.server.kill()
            self.server.communicate()
        self.server = None


@pytest.fixture
def cameras():
    both = Camera(), Camera()
    yield both
    for camera in both:
        camera.stop()


def read_until(reader, is_done):
    give_up_at = time.monotonic() + PATIENCE
    while not is_done(batch := reader.read(PATIENCE)):
        assert time.monotonic() < give_up_at
    return batch


def test_cameras_come_and_go(cameras, caplog):
    absent, healthy = cameras[0], cameras[1].start()
    with ek.Reader([absent.uri, healthy.uri], **SIZE, reconnect_after=3) as reader:

        def healthy_goes_on_alone():
            read_until(reader, lambda _: any(absent.uri in line for line in caplog.messages))
            for _ in range(3):
                read_until(reader, lambda batch: [s.valid for s in batch.slots] == [False, True])

        def rect_once_it_is_back():
            rect = read_until(reader, lambda batch: batch.slots[0].valid).slots[0].rect
            caplog.clear()
            return rect

        healthy_goes_on_alone()
        absent.start()
        assert rect_once_it_is_back() == (0, 8, 64, 48)

        absent.stop()
        healthy_goes_on_alone()
        absent.start(120, 160)
        assert rect_once_it_is_back() == (8, 0, 48, 64)

        absent.server.send_signal(signal.SIGSTOP)
        healthy_goes_on_alone()
        absent.server.send_signal(signal.SIGCONT)
        assert rect_once_it_is_back() == (8, 0, 48, 64)


def test_a_slow_program_gets_the_newest_frame_of_each():
    """The sources outrun any program, and count their frames in their timestamps."""
    source = "videotestsrc ! video/x-raw,width=16,height=16,framerate=1/1 ! identity sleep-time={}"
    sources = [ek.Launch(source.format(pause), live=True) for pause in (1000, 7000)]
    with ek.Reader(sources) as reader:
        give_up_at, last = time.monotonic() + PATIENCE, [0, 0]
        while True:
            time.sleep(0.3)
            asked_at, slots = time.monotonic(), next(reader).slots
            skipped = [s.valid and s.timestamp - t > 10 for s, t in zip(slots, last, strict=True)]
            if all(skipped) and all(asked_at - slot.arrival < 0.1 for slot in slots):
                break
            assert asked_at < give_up_at
            last = [s.timestamp if s.valid else t for s, t in zip(slots, last, strict=True)]


def test_a_stalled_source_does_not_hold_up_a_fast_one():
    """The fast one's next frame always comes before `max_wait` is over."""
    source = "videotestsrc is-live=true ! video/x-raw,width=16,height=16,framerate={}"
    sources = [ek.Launch(source.format(rate), live=True) for rate in ("100/1", "1/1000")]
    with ek.Reader(sources, max_wait=0.3, reconnect_after=1000) as reader:
        read_until(reader, lambda batch: batch.slots[1].valid)
        assert [slot.valid for slot in reader.read(PATIENCE).slots] == [True, False]


def test_a_file_beside_a_camera_gives_every_frame(cameras, tmp_path):
    video = write_video(tmp_path / "a.mp4", moving_box(25, 160, 80))
    with ek.Reader([video, cameras[0].start().uri], **SIZE) as reader:
        numbers = []
        while (batch := next(reader)).slots[0].valid:
            numbers.append(batch.slots[0].frame_number)
            time.sleep(0.04)
        assert numbers == list(range(25))
        assert batch.slots[1].valid


def test_a_local_camera():
    """The real v4l2src, on a mock that has few buffers. Held batches must not keep them."""
    code = (
        "import gst_edgekit as ek\n"
        "with ek.Reader('/dev/zero', width=64, height=64, missing='repeat') as reader:\n"
        f"    held = [reader.read({PATIENCE}) for _ in range(30)]\n"
        "print(len({batch.slots[0].frame_number for batch in held}), held[-1].tensor.shape)"
    )
    environment = os.environ | {"LD_PRELOAD": os.environ["EDGEKIT_MOCK_CAMERA"]}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("30 (1, 3, 64, 64)\n", "")


def test_a_timeout_and_no_password_in_the_log(cameras, caplog):
    with ek.Reader(cameras[0].uri.replace("//", "//user:secret@")) as reader:
        while not caplog.messages:
            with pytest.raises(TimeoutError):
                reader.read(0.05)
    assert "rtsp://user:***@127.0.0.1" in caplog.text
    assert "secret" not in caplog.text


def test_passwords(cameras):
    camera = cameras[0].start(password='a"b')
    with ek.Reader(camera.uri.replace("//", "//user:a%22b@")) as reader:
        assert reader.read(PATIENCE).slots[0].valid
    with (
        ek.Reader(camera.uri.replace("//", "//user:wrong@")) as reader,
        pytest.raises(ek.StreamError, match=r"user:\*\*\*@.*uthorized"),
    ):
        reader.read(PATIENCE)


def test_another_thread_may_close_it(cameras):
    reader = ek.Reader(cameras[0].uri)
    closer = threading.Timer(0.3, reader.close)
    closer.start()
    assert list(reader) == []
    closer.join()


@pytest.mark.parametrize("is_stalled", [False, True], ids=["delivering", "stalled"])
def test_ctrl_c_stops_it(cameras, is_stalled):
    """It must not have to wait for a frame, nor for a server that does not answer."""
    code = (
        "import signal, sys, gst_edgekit as ek\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "with ek.Reader(sys.argv[1], reconnect_after=1000) as reader:\n"
        "    for batch in reader: print(flush=True)"
    )
    camera = cameras[0].start()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code, camera.uri], **pipes) as program:
        try:
            assert program.stdout.readline()
            if is_stalled:
                camera.server.send_signal(signal.SIGSTOP)
                time.sleep(0.5)
            program.send_signal(signal.SIGINT)
            _, errors = program.communicate(timeout=15)  # RTSP's own timeout is 20 s
        finally:
            program.kill()
    assert errors.endswith("KeyboardInterrupt\n")
