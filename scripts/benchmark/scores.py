#!/usr/bin/env python3
"""How often comparisons by score are right: of identical random solvers, and in a sweep."""

import argparse
import subprocess
from pathlib import Path

from harness import HERE, OJRUN, Scoreboard, compile_c, read_rows, scratch

CASES = 100
GRID = "A={0..7} B={0..3}"
SETTINGS = 32


def run(*arguments: str) -> int:
    rules = ["tests", "--checker", "points", "--objective", "max"]
    return subprocess.run([OJRUN, *arguments, *rules], capture_output=True, check=False).returncode


def twins(board: Scoreboard, trials: int) -> None:
    told_apart, failed = 0, 0
    for _ in range(trials):
        run("compare", "-s", "noisy", "--with", "TWIN=1", "--summary", "ratios.csv")
        told_apart += any(
            row["conclusion"] in ("better", "worse") for row in read_rows("ratios.csv")
        )
        run("-s", "noisy", "--csv", "baseline.csv")
        failed += run("-s", "noisy", "--baseline", "baseline.csv") != 0
    for work, count in (
        ("Twins called better or worse", told_apart),
        ("Gate fails on a twin", failed),
    ):
        board.add(work, f"{count} of {trials}", "at most 5%", count <= 0.05 * trials)


def sweeps(board: Scoreboard, trials: int) -> None:
    successes, all_runs = 0, []
    for _ in range(trials):
        run("compare", "-s", "noisy", "--with", GRID, "--summary", "ratios.csv")
        winner = read_rows("ratios.csv")[0]["solver"]
        setting = dict(word.split("=") for word in winner[winner.index("(") + 1 : -1].split())
        quality = float(subprocess.check_output(["./noisy", "quality"], env=setting))
        runs = sum(row["verdict"] != "SKIP" for row in read_rows()) / (CASES * SETTINGS)
        all_runs.append(runs)
        successes += quality >= 0.995 and runs <= 0.25
    figure = f"{successes} of {trials}, {min(all_runs):.0%} to {max(all_runs):.0%} of the runs"
    work = "A sweep is within 0.5%, in a quarter of the runs"
    board.add(work, figure, "at least 95%", successes >= 0.95 * trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20, help="five times as many for the twins")
    trials = parser.parse_args().trials
    board = Scoreboard()
    with scratch():
        compile_c(HERE / "noisy.c")
        Path("points").write_text('#!/bin/sh\nread -r n <"$2"; echo "points $n" >&2; exit 7\n')
        Path("points").chmod(0o755)
        Path("tests").mkdir()
        for case in range(1, CASES + 1):
            Path(f"tests/{case}.in").write_text(f"{case * case * 1000}\n")
        twins(board, 5 * trials)
        sweeps(board, trials)
    board.exit()


if __name__ == "__main__":
    main()
