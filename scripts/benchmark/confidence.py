#!/usr/bin/env python3
"""How often `compare` and the gate are right about a 20 ms solver, with hyperfine beside them.

Each part takes some minutes, so parts can be named and run one at a time.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, OJRUN, Scoreboard, compile_c, read_rows, scratch, seconds, write_cases

SOURCE = (HERE / "work.c").read_text()
GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]
USUAL = ("--budget", "10")
FINE = ("--budget", "30", "--margin", "0.4")
COUNT = ("--metric", "instructions")
# Bursts of work and rest, each longer than a run, on every core. It ends by itself within an hour.
LOAD = """
import random, time
end, data = time.monotonic() + 3600, bytearray(32 << 20)
while time.monotonic() < end:
    burst_end = time.monotonic() + random.uniform(0.02, 0.3)
    while time.monotonic() < burst_end:
        bytes(data)
    time.sleep(random.uniform(0, 0.15))
"""


@dataclass
class Part:
    title: str
    per_mille: int
    is_gate: bool
    least: float
    most: float
    flags: tuple[str, ...] = ()
    trials: int = 40


PARTS = {
    "twins": Part("Identical twins called faster or slower", 1000, False, 0, 0.05, USUAL),
    "more": Part("3% more work called slower", 1030, False, 0.9, 1, USUAL),
    "edit": Part("Gate fails after an edit with the same work", 1000, True, 0, 1 / 40),
    "slowdown": Part("Gate fails after 10% more work", 1100, True, 0.95, 1),
    "fine-twins": Part("Twins called different, --margin 0.4", 1000, False, 0, 1 / 40, FINE),
    "fine": Part("1% more work called slower, --margin 0.4", 1010, False, 0.9, 1, FINE),
    "count-twins": Part("Twins called different, by instructions", 1000, False, 0, 0, COUNT, 100),
    "count": Part("0.5% more instructions called slower", 1005, False, 1, 1, COUNT, 100),
}


@contextmanager
def competing_load(processes: int) -> Iterator[None]:
    rivals = [subprocess.Popen(["python3", "-c", LOAD]) for _ in range(processes)]
    try:
        yield
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


def write_source(path: str, per_mille: int, edition: int) -> None:
    text = SOURCE.replace("PER_MILLE 1000", f"PER_MILLE {per_mille}")
    Path(path).write_text(text.replace("EDITION 1", f"EDITION {edition}"))


def calibrate(duration: float) -> None:
    """Writes one case that takes the solver about this many seconds."""
    write_source("old.c", 1000, 1)
    Path("probe").write_text("50000000")
    time_taken = min(seconds([compile_c(Path("old.c"))], stdin="probe") for _ in range(3))
    write_cases("tests", [str(round(50_000_000 * duration / time_taken))], ["done"])


def prepare() -> None:
    """Commits a solver, with one case that takes it about 20 ms."""
    calibrate(0.02)
    shutil.copy("old.c", "new.c")
    for step in (["init"], ["add", "new.c", "tests"], ["commit", "-m", "Add a solver"]):
        subprocess.run([*GIT, *step], check=True, capture_output=True)


def build_and_evict(source: str) -> None:
    """Leaves a solver's build on disk but not in memory, as that of an earlier day would be."""
    subprocess.run([OJRUN, source, "tests"], check=True, capture_output=True)
    for path in Path(os.environ["XDG_CACHE_HOME"]).glob("ojrun/builds/*/*/main"):
        with path.open("rb") as binary:
            os.fsync(binary)
            os.posix_fadvise(binary.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def ojrun_raises_alarm(part: Part) -> bool:
    gate = ["new.c", "tests", "--against", "HEAD", "--max-slowdown", "5"]
    arguments = gate if part.is_gate else ["compare", "old.c", "new.c", "tests"]
    command = [OJRUN, *arguments, *part.flags, "--summary", "ratios.csv"]
    result = subprocess.run(command, capture_output=True, check=False)
    (row,) = read_rows("ratios.csv")
    is_unclear = b"could not tell" in result.stderr
    if (result.returncode > 1 and not is_unclear) or not row["ratio"]:
        raise SystemExit(result.stderr.decode())
    alarms = ("faster", "slower") if part.per_mille == 1000 else ("slower",)
    if not part.is_gate:
        return row["conclusion"] in alarms
    # An unclear timing is a false alarm where the work is the same, and a miss where it is not.
    return result.returncode != 0 if part.per_mille == 1000 else result.returncode == 1


def hyperfine_raises_alarm(part: Part) -> bool:
    """It draws no conclusion, so this takes the usual 95% interval of the ratio of its means."""
    options = ["-N", "--warmup", "3", "--runs", "25", "--export-json", "hyperfine.json"]
    solvers = [f"sh -c 'exec ./{name} < tests/1.in'" for name in ("old", "new")]
    subprocess.run(["hyperfine", *options, *solvers], check=True, capture_output=True)
    old, new = json.loads(Path("hyperfine.json").read_text())["results"]
    error = math.hypot(*(it["stddev"] / it["mean"] / len(it["times"]) ** 0.5 for it in (old, new)))
    change = math.log(new["mean"] / old["mean"]) - math.log(1.05 if part.is_gate else 1)
    is_two_sided = part.per_mille == 1000 and not part.is_gate
    return bool((abs(change) if is_two_sided else change) > 1.96 * error)


def run_part(board: Scoreboard, part: Part, trials: int) -> None:
    alarms, rival_alarms, spent = 0, 0, 0.0
    has_hyperfine = shutil.which("hyperfine") is not None and part.flags in ((), USUAL)
    for trial in range(trials):
        # New binaries for each trial, since a file's place in memory can change its speed.
        write_source("old.c", 1000, trial + 2)
        write_source("new.c", part.per_mille, trial + 2)
        if part.flags == FINE:
            build_and_evict("old.c")
        started = time.monotonic()
        alarms += ojrun_raises_alarm(part)
        spent += time.monotonic() - started
        if has_hyperfine:
            compile_c(Path("old.c"))
            compile_c(Path("new.c"))
            rival_alarms += hyperfine_raises_alarm(part)
    rival = f"; hyperfine {rival_alarms}" if has_hyperfine else ""
    figure = f"{alarms} of {trials}, {spent / trials:.1f} s each{rival}"
    target = f"{part.least:.1%} to {part.most:.1%}"
    board.add(part.title, figure, target, part.least <= alarms / trials <= part.most)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--load", type=int, default=0, help="competing processes")
    parser.add_argument("--trials", type=int, help="default: 40, or 100 for instructions")
    arguments = parser.parse_args()
    board = Scoreboard()
    with scratch():
        prepare()
        with competing_load(arguments.load):
            for name in arguments.part or PARTS:
                run_part(board, PARTS[name], arguments.trials or PARTS[name].trials)
    board.exit()


if __name__ == "__main__":
    main()
