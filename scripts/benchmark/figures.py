#!/usr/bin/env python3
"""How true ojrun's figures are, against programs that measure themselves."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from harness import OJRUN, ROOT, Scoreboard, compile_c, read_rows, scratch, write_cases

REPEATS = 20


def judge(folder: str, orders: Sequence[str], *flags: str) -> list[dict[str, str]]:
    write_cases(folder, orders, ["ok"] * len(orders))
    command = [OJRUN, "misbehave", folder, "--reruns", "0", "--keep-outputs", "kept", *flags]
    subprocess.run(command, capture_output=True, check=False)
    return read_rows()


def own_figures(row: dict[str, str]) -> tuple[float, float]:
    """The peak KiB and the CPU milliseconds that the program printed just before it ended."""
    kib, cpu_ms = Path(f"kept/{row['problem']}/misbehave/{row['case']}.err").read_text().split()
    return float(kib), float(cpu_ms)


def main() -> None:
    board = Scoreboard()
    os.environ["MEASURE_ITSELF"] = "1"
    with scratch():
        # Static, so that the program is as small as any can be.
        compile_c(ROOT / "tests/fixtures/misbehave.c", "-static")
        for ms in (0, 20, 200):
            for kind, parts in (("burn", 1), ("threads", 2), ("children", 3)):
                rows = judge(f"{kind}{ms}", [f"{kind} {ms}"] * REPEATS)
                error = max(abs(float(row["cpu_ms"]) - own_figures(row)[1]) for row in rows)
                most = max(2, 0.02 * ms * parts)
                board.at_most(
                    f"CPU time, {kind}, {parts} x {ms} ms", error, "ms off at worst", most
                )

        rows = judge("memory", [f"fill {mib}" for mib in (200, 0, 10, 0)] * REPEATS)
        error = max(abs(float(row["memory_kib"]) - own_figures(row)[0]) for row in rows)
        board.at_most("Peak memory, 0 to 200 MiB", error / 1024, "MiB off at worst", 2)

        for kind in ("burn", "threads", "children"):
            rows = judge(f"loop-{kind}", [f"{kind} 20000"] * REPEATS, "-t", "0.2")
            overshoot = max(float(row["cpu_ms"]) for row in rows) - 200
            board.at_most(f"Stopping a loop, {kind}", overshoot, "ms late at worst", 30)
    board.exit()


if __name__ == "__main__":
    main()
