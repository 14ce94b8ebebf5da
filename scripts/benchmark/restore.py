#!/usr/bin/env python3
"""The time of `--resume` in a fresh clone with a restored cache, against hashing the clone's files."""

import os
import random
import shutil
import statistics
from pathlib import Path

from harness import OJRUN, Scoreboard, read_rows, scratch, seconds, write_cases

PROBLEMS = 20
# The lines in each case of a problem: most are small, and a few are large.
LINES = [1] * 30 + [1000] * 15 + [200_000] * 5
HEADER = "#include <cassert>\ninline long twice(long x) { assert(x >= 0); return 2 * x; }\n"
CPP = """#include <cstdio>
#include "../lib/twice.h"
int main() { long x, sum = %d; while (scanf("%%ld", &x) == 1) sum += twice(x); printf("%%ld\\n", sum); }
"""
PYTHON = "import sys\nprint(%d + 2 * sum(map(int, sys.stdin)))\n"
HASH = ["sh", "-c", "find . -type f -exec sha256sum {} +"]


def write_project() -> None:
    for folder in (".git", "lib"):
        Path(folder).mkdir()
    Path("lib/twice.h").write_text(HEADER)
    for problem in range(PROBLEMS):
        cases = [[random.randrange(10**9) for _ in range(lines)] for lines in LINES]
        inputs = ["".join(f"{number}\n" for number in case) for case in cases]
        write_cases(f"p{problem}", inputs, [f"{problem + 2 * sum(case)}\n" for case in cases])
        Path(f"p{problem}/main.cpp").write_text(CPP % problem)
        Path(f"p{problem}/main.py").write_text(PYTHON % problem)


def main() -> None:
    board = Scoreboard()
    random.seed(0)
    with scratch():
        top = Path.cwd()
        (top / "first").mkdir()
        os.chdir("first")
        write_project()
        seconds([OJRUN, "--csv", top / "first.csv"])
        (top / ".cache").rename(top / "saved")
        (top / "first").rename(top / "origin")

        resuming, hashing = [], []
        for number in range(5):
            os.chdir(top)
            shutil.rmtree(".cache", ignore_errors=True)
            shutil.copytree("saved", ".cache")
            os.chdir(shutil.copytree("origin", f"job-{number}/clone"))
            hashing.append(seconds(HASH))
            resuming.append(seconds([OJRUN, "--resume"]))
            if not all(row["reused"] for row in read_rows()):
                raise SystemExit("a test was run again")
    ours, floor = statistics.median(resuming), statistics.median(hashing)
    figure = f"{ours / floor:.2f} x ({ours * 1e3:.0f} / {floor * 1e3:.0f} ms)"
    board.add(
        "A fresh clone with --resume, against sha256sum", figure, "at most 2", ours <= 2 * floor
    )
    board.exit()


if __name__ == "__main__":
    main()
