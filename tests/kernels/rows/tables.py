"""Usage: tables.py. Checks that check.h lists every table of row kernels."""

import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent

declared = {
    name
    for header in (HERE.parents[2] / "src" / "kernels").rglob("*.h")
    for name in re.findall(r"^EK_DECLARE_ROWS\(\w+, (\w+)\)", header.read_text(), re.MULTILINE)
}
listed = set(re.findall(r"\bX\((\w+)\)", (HERE / "check.h").read_text()))
if declared != listed:
    sys.exit(f"check.h and the kernels disagree on: {', '.join(sorted(declared ^ listed))}")
