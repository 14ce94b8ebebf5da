"""Runs a problem's test code as an interactor, with a `candidate` that calls the sample's process.

Usage: run_tests.py PROBLEM, a JSON object with `prompt`, `entry_point` and `test`
"""

from __future__ import annotations

import builtins
import json
import os
import random
import reprlib
import sys

from exchange import Channel, Opaque, Table, run_prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# Exit codes of the testlib protocol. Unlike 1, the code 4 is never taken for a crash.
PASSED = 0
INVALID_TESTS = 3
FAILED = 4


def end(code: int, message: str = "") -> NoReturn:
    """Ends at once, so that the tests cannot catch it."""
    os.write(2, message.encode(errors="replace"))
    os._exit(code)


class Sample:
    """The sample's process."""

    def __init__(self, channel: Channel, classes: dict[str, type]) -> None:
        self.channel = channel
        self.classes = classes
        self.calls = 0
        self.last_result: Any = None
        self.last_error: Exception | None = None

    def ask(self, request: Any) -> tuple[str, Any]:
        try:
            self.channel.send(request)
            outcome, message = self.channel.receive()
        except (EOFError, BrokenPipeError):
            end(FAILED, "the sample exited before the tests had finished")
        except (ValueError, TypeError, RecursionError):
            end(FAILED, "the sample's reply is invalid or too long")
        return outcome, message

    def call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        self.calls += 1
        table = Table(self.classes)
        request = table.write((arguments, keywords))
        for (kind, _), value in zip(request[1], table.objects):
            if kind == "other" and not isinstance(value, Opaque):
                end(INVALID_TESTS, f"a {type(value).__name__} cannot be passed to a sample")
        outcome, message = self.ask(["call", request])
        try:
            if outcome == "returned":
                self.last_result = table.read(message)
                return self.last_result
            self.last_error = exception(*message)
        except Exception:  # noqa: BLE001
            end(FAILED, "the sample's result cannot be passed to the tests")
        raise self.last_error


def exception(name: str, text: str) -> Exception:
    """A built-in exception like the one that the sample raised."""
    kinds = getattr(builtins, name).__mro__
    # The constructors of Unicode errors and of groups need more than a text.
    kind = next(kind for kind in kinds if not kind.__name__.endswith(("codeError", "Group")))
    error = kind(str(text))
    if not isinstance(error, Exception):
        raise TypeError(name)
    return error


def describe(error: BaseException, test: str) -> str:
    """An error, with the line of the tests that raised it."""
    text = "failed" if isinstance(error, AssertionError) else f"raised {error!r}"
    place = "the tests"
    source = ""
    trace = error.__traceback__
    while trace is not None:
        if trace.tb_frame.f_code.co_filename == "test":
            place = f"line {trace.tb_lineno} of the tests"
            source = ": " + test.splitlines()[trace.tb_lineno - 1].strip()[:200]
        trace = trace.tb_next
    return f"{place} {text}{source}"


def run(channel: Channel, prompt: str, entry_point: str, test: str) -> NoReturn:
    try:
        code = compile(test, "test", "exec", dont_inherit=True)
        names = run_prompt(prompt, "tests")
    except Exception as error:  # noqa: BLE001
        end(INVALID_TESTS, f"{type(error).__name__}: {error}")
    classes = {}
    for name, value in names.items():
        if isinstance(value, type) and value.__module__ == "tests":
            classes[name] = value
    sample = Sample(channel, classes)
    sample.ask([prompt, entry_point, list(classes)])

    def candidate(*arguments: Any, **keywords: Any) -> Any:
        return sample.call(arguments, keywords)

    # Some tests call the function by its own name.
    names[entry_point] = candidate
    random.seed(0)
    try:
        exec(code, names)  # noqa: S102
        if "check" in names and names["check"] is not candidate:
            names["check"](candidate)
    except BaseException as error:  # noqa: BLE001
        if error is sample.last_error:
            sample.ask(["crash", None])
        elif sample.calls == 0 or isinstance(error, (ImportError, NameError)):
            end(INVALID_TESTS, describe(error, test))
        end(FAILED, f"got {reprlib.repr(sample.last_result)[:50]}, and {describe(error, test)}")
    if sample.calls == 0:
        end(INVALID_TESTS, "the tests never call the sample")
    end(PASSED)


def main() -> None:
    channel = Channel(prints_to=os.open(os.devnull, os.O_WRONLY))
    # Standard error is for the verdict's message alone.
    sys.stderr = sys.stdout
    with open(sys.argv[1], "rb") as file:
        problem = json.load(file)
    run(channel, problem["prompt"], problem["entry_point"], problem["test"])


if __name__ == "__main__":
    main()
