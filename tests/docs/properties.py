"""Usage: properties.py GST_INSPECT. Checks the manual's property tables against the elements."""

import re
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import tap

DOCS = Path(__file__).resolve().parents[2] / "docs"
ELEMENTS = (
    "cannyedge",
    "cropstack",
    "nonlinearfilter",
    "padborder",
    "padstack",
    "totensor",
    "unpad",
)
INHERITED = re.compile(r"name|parent|qos|emit-signals|.*latency|start-time.*|current-level-.*")


@dataclass
class Property:
    default: str
    nicks: list[str]


def inspect(gst_inspect: str, element: str) -> dict[str, Property]:
    """The element's properties, and those of its pads."""
    text = subprocess.check_output([gst_inspect, "--no-colors", element], text=True)
    _, *entries = re.split(r"^ +([a-z-]+) *: (?=.*\n +flags: )", text, flags=re.MULTILINE)
    properties = {}
    for name, details in zip(entries[::2], entries[1::2], strict=True):
        default = re.search(r'Default: (?:\d+, )?"?([^"\n]*)', details)
        nicks = re.findall(r"^ +\(\d+\): (\S+)", details, re.MULTILINE)
        properties[name] = Property(default[1].strip() if default else "", nicks)
    return properties


def table_rows(page: str) -> dict[str, str]:
    """The default and meaning of each row of the tables whose first column is about properties."""
    tables = re.findall(r"^\|[^|\n]*property *\|.*\n((?:\|.*\n)+)", page, re.MULTILINE | re.I)
    return dict(re.findall(r"^\| `([\w-]+)` \|[^|]*\|(.*)\|$", "".join(tables), re.MULTILINE))


def stated_default(row: str, element: str) -> str:
    """A shared property's row may name elements that "default to" something else."""
    default, _, meaning = row.partition("|")
    exception = re.search(rf"`{element}`[^.]* defaults? to `([^`]*)`", meaning)
    return exception[1] if exception else default.strip(" `")


def normalized(value: str) -> str | float:
    if value in ("", '""', "null", "NULL", "empty", "<>", "< >", "<  >"):
        return ""
    try:
        return int(value, 16) if value.startswith("0x") else float(value)
    except ValueError:
        return value.replace(" ", "").replace("(int)", "").replace("(double)", "")


def check(gst_inspect: str, element: str) -> None:
    """The shared pages may have rows that are not this element's."""
    own_page = (DOCS / f"{element}.md").read_text()
    shared = ["elements.md", *(["placing.md"] if "placing.md#properties" in own_page else [])]
    page = "".join((DOCS / name).read_text() for name in shared) + own_page
    rows, properties = table_rows(page), inspect(gst_inspect, element)
    own = {name for name in properties if not INHERITED.fullmatch(name)}
    faults = [f"{name} has no row" for name in own - rows.keys()]
    faults += [f"{name} does not exist" for name in table_rows(own_page).keys() - properties.keys()]
    for name in rows.keys() & properties.keys():
        found, stated = properties[name], stated_default(rows[name], element)
        if normalized(found.default) != normalized(stated):
            faults.append(f"{name} is {found.default!r} by default, not {stated!r}")
        faults += [f"{name}={nick} is not named" for nick in found.nicks if f"`{nick}`" not in page]
    assert not faults, "\n".join(sorted(faults))


if __name__ == "__main__":
    sys.exit(tap.run({element: partial(check, sys.argv[1], element) for element in ELEMENTS}))
