#!/usr/bin/env python3
"""How the time of `ojrun grade` grows from a class of 30 to one of 300, with an empty cache."""

import io
import os
import shutil
import statistics
from zipfile import ZipFile

from harness import OJRUN, Scoreboard, read_rows, scratch, seconds, write_cases

CASES = 5
ROUNDS = 3
RIGHT = "print(input())\n"
IN_C = "#include <stdio.h>\nint main(void) { int c; while ((c = getchar()) != EOF) putchar(c); }\n"


def zipped(name: str, text: str) -> bytes:
    contents = io.BytesIO()
    with ZipFile(contents, "w") as archive:
        archive.writestr(name, text)
    return contents.getvalue()


def write_class(size: int) -> None:
    """A zip from Moodle, in which every six students hand in the same kinds of file."""
    kinds: list[dict[str, str | bytes]] = [
        {"echo.py": RIGHT},
        {"echo.py": "print(-1)\n"},
        {"echo.py": RIGHT, "echo_old.py": "print(-1)\n"},
        {"echo.c": IN_C},
        {"homework.zip": zipped("homework/echo.py", RIGHT)},
        {"echo.pdf": "%PDF"},
    ]
    with ZipFile(f"{size}.zip", "w") as archive:
        for number in range(size):
            for name, contents in kinds[number % len(kinds)].items():
                folder = f"Student {number}_{number}_assignsubmission_file"
                archive.writestr(f"{folder}/{name}", contents)


def grade(size: int) -> float:
    for folder in (os.environ["XDG_CACHE_HOME"], "feedback"):
        shutil.rmtree(folder, ignore_errors=True)
    elapsed = seconds([OJRUN, "grade", f"{size}.zip", "tests", "--feedback", "feedback"])
    totals = [row["total"] for row in read_rows("ojrun-grades.csv")]
    if len(totals) != size or totals.count("100") != size * 4 // 6:
        raise SystemExit(f"the class of {size} did not get the right grades")
    return elapsed


def main() -> None:
    board = Scoreboard()
    with scratch():
        texts = [f"{number}\n" for number in range(CASES)]
        write_cases("tests", texts, texts)
        write_class(30)
        write_class(300)
        # Taking turns lets a change in the machine hit both alike.
        rounds = [(grade(30), grade(300)) for _ in range(ROUNDS)]
    small, large = (statistics.median(times) for times in zip(*rounds, strict=True))
    figure = f"{large / small:.2f} x ({large:.1f} / {small:.1f} s)"
    board.add("Grading 300 students, against 30", figure, "at most 11", large <= 11 * small)
    board.exit()


if __name__ == "__main__":
    main()
