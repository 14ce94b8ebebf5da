#!/usr/bin/env python3
"""What ojrun costs beyond its solvers, as ratios to floor.c and to other tools.

The other tools are timed where they are on PATH: `toster` (crates.io), and `oj` and
`verifyproblem` (PyPI's online-judge-tools and problemtools).
"""

import os
import random
import shutil
import statistics
from pathlib import Path

from harness import (
    HERE,
    OJRUN,
    Command,
    Scoreboard,
    compile_c,
    in_turns,
    peak_mib,
    scratch,
    seconds,
    write_cases,
)

JOBS = "2"


def judge(folder: str, *flags: str) -> Command:
    return [OJRUN, "-j", JOBS, "copy", folder, *flags]


def floor(folder: str, count: int) -> Command:
    return ["./floor", JOBS, "./copy", folder, str(count)]


def add_ratio(board: Scoreboard, work: str, time: float, floor_time: float, most: float) -> None:
    figure = f"{time / floor_time:.2f} x floor ({time * 1e3:.0f} / {floor_time * 1e3:.0f} ms)"
    board.add(work, figure, f"at most {most}", time <= most * floor_time)


def tiny_cases(board: Scoreboard) -> None:
    texts = [f"{number}\n" for number in range(2000)]
    write_cases("tiny", texts, texts)
    strict = judge("tiny", "--sandbox", "strict")
    times = in_turns({"floor": floor("tiny", 2000), "ojrun": judge("tiny"), "strict": strict}, 11)
    add_ratio(board, "2,000 tiny cases", times["ojrun"], times["floor"], 1.15)
    extra_ms = (times["strict"] - times["ojrun"]) * int(JOBS) / len(texts) * 1e3
    board.at_most("  each run under strict", extra_ms, "ms more", 1)

    os.environ["RAYON_NUM_THREADS"] = JOBS
    others: dict[str, Command] = {
        "toster": ["toster", "--io", "tiny", "./copy"],
        "oj": ["oj", "test", "--command", "./copy", "--directory", "tiny", "--jobs", JOBS],
    }
    for name, command in others.items():
        if shutil.which(name) is None:
            print(f"  {name} is not installed")
            continue
        times = in_turns({name: command, "ojrun": judge("tiny")}, rounds=3)
        ratio = times[name] / times["ojrun"]
        board.add(f"  the same with {name}", f"{ratio:.2f} x ojrun", "above 1", ratio > 1)


def large_cases(board: Scoreboard) -> None:
    numbers = random.Random(1)
    lines = (" ".join(str(numbers.randrange(10**6)) for _ in range(10)) for _ in range(14_500))
    text = ("\n".join(lines) + "\n") * 50
    write_cases("large", [text] * 4, [text] * 4)
    write_cases("spaced", [text] * 4, [text.replace(" ", "  ").replace("\n", " \r\n")] * 4)
    commands = {"floor": floor("large", 4), "large": judge("large"), "spaced": judge("spaced")}
    times = in_turns(commands, rounds=11)
    add_ratio(board, "4 cases of 50 MB", times["large"], times["floor"], 1.05)
    board.at_most("  the harness's own memory", peak_mib(judge("large")), "MiB", 32)
    add_ratio(board, "  with other white space at every token", times["spaced"], times["floor"], 4)


def floats(board: Scoreboard) -> None:
    script = shutil.which("verifyproblem")
    pattern = "lib/*/*-packages/problemtools/support/default_validator"
    validator = script and next(Path(script).resolve().parent.parent.glob(pattern), None)
    if not validator:
        print("  problemtools is not installed")
        return
    numbers = random.Random(2)
    values = [numbers.uniform(-1000, 1000) for _ in range(4_000_000)]
    output, answer = ("".join(f"{value:.{digits}f}\n" for value in values) for digits in (9, 7))
    write_cases("floats", [output], [answer])
    theirs: Command = [validator, "floats/1.in", "floats/1.out", "./", "float_tolerance", "1e-6"]
    # Our side also pays for starting up and for running the solver.
    rounds = [
        (seconds(theirs, stdin="floats/1.in", success=42), seconds(judge("floats", "-e", "1e-6")))
        for _ in range(5)
    ]
    other, own = (statistics.median(series) for series in zip(*rounds, strict=True))
    figure = f"{other / own:.1f} x as fast ({own * 1e3:.0f} / {other * 1e3:.0f} ms)"
    board.add("4 million floats, against problemtools", figure, "at least 10", other >= 10 * own)


def round_trips(board: Scoreboard) -> None:
    rounds, rally = 100_000, compile_c(HERE / "rally.c")
    write_cases("talk", [f"{rounds}\n"], [""])
    commands = {
        "pipes": [rally, "talk/1.in"],
        "ojrun": [OJRUN, rally, "talk", "--interactor", rally, "-t", "60"],
    }
    times = in_turns(commands, rounds=11)
    own, bare = (times[name] / rounds * 1e6 for name in ("ojrun", "pipes"))
    figure = f"{own / bare:.2f} x bare pipes ({own:.1f} / {bare:.1f} us)"
    board.add("A round trip with an interactor", figure, "at most 1.2", own <= 1.2 * bare)


def stress(board: Scoreboard) -> None:
    tries, generator = 2000, compile_c(HERE / "numbers.c")
    shutil.copy("copy", "brute")
    loop = f"""for ((seed = 1; seed <= {tries}; seed++)); do
        {generator} $seed >in && ./copy <in >out && ./brute <in >ans && diff -q out ans || exit 1
    done"""
    roles = ["-s", "copy", "--reference", "brute", "--generator", generator]
    own = [OJRUN, "stress", "one", "-j", JOBS, "--tries", str(tries), *roles]
    times = in_turns({"loop": ["bash", "-c", loop], "ojrun": own}, rounds=3)
    ours, theirs = (tries / times[name] for name in ("ojrun", "loop"))
    figure = f"{ours / theirs:.1f} x ({ours:.0f} / {theirs:.0f} a second)"
    board.add("Tries of stress, against a shell loop", figure, "at least 1.5", ours >= 1.5 * theirs)


def start_up(board: Scoreboard) -> None:
    write_cases("one", ["1\n"], ["1\n"])
    rust = "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }"
    Path("copy.rs").write_text(rust)
    commands = {
        "solver": ["./copy"],
        "C": [OJRUN, "copy.c", "one"],
        "Rust": [OJRUN, "copy.rs", "one"],
    }
    times = in_turns(commands, rounds=50)
    for language in ("C", "Rust"):
        extra_ms = (times[language] - times["solver"]) * 1e3
        board.at_most(f"One cached {language} solver on one case", extra_ms, "ms more", 20)


def main() -> None:
    board = Scoreboard()
    with scratch():
        compile_c(HERE / "floor.c")
        compile_c(Path(shutil.copy(HERE / "copy.c", ".")))
        for part in (start_up, tiny_cases, large_cases, floats, round_trips, stress):
            part(board)
    board.exit()


if __name__ == "__main__":
    main()
