"""Runs a sample as a program, with the names that LiveCodeBench and APPS import for every sample.

Usage: run_program.py SAMPLE
"""

import sys

# All the names of these modules are imported. A later module's replace an earlier one's.
OPENED = (
    "string re datetime collections heapq bisect copy math random statistics itertools functools "
    "operator io sys json builtins typing"
)
IMPORTED = OPENED + " fractions time"


def main() -> None:
    del sys.argv[0]
    path = sys.argv[0]
    with open(path, "rb") as file:
        source = file.read()
    module = type(sys)("__main__")
    module.__file__ = path
    imports = [f"from {name} import *" for name in OPENED.split()]
    imports += [f"import {name}" for name in IMPORTED.split()]
    # NumPy is slow to import, and may not be installed.
    if b"np." in source:
        imports.append("try: import numpy as np\nexcept ImportError: pass")
    exec("\n".join(imports), vars(module))  # noqa: S102

    sys.setrecursionlimit(50_000)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    sys.modules["__main__"] = module
    exec(compile(source, path, "exec"), vars(module))  # noqa: S102


if __name__ == "__main__":
    main()
