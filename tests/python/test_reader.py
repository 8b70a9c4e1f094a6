"""Reader on files, through real decoders."""

import gc
import os
import shutil
import struct
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gst_edgekit as ek
import numpy as np
import pytest
from PIL import Image

from pictures import ROOT, box_at, launch, moving_box, white_box, write_video

LETTERBOX = {"width": 160, "height": 160, "scale": "fit"}
CLIPS = Path(__file__).with_name("clips")  # of kinds that GStreamer cannot encode
ENDLESS = ek.Launch("videotestsrc pattern=ball ! video/x-raw,width=64,height=48")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("videos")


@pytest.fixture(scope="module")
def h264(folder):
    return write_video(folder / "a b's ä #1.mp4", moving_box(30, 320, 180))


@pytest.fixture(scope="module")
def mjpeg(folder):
    return write_video(folder / "b.avi", moving_box(7, 80, 160), "jpegenc ! avimux", rate=10)


def run_python(code, *arguments, **environment):
    command = [sys.executable, "-c", f"import sys, gst_edgekit as ek\n{code}", *arguments]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=120
    )


def test_threads_may_open_a_programs_first_readers_at_once(h264):
    code = """
from concurrent.futures import ThreadPoolExecutor
sys.setswitchinterval(1e-6)
def count(path):
    with ek.Reader(path, width=16, height=16) as reader:
        return len(list(reader))
print(*ThreadPoolExecutor(8).map(count, sys.argv[1:] * 8))
"""
    done = run_python(code, str(h264))
    assert done.stdout.split() == ["30"] * 8, done.stderr


def test_files_give_every_frame_and_boxes_go_back(h264, mjpeg):
    sources = [h264, mjpeg.as_uri()]
    with ek.Reader(sources, **LETTERBOX, fill=114) as reader:
        batches = list(reader)
        assert reader.read() is None
    assert len(batches) == 30
    for n, batch in enumerate(batches):
        assert (batch.tensor.shape, batch.tensor.dtype) == ((2, 3, 160, 160), np.float32)
        assert [slot.source for slot in batch.slots] == sources
        assert [slot.valid for slot in batch.slots] == [True, n < 7]
        for picture, slot, rate in zip(batch.tensor, batch.slots, (30, 10), strict=True):
            if slot.valid:
                assert slot.frame_number == n
                assert slot.timestamp == pytest.approx(n / rate, abs=1e-3)
                assert np.allclose(slot.boxes_to_source(white_box(picture)), box_at(n))
            else:
                assert (slot.timestamp, slot.frame_number) == (None, None)
                assert (picture == np.float32(114) / 255).all()


def test_b_frames_without_an_edit_list_are_all_there(h264, folder):
    data = h264.read_bytes()
    assert b"ctts" in data and b"edts" in data
    (folder / "unedited.mp4").write_bytes(data.replace(b"edts", b"free"))
    with ek.Reader(folder / "unedited.mp4") as reader:
        assert [white_box(batch.tensor[0]) for batch in reader] == list(map(box_at, range(30)))


def test_a_pixel_format_that_gstreamer_lacks_is_no_crash():
    """The file is HEVC in 10-bit grey, which newer releases can decode."""
    code = """
try: print(len(list(ek.Reader(sys.argv[1]))), "frames")
except ek.StreamError as fault: print(fault)
"""
    done = run_python(code, CLIPS / "grey10.mp4", G_DEBUG="")
    assert done.returncode == 0
    assert done.stdout.endswith(("3 frames\n", "No frame of it can be decoded\n"))


def test_a_video_with_alpha_lies_over_the_border():
    """The file is white VP9, whose left half is transparent."""
    with ek.Reader(CLIPS / "alpha.webm") as reader:
        assert [white_box(batch.tensor[0]) for batch in reader] == [[32, 0, 64, 64]] * 3


