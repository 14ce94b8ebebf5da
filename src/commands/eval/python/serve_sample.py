"""Loads a sample, and calls its function whenever the tests' process asks for that.

Usage: serve_sample.py SAMPLE
"""

from __future__ import annotations

import os
import sys

from exchange import Channel, Table, run_prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


def load(path: str, prompt: str) -> dict[str, Any]:
    # It is not `__main__`, so that a sample's own examples do not run.
    names = run_prompt(prompt, "sample")
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec", dont_inherit=True), names)  # noqa: S102
    return names


def serve(channel: Channel, path: str) -> None:
    prompt, entry_point, class_names = channel.receive()
    names = load(path, prompt)
    function = eval(entry_point, names)
    classes = {name: names[name] for name in class_names if isinstance(names.get(name), type)}
    channel.send(["ready", None])
    last_error: BaseException = RuntimeError()
    while True:
        try:
            request, message = channel.receive()
        except EOFError:
            return
        if request == "crash":
            raise last_error
        table = Table(classes)
        arguments, keywords = table.read(message)
        try:
            reply = ["returned", table.write(function(*arguments, **keywords))]
        except Exception as error:  # noqa: BLE001
            # The tests may expect it. If they do not, they ask for a crash.
            last_error = error
            kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            reply = ["raised", [kind.__name__, str(error)]]
        channel.send(reply)


def crash(error: BaseException) -> NoReturn:
    """Prints a traceback without the lines of this file, and ends."""
    trace = error.__traceback__
    while trace is not None and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)
    sys.stderr.flush()
    os._exit(1)


def main() -> None:
    del sys.argv[0]
    try:
        serve(Channel(prints_to=2), sys.argv[0])
    except Exception as error:  # noqa: BLE001
        crash(error)
    # Threads that the sample has left running must not delay the end.
    os._exit(0)


if __name__ == "__main__":
    main()
