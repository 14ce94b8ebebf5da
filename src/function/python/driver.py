"""Calls a Python function with the arguments on standard input, and prints its result as JSON."""

from __future__ import annotations

import atexit
import builtins
import dis
import importlib
import json
import os
import sys
import types

# Importing `typing` takes longer than most cases do.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The modules whose names the sites provide. Where two have a name, the first one's counts.
IMPLICIT_MODULES = [
    "collections",
    "itertools",
    "operator",
    "functools",
    "heapq",
    "bisect",
    "math",
    "typing",
    "string",
    "copy",
    "random",
    "re",
    "datetime",
    "statistics",
    "decimal",
    "fractions",
    "sys",
    "io",
    "json",
    "sortedcontainers",
]
GLOBAL_LOADS = {"LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS"}


class ListNode:
    def __init__(self, val: Any = 0, next: Any = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    def __init__(self, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val = val
        self.left = left
        self.right = right


def undefined_names(module: types.CodeType) -> set[str]:
    """The global names that a module uses, and that neither it nor Python defines."""
    names, defined = set(), set(vars(builtins))
    blocks = [module]
    for code in blocks:
        blocks += [
            inner for inner in code.co_consts if isinstance(inner, types.CodeType)
        ]
        for instruction in dis.get_instructions(code):
            operation, name = instruction.opname, instruction.argval
            if operation == "STORE_NAME" and code is module:
                defined.add(name)
            elif operation in GLOBAL_LOADS and name not in defined:
                names.add(name)
    return names


def add_implicit_names(namespace: dict[str, Any], names: set[str]) -> None:
    """Imports only what is needed, since importing it all takes a tenth of a second."""
    for module_name in IMPLICIT_MODULES:
        wanted = names - namespace.keys()
        if module_name not in wanted and wanted <= set(IMPLICIT_MODULES):
            continue
        try:
            module = importlib.import_module(module_name)
        except ModuleNotFoundError:
            continue
        for name in wanted:
            if name == module_name:
                namespace[name] = module
            elif name not in IMPLICIT_MODULES and name in getattr(
                module, "__all__", vars(module)
            ):
                namespace[name] = getattr(module, name)


def load(path: str) -> dict[str, Any]:
    """Runs a source as a module, and returns its names."""
    with open(path, encoding="utf-8") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    module = sys.modules["ojrun_solution"] = types.ModuleType("ojrun_solution")
    namespace = vars(module)
    namespace.update(__file__=path, ListNode=ListNode, TreeNode=TreeNode)
    add_implicit_names(namespace, undefined_names(code))
    exec(code, namespace)  # noqa: S102
    return namespace


def decode(value: Any, kind: Any, namespace: dict[str, Any]) -> Any:
    if kind == "list":
        head = None
        for item in reversed(value):
            node = namespace["ListNode"](item)
            node.next = head
            head = node
        return head
    if kind == "tree":
        nodes = [
            None if item is None else namespace["TreeNode"](item) for item in value
        ]
        children = iter(nodes[1:])
        for node in nodes:
            if node is not None:
                node.left = next(children, None)
                node.right = next(children, None)
        return nodes[0] if nodes else None
    if isinstance(kind, dict):
        return [decode(item, kind["array"], namespace) for item in value]
    return value


def with_empty_nodes(value: Any, kind: Any) -> Any:
    """Replaces `None` by `[]` where it stands for a list or a tree."""
    if value is None and kind in ("list", "tree", "any or node"):
        return []
    if kind in ("list", "tree") and not hasattr(value, "val"):
        sys.exit(
            f"the result has the type `{type(value).__name__}`, not a node with a `val`"
        )
    if isinstance(kind, dict) and isinstance(value, (list, tuple)):
        return [with_empty_nodes(item, kind["array"]) for item in value]
    return value


def encode(value: Any) -> Any:
    """What stands for a value that JSON does not have."""
    if hasattr(value, "val") and hasattr(value, "left"):
        nodes = [value]
        for node in nodes:
            if node is not None:
                nodes += [node.left, node.right]
        while nodes[-1] is None:
            nodes.pop()
        return [None if node is None else node.val for node in nodes]
    if hasattr(value, "val") and hasattr(value, "next"):
        items = []
        seen = set()
        while value is not None:
            if id(value) in seen:
                sys.exit("the list that was returned has a cycle")
            seen.add(id(value))
            items.append(value.val)
            value = value.next
        return items
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__iter__"):
        return list(value)
    if hasattr(value, "__float__"):
        return float(value)
    sys.exit(
        f"the result has the type `{type(value).__name__}`, which is not supported"
    )


def to_json(value: Any, kind: Any) -> str:
    value = with_empty_nodes(value, kind)
    return json.dumps(value, default=encode, separators=(",", ":"), ensure_ascii=False)


def run(call: dict[str, Any], namespace: dict[str, Any], lines: list[list[Any]]) -> str:
    def arguments_of(signature: dict[str, Any], line: list[Any]) -> list[Any]:
        kinds = [parameter["kind"] for parameter in signature["parameters"]] + [
            "any"
        ] * len(line)
        return [
            decode(value, kinds[index], namespace)
            for index, value in enumerate(line[1:])
        ]

    if call["constructor"]:
        instance = namespace[call["class"]](
            *arguments_of(call["constructor"], lines[0])
        )
        results = ["null"]
        for line in lines[1:]:
            method = call["methods"][line[0]]
            result = getattr(instance, method["name"])(*arguments_of(method, line))
            is_void = method["returns"] == "void"
            results.append("null" if is_void else to_json(result, method["returns"]))
        return "[" + ",".join(results) + "]"

    signature = call["function"]
    name = signature["name"]
    function = (
        getattr(namespace[call["class"]](), name) if call["class"] else namespace[name]
    )
    arguments = arguments_of(signature, lines[0])
    result = function(*arguments)
    if signature["returns"] != "void":
        return to_json(result, signature["returns"])
    for index, value in enumerate(lines[0][1:]):
        if isinstance(value, (list, dict)):
            return to_json(
                arguments[index], "any" if arguments[index] is not None else "list"
            )
    return "null"


def print_traceback(kind: Any, error: Any, frames: Any) -> None:
    """Prints a traceback without this file's frames."""
    import traceback

    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    traceback.print_exception(kind, error, frames)


def main() -> None:
    # From here on, what the source prints goes to standard error.
    result_stream = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    sys.excepthook = print_traceback
    sys.setrecursionlimit(10**6)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)

    folder = os.path.dirname(__file__)
    with open(os.path.join(folder, "ojrun_call.json"), encoding="utf-8") as file:
        call = json.load(file)
    lines = [json.loads(line) for line in sys.stdin.buffer]
    result = run(call, load(os.path.join(folder, call["file"])), lines)
    print(result, file=result_stream, flush=True)
    # Python's shutdown is no part of the call, and in a warm run its time varies widely.
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        # The source may have closed, detached or replaced it.
        try:
            stream.flush()  # type: ignore[union-attr]
        except (AttributeError, OSError, ValueError):
            continue
    os._exit(0)


main()
