"""What the benchmarks share: a scratch folder, the release binary, and timing in turns."""

import csv
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
OJRUN = os.environ.get("OJRUN", str(ROOT / "target/release/ojrun"))

Command = Sequence[str | Path]


@contextmanager
def scratch() -> Iterator[None]:
    """Works in an empty folder, with a build cache of its own."""
    if "OJRUN" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = f"{folder}/.cache"
        os.chdir(folder)
        yield


def compile_c(source: Path, *flags: str) -> str:
    subprocess.run(["cc", "-O2", "-pthread", *flags, "-o", source.stem, source], check=True)
    return f"./{source.stem}"


def write_cases(folder: str, inputs: Sequence[str], answers: Sequence[str]) -> None:
    Path(folder).mkdir()
    for number, (text, answer) in enumerate(zip(inputs, answers, strict=True), start=1):
        Path(f"{folder}/{number}.in").write_text(text)
        Path(f"{folder}/{number}.out").write_text(answer)


def read_rows(report: str = "ojrun-report.csv") -> list[dict[str, str]]:
    with open(report, newline="") as file:
        return list(csv.DictReader(file))


def seconds(command: Command, stdin: str = os.devnull, success: int = 0) -> float:
    """The wall time of a command, which must succeed."""
    with open(stdin) as source, open(os.devnull, "w") as sink:
        started = time.perf_counter()
        code = subprocess.call(command, stdin=source, stdout=sink, stderr=sink)
        elapsed = time.perf_counter() - started
    if code != success:
        raise SystemExit(f"{command} exited with {code}")
    return elapsed


def peak_mib_so_far(process: int) -> float:
    """Read from /proc, since `ru_maxrss` would start at this script's own size."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM:")) / 1024


def peak_mib(command: Command) -> float:
    """The peak memory of a command, which must succeed."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0.0
    while process.poll() is None:
        peak = max(peak, peak_mib_so_far(process.pid))
    if process.returncode != 0:
        raise SystemExit(f"{command} exited with {process.returncode}")
    return peak


def in_turns(commands: Mapping[str, Command], rounds: int) -> dict[str, float]:
    """Each command's median time. Taking turns lets a change in the machine hit all alike."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            times[name].append(seconds(command))
    # The first round only warms the caches.
    return {name: statistics.median(series[1:]) for name, series in times.items()}


class Scoreboard:
    """Prints each figure beside its target, and remembers whether all were met."""

    def __init__(self) -> None:
        self.misses = 0

    def add(self, work: str, figure: str, target: str, is_met: bool) -> None:
        self.misses += not is_met
        print(f"{work:<50} {figure:<36} {target:<14} {'ok' if is_met else 'MISSED'}", flush=True)

    def at_most(self, work: str, value: float, unit: str, most: float) -> None:
        self.add(work, f"{value:.2f} {unit}", f"at most {most:g}", value <= most)

    def exit(self) -> None:
        raise SystemExit(1 if self.misses else 0)
