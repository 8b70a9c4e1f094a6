"""Runs checks side by side, and reports them in TAP."""

import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor


class Skipped(Exception):
    pass


def _report(name: str, check: Callable[[], None]) -> str:
    try:
        check()
    except Skipped as reason:
        return f"ok - {name} # SKIP {reason}"
    except (AssertionError, OSError) as failure:
        print(f"{name}: {failure}", file=sys.stderr)
        return f"not ok - {name}"
    return f"ok - {name}"


def run(checks: Mapping[str, Callable[[], None]]) -> int:
    assert checks, "found nothing to check"
    print(f"1..{len(checks)}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = list(pool.map(_report, checks, checks.values()))
    print(*reports, sep="\n")
    return any(report.startswith("not ok") for report in reports)
