"""Usage: links.py. Checks that the manual's links lead to files and headings that exist."""

import re
import sys
from functools import partial
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_broken(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return not target.exists() or (anchor and anchor not in anchors(target))


def check(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    broken = [link for link in links if is_broken(page, link)]
    assert not broken, broken


if __name__ == "__main__":
    pages = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
    sys.exit(tap.run({str(page.relative_to(ROOT)): partial(check, page) for page in pages}))
