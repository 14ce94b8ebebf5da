#!/usr/bin/env python3
"""Time and memory at up to a million runs, and the time that discovery takes. It needs 15 minutes.

An argument gives the largest number of runs.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from harness import (
    HERE,
    OJRUN,
    Scoreboard,
    compile_c,
    in_turns,
    peak_mib,
    peak_mib_so_far,
    scratch,
    seconds,
    write_cases,
)

CASES = 2000
JOBS = "2"
LAYOUTS = {
    "in one folder": ("tests/{number}.in", "tests/{number}.out"),
    "in two folders": ("tests/input/input{number}.txt", "tests/output/output{number}.txt"),
    "of 500 problems": ("p{problem}/tests/{number}.in", "p{problem}/tests/{number}.out"),
}


def many_runs(board: Scoreboard, runs: int) -> None:
    """The machine's speed drifts, so ojrun is paused again and again for the floor to take a turn."""
    solvers = Path(f"class-{runs}")
    solvers.mkdir()
    for number in range(runs // CASES):
        os.link("copy", solvers / f"student-{number}")
    floor = ["./floor", JOBS, "./copy", "tests", str(CASES)]
    turn = seconds(floor) * min(8, runs / CASES / 10)
    named = [f"--solver={path}" for path in solvers.iterdir()]
    elapsed, floor_times, peak = 0.0, [], 0.0
    started = time.perf_counter()
    process = subprocess.Popen(
        [OJRUN, "-j", JOBS, "tests", *named], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        peak = max(peak, peak_mib_so_far(process.pid))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.02)
        if time.perf_counter() - started > turn or process.returncode is not None:
            process.send_signal(signal.SIGSTOP)
            elapsed += time.perf_counter() - started
            floor_times.append(seconds(floor))
            process.send_signal(signal.SIGCONT)
            started = time.perf_counter()
    with open("ojrun-report.csv") as report:
        if process.returncode != 0 or sum(1 for _ in report) != runs + 1:
            raise SystemExit(f"the run of {runs} exited with {process.returncode}, or lacks rows")
    floor_time = sum(floor_times) / len(floor_times) * runs / CASES
    figure = f"{elapsed / floor_time:.2f} x floor ({elapsed:.1f} / {floor_time:.1f} s)"
    board.add(f"{runs:,} tiny runs", figure, "at most 1.3", elapsed <= 1.3 * floor_time)
    board.at_most("  the harness's own memory", peak, "MiB", 256)


def grading(board: Scoreboard) -> None:
    """Reads the report that the last run has left, as a merge of shards would."""
    started = time.perf_counter()
    peak = peak_mib([OJRUN, "report", "ojrun-report.csv", "--csv", "all.csv", "--grades", "g.csv"])
    figure = f"{peak:.0f} MiB, in {time.perf_counter() - started:.1f} s"
    board.add("  its report, merged and graded", figure, "at most 256", peak <= 256)


def discovery(board: Scoreboard, layout: str, input_name: str, answer_name: str) -> None:
    """Each folder in which the names put `tests` is a problem with one solver."""
    top = Path(tempfile.mkdtemp(dir="."))
    for number in range(100_000):
        for name in (input_name, answer_name):
            path = top / name.format(number=number, problem=number // 200)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("1\n")
    for tests in [*top.glob("tests"), *top.glob("*/tests")]:
        shutil.copy(HERE / "copy.c", tests.parent)
    times = in_turns({"find": ["find", top], "ojrun": [OJRUN, "list", top]}, rounds=11)
    own, other = times["ojrun"], times["find"]
    figure = f"{own / other:.2f} x find ({own * 1e3:.0f} / {other * 1e3:.0f} ms)"
    board.add(f"Discovering 100,000 cases {layout}", figure, "at most 2", own <= 2 * other)


def main() -> None:
    board, most = Scoreboard(), int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    with scratch():
        compile_c(HERE / "floor.c")
        compile_c(HERE / "copy.c")
        texts = [f"{number}\n" for number in range(CASES)]
        write_cases("tests", texts, texts)
        for runs in (runs for runs in (10_000, 100_000, 1_000_000) if runs <= most):
            many_runs(board, runs)
            grading(board)
        for layout, names in LAYOUTS.items():
            discovery(board, layout, *names)
    board.exit()


if __name__ == "__main__":
    main()
