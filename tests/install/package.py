"""Usage: package.py with-gstreamer|without-gstreamer. Tries the installed Python package."""

import sys
from importlib.metadata import version
from pathlib import Path

import gst_edgekit as ek
import numpy as np

package = Path(ek.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists()
assert ek.__version__ == version("gst-edgekit")

step = np.repeat(np.uint8([[0, 0, 0, 200, 200, 200]]), 5, axis=0)
assert ek.canny(step).tolist() == [[0, 0, 255, 0, 0, 0]] * 5
assert ek.pad(step, left=1, fill="white")[0].tolist() == [255, 0, 0, 0, 200, 200, 200]

source = ek.Launch("videotestsrc pattern=white num-buffers=3 ! video/x-raw,width=64,height=32")
try:
    with ek.Reader(source, width=16, height=16) as reader:
        outcome = [batch.tensor.sum() for batch in reader]
except ek.StreamError as error:
    outcome = str(error)
if sys.argv[1] == "with-gstreamer":
    assert outcome == [3 * 16 * 8] * 3, outcome
else:
    assert "apt install" in outcome, outcome
