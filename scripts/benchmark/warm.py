#!/usr/bin/env python3
"""What warm starts save: in a plain run, in `stress` and in `eval`.

Usage: warm.py [--before BINARY]

`stress` is compared with that older release, or else with `--cold`.
"""

import argparse
import json
import os
from pathlib import Path

from harness import OJRUN, Command, Scoreboard, in_turns, scratch, write_cases

JOBS = ["--jobs", "2"]
SUM = "print(sum(map(int, input().split())))\n"
GENERATOR = """import random, sys
random.seed(int(sys.argv[1]))
print(*(random.randint(1, 99) for _ in range(random.randint(1, 9))))
"""
BRUTE = """total = 0
for word in input().split():
    total += int(word)
print(total)
"""
PROMPT = "from typing import List\n\n\ndef total(numbers: List[int]) -> int:\n"
TEST = "def check(candidate):\n    assert candidate([1, 2]) == 3\n    assert candidate([]) == 0\n"


def compare(board: Scoreboard, work: str, slow: Command, warm: Command, target: float) -> None:
    times = in_turns({"slow": slow, "warm": warm}, rounds=3)
    ratio = times["slow"] / times["warm"]
    figure = f"{ratio:.1f} x ({times['warm']:.2f} / {times['slow']:.2f} s)"
    board.add(work, figure, f"at least {target:g}", ratio >= target)


def plain_run(board: Scoreboard) -> None:
    write_cases("sum", [f"{n} 1\n" for n in range(300)], [f"{n + 1}\n" for n in range(300)])
    Path("sum/sum.py").write_text(SUM)
    run = [OJRUN, "sum", *JOBS]
    compare(board, "300 tiny cases", [*run, "--cold"], [*run, "--warm"], 8)


def stress(board: Scoreboard, before: str | None) -> None:
    write_cases("search", ["1 2\n"], ["3\n"])
    for name, text in {"sum.py": SUM, "gen.py": GENERATOR, "brute.py": BRUTE}.items():
        Path("search", name).write_text(text)
    words = ["stress", "search", "--tries", "400", *JOBS]
    slow = [before, *words] if before else [OJRUN, *words, "--cold"]
    compare(board, "400 tries of stress", slow, [OJRUN, *words], 6)


def evaluate(board: Scoreboard) -> None:
    """Samples in HumanEval's shape. They all differ, and every third is wrong."""
    with open("problems.jsonl", "w") as problems, open("samples.jsonl", "w") as samples:
        for task in range(50):
            problem = {"task_id": task, "prompt": PROMPT, "entry_point": "total", "test": TEST}
            print(json.dumps(problem), file=problems)
            for number in range(9):
                code = f"    return sum(numbers) + {int(number % 3 == 0)}  # {task} {number}\n"
                print(json.dumps({"task_id": task, "completion": code}), file=samples)
    run = [OJRUN, "eval", "problems.jsonl", "samples.jsonl", *JOBS]
    compare(board, "eval of 450 samples, under strict", [*run, "--cold"], run, 8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before", type=os.path.abspath, metavar="BINARY")
    before = parser.parse_args().before
    board = Scoreboard()
    with scratch():
        plain_run(board)
        stress(board, before)
        evaluate(board)
    board.exit()


if __name__ == "__main__":
    main()