def test_a_phones_clip_is_upright(folder):
    """Its track's header has a matrix that turns it to the right."""
    path = write_video(folder / "phone.mp4", moving_box(2, 160, 80))
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(data)
    with ek.Reader(path) as reader:
        batch = next(reader)
    assert batch.tensor.shape == (1, 3, 160, 80)
    assert white_box(batch.tensor[0]) == [40, 0, 64, 32]
    assert batch.slots[0].boxes_to_source([40, 0, 64, 32]).tolist() == box_at(0)


def test_sound_is_left_alone(folder):
    video = "videotestsrc num-buffers=40 ! jpegenc ! matroskamux name=mux ! filesink"
    sound = "audiotestsrc num-buffers=60 ! vorbisenc ! mux."
    launch(*video.split(), f"location={folder}/both.mkv", *sound.split())
    with ek.Reader(folder / "both.mkv", width=32, height=32) as reader:
        assert sum(1 for _ in reader) == 40


def test_a_size_may_change_and_a_slot_may_repeat():
    parts = " ".join(
        f"videotestsrc pattern=white num-buffers=1 ! video/x-raw,format={format},width={width}"
        ",height=80 ! both."
        for format, width in (("I420", 160), ("GRAY8", 40))
    )
    sources = [ek.Launch(f"{parts} concat name=both"), ek.Launch("videotestsrc num-buffers=3")]
    with ek.Reader(sources, **LETTERBOX, missing="repeat") as reader:
        seen = [(batch.slots[0].valid, white_box(batch.tensor[0])) for batch in reader]
    assert seen == [
        (True, [0, 40, 160, 120]),
        (True, [40, 0, 120, 160]),
        (False, [40, 0, 120, 160]),
    ]


def test_held_tensors_stay_valid_and_stall_nothing():
    with ek.Reader(ENDLESS) as reader:
        held = [
            (batch.tensor, batch.tensor.copy())
            for batch, _ in zip(reader, range(500), strict=False)
        ]
    del reader
    gc.collect()
    assert len({tensor.ctypes.data for tensor, _ in held}) == 500
    assert not np.array_equal(held[0][0], held[1][0])
    for tensor, copy in held:
        assert not tensor.flags.owndata
        assert np.array_equal(tensor, copy)


def test_a_tensor_is_shared_by_dlpack_and_may_be_changed():
    source = ek.Launch("videotestsrc pattern=white num-buffers=9")
    with ek.Reader(source, **LETTERBOX) as reader:
        for batch in reader:
            shared = np.from_dlpack(batch.tensor)
            assert shared.ctypes.data == batch.tensor.ctypes.data
            assert batch.tensor.sum() == 3 * 160 * 120
            batch.tensor[..., 5:9, 5:9] = 7  # the buffer's next use must not show it


def test_use_after_close(h264):
    reader = ek.Reader(h264)
    next(reader)
    reader.close()
    reader.close()
    for use in (next, list, ek.Reader.read):
        with pytest.raises(ValueError, match="closed"):
            use(reader)


def test_closing_ends_a_loop():
    reader = ek.Reader(ENDLESS)
    assert [reader.close() for _ in reader] == [None]


def test_readers_leave_nothing_behind(h264):
    def state_after(count):
        for n in range(count):
            reader = ek.Reader([h264, ENDLESS], width=256, height=256, scale="fit")
            for _ in range(20):
                next(reader)
            threads = [t for t in threading.enumerate() if t is not threading.current_thread()]
            reader.close() if n % 2 else None
            del reader
            for thread in threads:
                thread.join()
        gc.collect()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE"), len(list(Path("/proc/self/fd").iterdir()))

    memory, n_files = state_after(6)
    later_memory, later_n_files = state_after(20)
    assert later_n_files == n_files
    assert later_memory - memory < 20 * 2**20  # one tensor for each reader would be 30 MiB


