#!/usr/bin/env python3
"""Draws docs/run.svg from real runs of the ojrun binary that is its argument."""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

COLUMNS = 88
LINE_HEIGHT = 18
STYLES = {
    "1": 'font-weight="bold"',
    "2": 'opacity="0.65"',
    "4": 'text-decoration="underline"',
    "31": 'fill="#ff7b72"',
    "32": 'fill="#7ee787"',
    "33": 'fill="#e3b341"',
    "36": 'fill="#79c0ff"',
}
COUNT = """import sys
from collections import Counter
_, *numbers = sys.stdin.read().split()
print(sum(n * (n - 1) // 2 for n in Counter(numbers).values()))
"""
FILES = {
    "tests/1.in": "3\n5 5 5\n",
    "tests/1.out": "3\n",
    "tests/large.in": "200000\n" + " ".join(map(str, range(200000))),
    "tests/large.out": "0\n",
    "solvers/count.py": COUNT,
    "solvers/set.py": "n = int(input())\nprint(n - len(set(input().split())))\n",
    "solvers/sort.cpp": """#include <algorithm>
#include <cstdio>
int n, a[200000];
int main() {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", a + i);
    std::sort(a, a + n);
    long long pairs = 0;
    for (int i = 1, run = 0; i < n; i++) pairs += run = a[i] == a[i - 1] ? run + 1 : 0;
    printf("%lld\\n", pairs);
}
""",
}
COMMANDS = ["", "compare solvers/count.py solvers/sort.cpp --quiet"]


def screen(ojrun: Path) -> list[str]:
    lines = []
    variables = {**os.environ, "CLICOLOR_FORCE": "1", "COLUMNS": str(COLUMNS)}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "pairs")
        for name, text in FILES.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        for arguments in COMMANDS:
            command = [str(ojrun), *arguments.split()]
            run = subprocess.run(
                command, cwd=folder, env=variables, capture_output=True, check=False
            )
            lines += [f"\x1b[2m$\x1b[0m \x1b[1mojrun {arguments}\x1b[0m"]
            lines += [*run.stdout.decode().splitlines(), ""]
    return lines[:-1]


def spans(line: str) -> str:
    drawn = ""
    styles: list[str] = []
    # The pieces are text and colour codes in turn.
    for index, piece in enumerate(re.split(r"\x1b\[(\d+)m", line)):
        if index % 2 == 1:
            styles = [] if piece == "0" else [*styles, STYLES[piece]]
        elif piece:
            drawn += f"<tspan {' '.join(styles)}>{html.escape(piece)}</tspan>"
    return drawn


def main() -> None:
    lines = screen(Path(sys.argv[1]).resolve())
    width, height = COLUMNS * 8 + 24, len(lines) * LINE_HEIGHT + 26
    picture = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {height}"',
        ' font-family="ui-monospace, Menlo, Consolas, monospace" font-size="13" fill="#e6edf3">',
        '<rect width="100%" height="100%" rx="8" fill="#161b22"/>',
    ]
    for number, line in enumerate(lines):
        y = 28 + number * LINE_HEIGHT
        picture.append(f'<text x="16" y="{y}" xml:space="preserve">{spans(line)}</text>')
    (Path(__file__).parent.parent / "docs/run.svg").write_text("\n".join([*picture, "</svg>\n"]))


if __name__ == "__main__":
    main()
