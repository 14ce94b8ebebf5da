#!/usr/bin/env python3
"""How often `ojrun history` pins a slowdown of 5% to its commit, among 200 that all change the solver."""

import argparse
import os
import random
import shutil
import subprocess
import time

from confidence import GIT, calibrate, competing_load, write_source
from harness import OJRUN, Scoreboard, read_rows, scratch

COMMITS = 200
MOST_TIMED = 20


def make_repository(planted: int) -> str:
    """Returns the hash of the commit that adds the work."""
    shutil.rmtree(".git", ignore_errors=True)
    subprocess.run([*GIT, "init", "--quiet"], check=True)
    for number in range(COMMITS + 1):
        write_source("main.c", 1050 if number >= planted else 1000, number + 2)
        subprocess.run([*GIT, "add", "main.c", "tests"], check=True)
        subprocess.run([*GIT, "commit", "--quiet", "-m", f"Change {number}"], check=True)
    revision = f"HEAD~{COMMITS - planted}"
    return subprocess.check_output([*GIT, "rev-parse", revision], text=True).strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--load", type=int, default=0, help="competing processes")
    arguments = parser.parse_args()
    board, positions = Scoreboard(), random.Random(0)
    pinned, most_timed, spent = 0, 0, 0.0
    with scratch():
        os.mkdir("project")
        os.chdir("project")
        calibrate(0.01)
        with competing_load(arguments.load):
            for _ in range(arguments.trials):
                culprit = make_repository(positions.randint(1, COMMITS))
                started = time.monotonic()
                command = [OJRUN, "history", f"HEAD~{COMMITS}..", "main.c", "tests", "--quiet"]
                subprocess.run([*command, "--summary", "history.csv"], check=False)
                spent += time.monotonic() - started
                rows = read_rows("history.csv")
                os.remove("history.csv")
                timed = sum(bool(row["ratio"]) for row in rows)
                slower = [row["commit"] for row in rows if row["step"] == "slower"]
                pinned += slower == [culprit] and timed <= MOST_TIMED
                most_timed = max(most_timed, timed)
    trials = arguments.trials
    figure = f"{pinned} of {trials}, {spent / trials:.0f} s each, {most_timed} timed at most"
    board.add("Only the planted commit is called slower", figure, "95%", pinned >= 0.95 * trials)
    board.exit()


if __name__ == "__main__":
    main()