def test_failed_readers_leave_nothing_behind(h264, folder):
    (folder / "empty.mp4").touch()
    with pytest.raises(ek.StreamError):
        next(ek.Reader([h264, folder / "empty.mp4"]))
    gc.collect()
    for thread in threading.enumerate():
        if thread.name == str(h264):
            thread.join(20)
            assert not thread.is_alive()


def test_a_timeout_holds_while_another_thread_reads():
    with ek.Reader(ek.Launch("appsrc")) as reader:
        other = threading.Thread(target=reader.read)
        other.start()
        while not reader._reading.locked():
            other.join(0.001)
        with pytest.raises(TimeoutError):
            reader.read(0.01)
    other.join()


def test_a_missing_file_is_named(h264, folder):
    for source in (folder / "gone.mp4", (folder / "gone.mp4").as_uri(), b"gone.mp4"):
        for sources in (source, [h264, source]):
            with pytest.raises(FileNotFoundError, match=r"gone\.mp4"):
                ek.Reader(sources)
    for camera in (999, np.int64(999)):
        with pytest.raises(FileNotFoundError, match="/dev/video999"):
            ek.Reader(camera)
    with pytest.raises(IsADirectoryError):
        ek.Reader(folder)


@pytest.mark.parametrize("content", [b"", b"\x07no video\x00" * 500], ids=["empty", "junk"])
def test_a_file_that_is_no_video_is_named(h264, folder, content):
    (folder / "other.mp4").write_bytes(content)
    with ek.Reader([h264, folder / "other.mp4"]) as reader:
        for _ in range(2):
            with pytest.raises(ek.StreamError, match=r"other\.mp4: "):
                next(reader)


def test_an_unfinished_recording_is_always_an_error(h264, folder):
    """Its demuxer fails at once, in a race with decodebin that is lost about once in 50 times."""
    data = h264.read_bytes()
    (folder / "unfinished.mp4").write_bytes(data[: data.rindex(b"moov") - 4])

    def fail(_):
        with ek.Reader(folder / "unfinished.mp4") as reader, pytest.raises(ek.StreamError):
            reader.read(60)

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(fail, range(200)))


def test_a_file_of_sound_is_named(folder):
    launch(*f"audiotestsrc num-buffers=9 ! wavenc ! filesink location={folder}/a.wav".split())
    with (
        ek.Reader(folder / "a.wav") as reader,
        pytest.raises(ek.StreamError, match=r"a\.wav: It has sound, but no video"),
    ):
        next(reader)


def test_a_missing_codec_is_named(h264):
    no_decoders = ",".join(f"{name}:0" for name in ("avdec_h264", "openh264dec"))
    done = run_python("next(ek.Reader(sys.argv[1]))", h264, GST_PLUGIN_FEATURE_RANK=no_decoders)
    last = done.stderr.splitlines()[-1]
    assert f"StreamError: {h264}: GStreamer has no H.264" in last
    assert "gstreamer1.0-libav" in last


@pytest.mark.parametrize(
    ("source", "words"),
    [("other://host/a", "OTHER protocol source"), (ek.Launch("othersrc", live=True), "othersrc")],
)
def test_a_missing_element_is_named(source, words):
    with ek.Reader(source) as reader, pytest.raises(ek.StreamError, match=f"{words}.*apt install"):
        next(reader)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"scale": "wide"}, "scale is wide"),
        ({"scale_method": Image.Resampling.BILINEAR}, "scale_method is 2"),
        ({"width": -1}, "width is -1"),
        ({"width": 1.5}, "width is 1.5"),
        ({"halign": 2}, "halign is 2"),
        ({"fill": "ff8000"}, "write #ff8000"),
        ({"mean": 123.675}, "set divisor=1"),
        ({"scale_like": "opencv", "scale_method": "cubic"}, "takes scale_method nearest"),
        ({"divisor": 4095}, "8 bits first"),
        ({"max_wait": -1}, "max_wait"),
    ],
)
def test_a_wrong_value_is_named(keywords, words):
    with pytest.raises(ValueError, match=words), ek.Reader(ENDLESS, **keywords) as reader:
        next(reader)


