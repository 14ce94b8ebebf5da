#!/usr/bin/env python3
"""The memory of `ojrun eval` for 100,000 samples and a problems file of 2 GiB."""

import base64
import json
import pickle
import random
import zlib
from pathlib import Path

from harness import OJRUN, Scoreboard, peak_mib, read_rows, scratch

MIB = 1 << 20
PROBLEMS = 500
SAMPLES_EACH = 200
# These problems have lines of about 64 MiB. The others' statements fill the rest of the file.
LARGE_PROBLEMS = 4
STATEMENT_BYTES = 2048 * MIB // PROBLEMS
RIGHT = "print(len(input()))\n"
# Equal samples are built once for each batch, so one that does not compile costs almost nothing.
BROKEN = "# " + "x" * 1000 + "\nprint(\n"


def problem(number: int) -> str:
    """A line in the shape of LiveCodeBench."""
    is_large = number % (PROBLEMS // LARGE_PROBLEMS) == 0
    sizes = [6 * MIB] * 8 if is_large else [6]
    inputs = [base64.b64encode(random.randbytes(size)).decode() for size in sizes]
    cases = json.dumps([{"input": text, "output": str(len(text))} for text in inputs])
    return json.dumps(
        {
            "question_id": number,
            "question_content": "" if is_large else "x" * STATEMENT_BYTES,
            "public_test_cases": "[]",
            "private_test_cases": base64.b64encode(zlib.compress(pickle.dumps(cases), 1)).decode(),
        }
    )


def main() -> None:
    board = Scoreboard()
    random.seed(0)
    with scratch():
        with open("problems.jsonl", "w") as problems, open("samples.jsonl", "w") as samples:
            for number in range(PROBLEMS):
                print(problem(number), file=problems)
                for code in [RIGHT] + [BROKEN] * (SAMPLES_EACH - 1):
                    print(json.dumps({"question_id": number, "code": code}), file=samples)
        size = Path("problems.jsonl").stat().st_size / (1024 * MIB)
        peak = peak_mib([OJRUN, "eval", "problems.jsonl", "samples.jsonl", "--jobs", "2"])
        verdicts = [row["verdict"] for row in read_rows()]
    if verdicts != (["AC"] + ["CE"] * (SAMPLES_EACH - 1)) * PROBLEMS:
        raise SystemExit("the samples did not get the right verdicts")
    board.at_most(f"{len(verdicts):,} samples, {size:.1f} GiB of problems", peak, "MiB", 256)
    board.exit()


if __name__ == "__main__":
    main()
