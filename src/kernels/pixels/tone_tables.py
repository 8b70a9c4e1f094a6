#!/usr/bin/env python3
"""Usage: tone_tables.py HEADER

Writes the initialiser of tone.h's EkToneTables. The curves are those of ITU-R BT.2100 and sRGB.
"""

import math
import struct
import sys
from collections.abc import Iterable
from pathlib import Path

SIGNAL_WHITE = 4095
LIGHT_WHITE = 8191
REFERENCE_WHITE = 203  # cd/m2
HLG_DISPLAY = 1000  # cd/m2, whose system gamma is 1.2
GAIN_OCTAVES, GAINS_PER_OCTAVE = 24, 128


def pq_light(signal: float) -> float:
    m1, m2, c1, c2, c3 = 2610 / 16384, 2523 / 32, 107 / 128, 2413 / 128, 2392 / 128
    power = math.pow(signal, 1 / m2)
    return 10000 / REFERENCE_WHITE * math.pow(max(power - c1, 0) / (c2 - c3 * power), 1 / m1)


def hlg_light(signal: float) -> float:
    a, b, c = 0.17883277, 0.28466892, 0.55991073
    return signal * signal / 3 if signal <= 0.5 else (math.exp((signal - c) / a) + b) / 12


def hlg_gain(index: int) -> float:
    """In the middle of the luminances that share the index."""
    octave, step = divmod(index, GAINS_PER_OCTAVE)
    luminance = math.ldexp(1 + (step + 0.5) / GAINS_PER_OCTAVE, octave - GAIN_OCTAVES)
    return HLG_DISPLAY / REFERENCE_WHITE * math.pow(luminance, 0.2)


def srgb_level(light: float) -> int:
    signal = 12.92 * light if light <= 0.0031308 else 1.055 * math.pow(light, 1 / 2.4) - 0.055
    return round(255 * signal)


def floats(values: Iterable[float]) -> list[str]:
    """Nine digits name a float exactly."""
    return [f"{struct.unpack('f', struct.pack('f', value))[0]:.8e}F" for value in values]


def main() -> None:
    signals = [i / SIGNAL_WHITE for i in range(SIGNAL_WHITE + 1)]
    tables = [
        floats(map(pq_light, signals)),
        floats(map(hlg_light, signals)),
        floats(map(hlg_gain, range(GAIN_OCTAVES * GAINS_PER_OCTAVE + 1))),
        [str(srgb_level(i / LIGHT_WHITE)) for i in range(LIGHT_WHITE + 1)],
    ]
    Path(sys.argv[1]).write_text("".join("{" + ",\n".join(table) + "},\n" for table in tables))


if __name__ == "__main__":
    main()
