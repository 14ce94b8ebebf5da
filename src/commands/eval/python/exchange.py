"""What the tests' process and the sample's process share: the prompt, and a way to pass values.

A message is one line of JSON. Strings, numbers, booleans and None are written as they are. Any
other value is `[N]`, which refers to entry N of a table of `[KIND, ITEMS]`. Reading a message only
makes built-in values and instances of the prompt's classes, so it runs none of the sender's code.
"""

from __future__ import annotations

import json
import os
import sys
from collections import deque
from collections.abc import Iterator, KeysView, ValuesView
from itertools import chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SCALARS = {type(None), bool, int, float, str}
# These can be changed in place, and can contain themselves.
MUTABLE: dict[str, type] = {kind.__name__: kind for kind in (list, dict, set, deque, bytearray)}
IMMUTABLE: dict[str, type] = {kind.__name__: kind for kind in (tuple, frozenset, bytes)}
INSTANCE = "instance of "
LONGEST_MESSAGE = 256 << 20


class Opaque:
    """A value that cannot be passed. It equals nothing else."""

    def __init__(self, name: str, truth: bool) -> None:
        self.name = str(name)
        self.truth = bool(truth)

    def __bool__(self) -> bool:
        return self.truth

    def __repr__(self) -> str:
        return f"<{self.name} object>"


class Channel:
    """The two pipes to the other process. Standard input and output no longer lead there."""

    def __init__(self, prints_to: int) -> None:
        self.source = os.fdopen(os.dup(0), "rb")
        self.sink = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(prints_to, 1)

    def send(self, message: Any) -> None:
        self.sink.write(json.dumps(message, check_circular=False).encode() + b"\n")
        self.sink.flush()

    def receive(self) -> Any:
        line = self.source.readline(LONGEST_MESSAGE)
        if not line:
            raise EOFError
        return json.loads(line)


class Table:
    """The objects of one call. Both sides number them alike, so changes in place can be copied."""

    def __init__(self, classes: dict[str, type]) -> None:
        self.classes = classes
        self.objects: list[Any] = []
        self.numbers: dict[int, int] = {}

    def write(self, value: Any) -> list[Any]:
        """A message with a value, and with the current contents of all known objects."""
        self.numbers = {id(known): number for number, known in enumerate(self.objects)}
        root = self.refer(value)
        entries: list[Any] = []
        while len(entries) < len(self.objects):
            kind, items = self.take_apart(self.objects[len(entries)])
            if not SCALARS.issuperset(map(type, items)):
                items = [self.refer(item) for item in items]
            entries.append([kind, items])
        return [root, entries]

    def refer(self, value: Any) -> Any:
        # JSON writes a subclass of these as its plain value.
        if value is None or isinstance(value, (int, float, str)):
            return value
        if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
            return self.refer(value.item())
        if id(value) not in self.numbers:
            self.numbers[id(value)] = len(self.objects)
            self.objects.append(value)
        return [self.numbers[id(value)]]

    def take_apart(self, value: Any) -> tuple[str, list[Any]]:
        if isinstance(value, dict):
            return "dict", list(chain.from_iterable(value.items()))
        for name, kind in chain(MUTABLE.items(), IMMUTABLE.items()):
            if isinstance(value, kind):
                return name, list(value)  # type: ignore[call-overload]
        # A sample may define its own ListNode, so classes are matched by their names.
        for kind in type(value).__mro__:
            if kind.__name__ in self.classes:
                return INSTANCE + kind.__name__, list(chain.from_iterable(attributes(value)))
        name = type(value).__name__
        if name in ("Fraction", "Decimal", "complex"):
            return name, [str(value)]
        if isinstance(value, range):
            return "range", [value.start, value.stop, value.step]
        if isinstance(value, KeysView):
            return "set", list(value)
        if isinstance(value, (Iterator, ValuesView)):
            return "iterator", list(value)
        if isinstance(value, Opaque):
            return "other", [value.name, value.truth]
        return "other", [name, is_true(value)]

    def read(self, message: list[Any]) -> Any:
        """The value of a message. Known objects get the contents that the message gives them."""
        root, entries = message
        for kind, _ in entries[len(self.objects) :]:
            if kind.startswith(INSTANCE):
                self.objects.append(object.__new__(self.classes[kind[len(INSTANCE) :]]))
            else:
                self.objects.append(MUTABLE[kind]() if kind in MUTABLE else None)

        def resolve(item: Any) -> Any:
            if type(item) in SCALARS:
                return item
            [number] = item
            if self.objects[number] is None:
                kind, items = entries[number]
                self.objects[number] = make(kind, [resolve(inner) for inner in items])
            return self.objects[number]

        for number, (kind, items) in enumerate(entries):
            if kind in MUTABLE or kind.startswith(INSTANCE):
                if not SCALARS.issuperset(map(type, items)):
                    items = [resolve(item) for item in items]
                self.fill(self.objects[number], items)
        return resolve(root)

    def fill(self, target: Any, items: list[Any]) -> None:
        if isinstance(target, (list, deque, bytearray)):
            target.clear()
            target.extend(items)
        elif isinstance(target, set):
            target.clear()
            target.update(items)
        elif isinstance(target, dict):
            target.clear()
            for index in range(0, len(items), 2):
                target[items[index]] = items[index + 1]
        elif isinstance(target, tuple(self.classes.values())):
            for index in range(0, len(items), 2):
                if not items[index].startswith("__"):
                    object.__setattr__(target, items[index], items[index + 1])
        else:
            raise TypeError(f"a {type(target).__name__} cannot be changed")


def make(kind: str, items: list[Any]) -> Any:
    """A value that cannot be changed once it is made."""
    if kind in IMMUTABLE:
        return IMMUTABLE[kind](items)
    if kind == "Fraction":
        from fractions import Fraction

        return Fraction(*items)
    if kind == "Decimal":
        from decimal import Decimal

        return Decimal(*items)
    if kind == "complex":
        return complex(*items)
    if kind == "range":
        return range(*items)
    if kind == "iterator":
        return iter(items)
    return Opaque(*items)


def attributes(instance: Any) -> list[tuple[str, Any]]:
    names = list(getattr(instance, "__dict__", ()))
    for kind in type(instance).__mro__:
        names.extend(getattr(kind, "__slots__", ()))
    return [(name, getattr(instance, name)) for name in names if hasattr(instance, name)]


def is_true(value: Any) -> bool:
    try:
        return bool(value)
    except ValueError:
        # An array of NumPy's has no truth value.
        return False


def run_prompt(prompt: str, module_name: str) -> dict[str, Any]:
    """Runs a prompt in a new module, without any last lines that are not yet valid Python."""
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    module = sys.modules[module_name] = type(sys)(module_name)
    lines = prompt.splitlines(keepends=True)
    while True:
        try:
            code = compile("".join(lines), "prompt", "exec", dont_inherit=True)
            break
        except SyntaxError:
            lines.pop()
    exec(code, vars(module))  # noqa: S102
    return vars(module)
