"""Writes the positions of the samples that compile to a file, one on each line.

Usage: python -c THIS RESULT SAMPLE...
"""

import sys

# A sample that is nested almost too deeply is left to its own check, whose exact limit may differ.
sys.setrecursionlimit(sys.getrecursionlimit() // 2)

with open(sys.argv[1], "w") as result:
    for position, path in enumerate(sys.argv[2:]):
        with open(path, "rb") as file:
            text = file.read()
        try:
            compile(text, path, "exec")
        except Exception:  # noqa: BLE001, S112
            continue
        print(position, file=result)
