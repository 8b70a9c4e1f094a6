#!/usr/bin/env python3
"""Builds the CUDA modules, and reads the assembler's reports on them.

modules.py compile REPORT NVCC ARGUMENT...   runs nvcc and keeps its report
modules.py embed OUTPUT.c FILE...            writes modules.h's tables from fatbins and reports
modules.py emulate OUTPUT.cpp SOURCE REPORT  lists a module's kernels for the stand-in driver
modules.py check REPORT...                   fails if a kernel spills or has local memory
"""

import re
import struct
import subprocess
import sys
from pathlib import Path

REPORT_LINE = re.compile(r"ptxas info|\s+\d+ bytes stack frame")
ENTRY = re.compile(r"Compiling entry function '(\w+)' for '(\w+)'")
FRAME = re.compile(r"(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads")


def kernel_names(report: Path) -> list[str]:
    return sorted({name for name, _ in ENTRY.findall(report.read_text())})


def compile_module(report: str, *nvcc: str) -> int:
    result = subprocess.run([*nvcc, "-Xptxas=-v"], stderr=subprocess.PIPE, text=True, check=False)
    Path(report).write_text(result.stderr)
    for line in result.stderr.splitlines():
        if not REPORT_LINE.match(line):
            print(line, file=sys.stderr)
    return result.returncode


def embed(output: str, *files: str) -> int:
    fatbins = [Path(file) for file in files if file.endswith(".fatbin")]
    lines = ['#include "cuda/modules.h"']
    modules: list[str] = []
    kernels: list[tuple[str, int]] = []
    for index, fatbin in enumerate(fatbins):
        data = fatbin.read_bytes()
        words = struct.iter_unpack("<Q", data + bytes(-len(data) % 8))
        lines += [f"static const uint64_t fatbin{index}[] = {{", *(f"{w:#x}," for (w,) in words)]
        lines += ["};"]
        modules.append(f'{{"{fatbin.stem}", fatbin{index}}},')
        kernels += [(name, index) for name in kernel_names(fatbin.with_suffix(".report"))]

    lines += ["const EkModule ek_modules[] = {", *modules, "};"]
    lines += [f"const int ek_n_modules = {len(modules)};", "const EkKernel ek_kernels[] = {"]
    lines += [f'{{"{name}", {index}}},' for name, index in sorted(kernels)]
    lines += ["};", f"const int ek_n_kernels = {len(kernels)};", ""]
    Path(output).write_text("\n".join(lines))
    return 0


def emulate(output: str, source: str, report: str) -> int:
    lines = ['#include "language.hpp"', f'#include "{Path(source).resolve()}"']
    lines += [f"STAND_IN_KERNEL({name});" for name in kernel_names(Path(report))]
    Path(output).write_text("\n".join([*lines, ""]))
    return 0


def check(*reports: str) -> int:
    n_frames = n_faults = 0
    for report in reports:
        kernel = ""
        for line in Path(report).read_text().splitlines():
            if entry := ENTRY.search(line):
                kernel = f"{entry[1]} on {entry[2]}"
            elif frame := FRAME.search(line):
                n_frames += 1
                if any(int(size) for size in frame.groups()):
                    n_faults += 1
                    print(f"{kernel}: {frame[0]}")
    print(f"{n_faults} of {n_frames} compiled functions use local memory")
    return int(n_faults > 0 or n_frames == 0)


def main(command: str, *arguments: str) -> int:
    if command == "compile":
        return compile_module(*arguments)
    if command == "embed":
        return embed(*arguments)
    if command == "emulate":
        return emulate(*arguments)
    return check(*arguments)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
