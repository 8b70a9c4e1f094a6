"""Reader on photos and animations."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import cv2
import gst_edgekit as ek
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from pictures import DEEP, GREY, RGB, assert_same

LETTERBOX = {"width": 160, "height": 160, "scale": "fit"}


def frames_of(source, **keywords):
    with ek.Reader(source, type="uint8", layout="nhwc", **keywords) as reader:
        return [batch.tensor[0] for batch in reader]


def test_a_picture_gives_the_functions_tensor(tmp_path):
    path = str(tmp_path / "picture.png")
    cv2.imwrite(path, RGB[..., ::-1])
    for keywords in (
        {},
        {"type": "uint8", "layout": "nhwc", "channels": "bgr"},
        LETTERBOX | {"mean": (0.1, 0.2, 0.3), "std": np.float32(0.3), "pad_value": 0},
        LETTERBOX | {"border_mode": cv2.BORDER_REFLECT},
        LETTERBOX | {"type": "float16", "fill": (1, 2, 3), "video_direction": "90l"},
        {"width": 51, "height": 33, "scale": "cover", "scale_method": "cubic", "auto_range": True},
    ):
        with ek.Reader(path, **keywords) as reader:
            (batch,) = reader
        assert_same(batch.tensor, ek.to_tensor(RGB, **keywords))


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        *(("PNG", mode) for mode in ("1", "P", "L", "LA", "RGBA")),
        *((format, "RGB") for format in ("JPEG", "WEBP", "GIF", "BMP", "TIFF")),
        ("JPEG", "CMYK"),
    ],
)
def test_pictures_are_pillows_whatever_their_name(tmp_path, format, mode):
    Image.fromarray(RGB[:51, :37]).convert(mode).save(tmp_path / "download", format)
    (frame,) = frames_of(tmp_path / "download")
    with Image.open(tmp_path / "download") as picture:
        assert_same(frame, np.asarray(picture.convert("RGB")))


def test_colours_that_gstreamer_gets_wrong(tmp_path):
    sampling = cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_411
    cv2.imwrite(tmp_path / "411.jpg", RGB[..., ::-1], sampling)
    cv2.imwrite(tmp_path / "deep.png", RGB[..., ::-1].astype(np.uint16) * 257)
    assert_same(frames_of(tmp_path / "411.jpg")[0], cv2.imread(tmp_path / "411.jpg")[..., ::-1])
    assert_same(frames_of(tmp_path / "deep.png")[0], RGB)


@pytest.mark.parametrize("name", ["thermal.png", "thermal.tif"])
def test_deep_grey_keeps_its_bits(tmp_path, name):
    cv2.imwrite(tmp_path / name, DEEP)
    cv2.imwrite(tmp_path / f"narrow-{name}", GREY.astype(np.uint16) + 29000)
    assert np.allclose(frames_of(tmp_path / name)[0], DEEP[..., None] / 257, atol=0.51)
    (frame,) = frames_of(tmp_path / f"narrow-{name}", input_range=(29000, 29255))
    assert_same(frame[..., 0], GREY)


def test_transparent_pixels_show_the_border(tmp_path):
    Image.new("P", (5, 4)).save(tmp_path / "clear.png", transparency=0)
    assert (frames_of(tmp_path / "clear.png", fill=(1, 2, 3))[0] == (1, 2, 3)).all()


@pytest.mark.parametrize(
    ("format", "orientation"), [*(("JPEG", n) for n in range(10)), ("PNG", 6), ("WEBP", 6)]
)
def test_a_phones_photo_is_upright(tmp_path, format, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(RGB).save(tmp_path / "photo", format, exif=exif)
    with Image.open(tmp_path / "photo") as photo:
        assert_same(frames_of(tmp_path / "photo")[0], np.asarray(ImageOps.exif_transpose(photo)))


def test_a_photo_is_one_frame(tmp_path):
    preview = Image.fromarray(RGB[:16, :16])
    Image.fromarray(RGB).save(tmp_path / "two.JPG", "MPO", save_all=True, append_images=[preview])
    assert [frame.shape for frame in frames_of(tmp_path / "two.JPG")] == [RGB.shape]


@pytest.mark.parametrize("name", ["camera.mjpeg", "camera"])
def test_a_row_of_jpegs_is_a_video(tmp_path, name):
    (tmp_path / name).write_bytes(cv2.imencode(".jpg", RGB[:64, :64])[1].tobytes() * 3)
    assert len(frames_of(tmp_path / name)) == 3


def test_each_page_of_a_tiff_is_upright(tmp_path):
    page, tags = Image.fromarray(GREY[:20, :30]), {ExifTags.Base.Orientation: 6}
    page.save(tmp_path / "a.tif", save_all=True, append_images=[page], tiffinfo=tags)
    first, second = frames_of(tmp_path / "a.tif")
    assert_same(first[..., 0], np.rot90(GREY[:20, :30], -1))
    assert_same(second, first)


def test_damaged_exif_data_is_ignored(tmp_path):
    Image.fromarray(RGB).save(tmp_path / "a.png", exif=b"no Exif data at all")
    assert_same(frames_of(tmp_path / "a.png")[0], RGB)


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
def test_an_animation_gives_each_frame_once(tmp_path, format):
    first, *others = (Image.new("RGB", (9, 5), (red, 0, 0)) for red in (50, 100, 150))
    options = {"append_images": others, "duration": [100, 200, 50], "loop": 0, "lossless": True}
    first.save(tmp_path / "animation", format, save_all=True, **options)
    with ek.Reader(tmp_path / "animation", type="uint8") as reader:
        seen = [(batch.tensor.max(), batch.slots[0].timestamp) for batch in reader]
    assert seen == [(50, 0), (100, pytest.approx(0.1)), (150, pytest.approx(0.3))]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_half_a_picture_is_an_error(tmp_path, format):
    path = tmp_path / "half"
    Image.fromarray(RGB).save(path, format)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ek.StreamError, match="half: "):
        frames_of(path)


def test_floats_are_refused(tmp_path):
    Image.new("F", (4, 4), 0.5).save(tmp_path / "depth.tif")
    with pytest.raises(ek.StreamError, match=r"depth\.tif: .*whole numbers"):
        frames_of(tmp_path / "depth.tif")


def test_a_gif_on_a_server_is_refused(tmp_path, monkeypatch):
    monkeypatch.delenv("http_proxy", raising=False)
    Image.fromarray(RGB).save(tmp_path / "a.gif")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(ek.StreamError, match="local file"):
            frames_of(f"http://127.0.0.1:{server.server_port}/a.gif")
        server.shutdown()
