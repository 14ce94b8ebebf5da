#!/usr/bin/env python3
"""How long users wait for C++: against bare g++, and against an earlier release of ojrun."""

import argparse
import itertools
import os
import shutil
import statistics
from collections.abc import Callable, Mapping
from pathlib import Path

from harness import OJRUN, Command, Scoreboard, in_turns, scratch, seconds, write_cases

SOLVER = """\
#include <bits/stdc++.h>
using namespace std;

int main() {
    int count;
    cin >> count;
    vector<long long> numbers(count);
    for (auto& number : numbers) cin >> number;
    sort(numbers.begin(), numbers.end());
    cout << numbers[count / 2] << "\\n";
}
"""
BARE_GCC = ["g++", "-std=gnu++20", "-O2", "-DONLINE_JUDGE", "-pthread", "main.cpp", "-o", "../main"]
EDITS = itertools.count()


def judge(binary: str, cases: str, cache: str) -> Command:
    variable = f"XDG_CACHE_HOME={Path('..', cache).resolve()}"
    return ["env", variable, binary, "--jobs", "2", "main.cpp", cases]


def save() -> None:
    Path("main.cpp").write_text(f"{SOLVER}int edit = {next(EDITS)};\n")


def save_and_empty_the_cache() -> None:
    save()
    shutil.rmtree("../empty", ignore_errors=True)


def each_after(
    prepare: Callable[[], None], commands: Mapping[str, Command], rounds: int
) -> dict[str, float]:
    """Each command's median time, taking turns. `prepare` comes before each, and is not timed."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            prepare()
            times[name].append(seconds(command))
    return {name: statistics.median(series) for name, series in times.items()}


def add_ratio(board: Scoreboard, work: str, times: Mapping[str, float], most: float) -> None:
    """Compares the first of two times with the second."""
    (_, own), (other_name, other) = times.items()
    figure = f"{own / other:.2f} x {other_name} ({own * 1e3:.0f} / {other * 1e3:.0f} ms)"
    board.add(work, figure, f"at most {most:.2g}", own <= most * other)


def save_to_verdict(board: Scoreboard, rounds: int) -> None:
    commands = {"ojrun": judge(OJRUN, "three", "kept"), "g++": BARE_GCC}
    each_after(save, commands, 1)
    second = each_after(save, commands, 1)
    print(f"The second build precompiles the header: {second['ojrun'] / second['g++']:.1f} x g++")
    add_ratio(board, "Save to verdict", each_after(save, commands, rounds), 1 / 3)


def against_release(board: Scoreboard, before: str, rounds: int) -> None:
    first = {"ojrun": judge(OJRUN, "three", "empty"), "before": judge(before, "three", "empty")}
    times = each_after(save_and_empty_the_cache, first, rounds)
    add_ratio(board, "The first run, with an empty cache", times, 1)

    numbers = range(2000)
    write_cases("tiny", [f"1\n{number}\n" for number in numbers], [f"{n}\n" for n in numbers])
    tiny = {"ojrun": judge(OJRUN, "tiny", "kept"), "before": judge(before, "tiny", "before")}
    add_ratio(board, "2,000 tiny cases of a C++ solver", in_turns(tiny, rounds), 0.6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before", type=Path, metavar="BINARY", help="an earlier ojrun")
    parser.add_argument("--rounds", type=int, default=11)
    arguments = parser.parse_args()
    before = arguments.before and str(arguments.before.resolve())
    board = Scoreboard()
    with scratch():
        Path("problem").mkdir()
        os.chdir("problem")
        write_cases("three", ["1\n5\n", "3\n3 1 2\n", "2\n7 7\n"], ["5\n", "2\n", "7\n"])
        save_to_verdict(board, arguments.rounds)
        if before:
            against_release(board, before, arguments.rounds)
    board.exit()


if __name__ == "__main__":
    main()
