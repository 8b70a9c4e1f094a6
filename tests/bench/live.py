"""How old a healthy camera's frames are behind padstack, while other cameras fail."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median, quantiles

from measure import Result
from rig import BenchError

SECONDS_PER_PHASE = 10
ALLOWED_DELAY = 100  # ms
PHASES = ("no fault", "one absent", "one stalled, one gone", "reconnecting")


@cache
def ages() -> dict[str, list[float]]:
    """In ms. The system's Python has PyGObject."""
    script = Path(__file__).resolve().parents[1] / "docs/rtsp.py"
    command = ["/usr/bin/python3", str(script), str(SECONDS_PER_PHASE)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise BenchError(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


@dataclass(frozen=True)
class AgeRow:
    name: str

    def measure(self) -> Result:
        own, limit = ages()[self.name], median(ages()["no fault"]) + ALLOWED_DELAY
        most = quantiles(own, n=10)[-1]  # the machine may hold up a few
        cells = {
            "median, ms": f"{median(own):.0f}",
            "90% within, ms": f"{most:.0f}",
            "all within, ms": f"{max(own):.0f}",
            "target": f"90% ≤ {limit:.0f}",
        }
        return Result(cells, most > limit, most)


def age_rows() -> Iterator[AgeRow]:
    yield from map(AgeRow, PHASES)
