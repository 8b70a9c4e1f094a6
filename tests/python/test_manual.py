"""Runs the Python in the manual's pages, each page as one program."""

import re
import shutil
import sys
from types import SimpleNamespace

import gst_edgekit as ek
import numpy as np
import pytest

from pictures import RGB, ROOT, moving_box, write_video


def model(tensor):
    """It finds one box in each picture, with a score."""
    assert tensor.shape[1:] == (3, 640, 640)
    return np.tile([160, 200, 320, 320, 0.5], (len(tensor), 1, 1))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A file stands in for the camera, and NumPy for PyTorch."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(from_dlpack=np.from_dlpack))
    shutil.copy(ROOT / "data/photos/rocket.jpg", "photo.jpg")
    shutil.copy(write_video(tmp_path / "a.mp4", moving_box(3, 160, 80)), "camera.mp4")

    def run_page(name, **names):
        page = (ROOT / name).read_text().replace("rtsp://camera/stream", "camera.mp4")
        blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
        assert blocks
        for block in blocks:
            exec(block, names)
        return names

    return run_page


def test_the_packages_page(run, capsys):
    names = run("docs/python.md", model=model)
    assert [frame.shape for frame in names["frames"]] == [(80, 160, 3)] * 3
    assert names["square"][0, 0].tolist() == [128, 0, 0]
    assert re.match(r"a\.mp4 0\.0 \[\[40\. +10\. +80\. +40\. +0\.5\]\]\n", capsys.readouterr().out)


def test_the_page_on_networks(run):
    assert run("docs/networks.md", ek=ek, image=RGB)["tensor"].shape == (1, 3, 224, 224)


def test_the_readme(run):
    names = run("README.md", image=RGB, model=model)
    assert names["edges"].any()
    assert len(names["boxes"]) == 2
