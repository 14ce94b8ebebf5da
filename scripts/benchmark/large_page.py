#!/usr/bin/env python3
"""How long a browser takes to open an HTML report of 100,000 rows."""

import json
import random
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from harness import HERE, OJRUN, ROOT, Scoreboard, scratch, seconds


class Shape(NamedTuple):
    name: str
    problems: int
    solvers: int
    cases: int
    failing_share: float
    job: str = ""


SHAPES = [
    Shape("100 problems", 100, 10, 100, 0.1),
    Shape("50,000 cases", 1, 2, 50_000, 0.1),
    Shape("1,000 solvers", 1, 1000, 100, 0.1),
    Shape("100,000 samples", 10_000, 10, 1, 0.5, job="j321001c050c2-100000-k1.10"),
]


def failure(rng: random.Random, solver: str, case: str) -> dict[str, object]:
    expected, output = (str(rng.randrange(10**9)) for _ in range(2))
    lines = [" ".join(str(rng.randrange(10**6)) for _ in range(8)) for _ in range(4)]
    diff = [{"sign": "-", "line": 1, "text": expected}, {"sign": "+", "line": 1, "text": output}]
    return {
        "verdict": "WA",
        "message": f'line 1, column 1: expected "{expected}", got "{output}"',
        "detail": {"input": lines, "diff": diff, "repeat": f"ojrun {solver} {case}.in"},
    }


def write_page(shape: Shape, page: str) -> None:
    rng = random.Random(1)
    rows = []
    for problem in range(shape.problems):
        for solver in range(shape.solvers):
            for case in range(shape.cases):
                size = int(10 ** rng.uniform(1, 7))
                cpu_ms = round(1 + size * rng.uniform(2e-5, 8e-5), 3)
                row: dict[str, object] = {
                    "problem": f"problem-{problem}",
                    "solver": f"solver-{solver}.cpp",
                    "case": f"random-{case}",
                    "verdict": "AC",
                    "cpu_ms": cpu_ms,
                    "wall_ms": cpu_ms + 1,
                    "memory_kib": rng.randrange(2000, 200_000),
                    "time_limit_ms": 1000,
                    "input_bytes": size,
                    "job": shape.job,
                }
                if rng.random() < shape.failing_share:
                    row |= failure(rng, f"solver-{solver}.cpp", f"random-{case}")
                rows.append(row)
    Path("rows.json").write_text(json.dumps({"version": 1, "rows": rows}))
    seconds([OJRUN, "report", "rows.json", "--html", page], success=1)


def main() -> None:
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    browsers = [path for path in (shutil.which("chromium"), firefox) if path]
    if not browsers:
        raise SystemExit("this needs chromium or firefox")
    subprocess.run([ROOT / "scripts/install-html-tools"], check=True)
    board = Scoreboard()
    with scratch():
        pages = [f"{number}.html" for number in range(len(SHAPES))]
        for shape, page in zip(SHAPES, pages, strict=True):
            write_page(shape, page)
        for browser in browsers:
            command = ["node", str(HERE / "open_page.mjs"), browser, *pages]
            lines = subprocess.check_output(command, text=True).splitlines()
            for shape, page, line in zip(SHAPES, pages, lines, strict=True):
                opening, filtering = map(float, line.split())
                megabytes = Path(page).stat().st_size / 1e6
                work = f"Opening {shape.name} ({megabytes:.0f} MB), {Path(browser).name}"
                figure = f"{opening:.2f} s, and {filtering:.2f} s to filter"
                board.add(work, figure, "under 3", opening < 3)
    board.exit()


if __name__ == "__main__":
    main()
