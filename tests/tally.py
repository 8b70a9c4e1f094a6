"""Count the test cases in Meson's JSON logs, and print `N passed, N failed` last."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

TAP_CASE = re.compile(r"^(not )?ok\b(.*# *SKIP)?", re.MULTILINE | re.IGNORECASE)
CHECK_SUMMARY = re.compile(r"^\d+%: Checks: (\d+), Failures: (\d+), Errors: (\d+)", re.MULTILINE)
PYTEST_SUMMARY = re.compile(r"^(?:\d+ \w+(?:, )?)+ in [\d.]+s", re.MULTILINE)
PYTEST_COUNT = re.compile(r"(\d+) (passed|skipped|failed|error)")
OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}


def count_cases(result: str, output: str) -> Counter[str]:
    """A program reports in TAP or as gst-check or pytest does, or else is a single case."""
    cases: Counter[str] = Counter()
    for failed, skipped in TAP_CASE.findall(output):
        cases["failed" if failed else "skipped" if skipped else "passed"] += 1
    for checks, failures, errors in CHECK_SUMMARY.findall(output):
        cases["failed"] += int(failures) + int(errors)
        cases["passed"] += int(checks) - int(failures) - int(errors)
    for count, word in PYTEST_COUNT.findall(" ".join(PYTEST_SUMMARY.findall(output))):
        cases["failed" if word == "error" else word] += int(count)
    if CHECK_SUMMARY.search(output):  # it knows no skips, and counts such a case as passed
        cases["passed"] -= cases["skipped"]

    outcome = OUTCOMES.get(result, "failed")
    if result == "EXPECTEDFAIL" or not cases.total():
        return Counter({outcome: 1})
    if outcome == "failed" and not cases["failed"]:  # a crash, a leak or a timeout
        cases["failed"] = 1
    return cases


def main() -> int:
    total: Counter[str] = Counter()
    for log in sys.argv[1:]:
        for line in Path(log).read_text().splitlines():
            program = json.loads(line)
            total += count_cases(program["result"], program.get("stdout", ""))
    if total["skipped"]:
        print(f"{total['skipped']} skipped")
    print(f"{total['passed']} passed, {total['failed']} failed")
    return 1 if total["failed"] or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