def test_a_missing_gpu_is_named():
    with pytest.raises(ek.StreamError, match=r"no CUDA device 99|built without CUDA"):
        ek.CudaReader(ENDLESS, cuda_device_id=99)


def test_warnings_are_logged(caplog):
    with ek.Reader(ENDLESS, zoom=2) as reader:
        next(reader)
    assert caplog.messages == ["zoom has no effect without scale=cover"]


def test_a_program_may_end_without_closing(h264):
    done = run_python("reader = ek.Reader([sys.argv[1]] * 3)\nbatch = next(reader)", h264)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_forked_child_is_told_why_it_cannot_read(h264):
    """Then it ends in the ordinary way, which must neither hang nor disturb its parent."""
    code = (
        "import os, warnings\n"
        "warnings.simplefilter('ignore', DeprecationWarning)\n"
        "reader = ek.Reader(sys.argv[1])\n"
        "next(reader)\n"
        "if os.fork():\n"
        "    print(os.wait()[1], len(list(reader)))\n"
        "else:\n"
        "    for use in (reader.read, lambda: ek.Reader(sys.argv[1])):\n"
        "        try: use()\n"
        "        except ek.StreamError as fault: print('spawn' in str(fault))\n"
        "    reader.close()"
    )
    done = run_python(code, h264)
    assert (done.stdout, done.stderr) == ("True\nTrue\n0 29\n", "")


def test_forked_workers_read_if_their_parent_has_not(h264):
    code = (
        "import multiprocessing\n"
        "def count(path): return len(list(ek.Reader(path)))\n"
        "with multiprocessing.get_context('fork').Pool(2) as pool:\n"
        "    print(pool.map(count, sys.argv[1:]))"
    )
    assert run_python(code, h264, h264).stdout == "[30, 30]\n"


def test_an_older_plugin_is_named():
    """Such a plugin lacks a property, as any does this one."""
    with pytest.raises(ek.StreamError, match="older edgekit plugin"):
        ek._gstreamer.Stack(1, {"newer": 1}, None)


@pytest.mark.parametrize(
    "source",
    [
        "other://user:a/b@secret@host/a",
        "other://host/a?user=me&password=secret&size=1",
        "other://host?passphrase=secret",
        ek.Launch('othersrc user-pw="a secret"'),
    ],
)
def test_a_message_has_no_password(source):
    with ek.Reader(source) as reader, pytest.raises(ek.StreamError, match=r"\*\*\*") as fault:
        next(reader)
    assert "secret" not in str(fault.value)


def test_the_functions_need_no_gstreamer():
    code = "import numpy\nek.canny(numpy.eye(9, dtype='B'))\nprint(open('/proc/self/maps').read())"
    libraries = run_python(code).stdout
    assert "_kernels.abi3.so" in libraries
    assert "libgst" not in libraries and "libglib" not in libraries


@pytest.mark.parametrize(
    ("lacked", "words"),
    [("_streams.abi3.so", "libgstreamer1.0-dev"), ("plugin", "gst-edgekit's plugin")],
)
def test_it_says_what_to_install(tmp_path, lacked, words):
    package = Path(ek.__file__).parent
    shutil.copytree(package, tmp_path / package.name, ignore=shutil.ignore_patterns(lacked, "*.p"))
    done = run_python("ek.Reader(sys.argv[1])", ROOT / "README.md", PYTHONPATH=str(tmp_path))
    assert words in done.stderr and "apt install" in done.stderr


def test_it_says_what_to_install_where_gstreamer_does_not_load(tmp_path):
    (tmp_path / "libgstreamer-1.0.so.0").touch()
    done = run_python("ek.Reader(sys.argv[1])", ROOT / "README.md", LD_LIBRARY_PATH=str(tmp_path))
    assert "Reader needs GStreamer" in done.stderr and "apt install" in done.stderr
