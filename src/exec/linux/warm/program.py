"""Runs a program in a forked interpreter, as `python SCRIPT` or `python -c CODE` would."""

import _imp
import _thread
import _weakref
import atexit
import builtins
import gc
import os
import sys
from _frozen_importlib import BuiltinImporter
from _frozen_importlib_external import PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

# With more objects than this, looking at each one takes as long as a full shutdown.
MOST_OBJECTS = 20_000
# Freeing more blocks of memory than this takes long enough to be a part of the program's time.
MOST_BLOCKS = 200_000
MAIN_NAMES = dict(vars(sys.modules["__main__"]))


class OwnScripts:
    """The compiled code of ojrun's own Python files, and an import finder for it."""

    def __init__(self, texts: "dict[str, bytes]") -> None:
        self.names = set(texts)
        self.code = {text: compile(text, "", "exec", dont_inherit=True) for text in texts.values()}

    def compile(self, text: bytes, path: str) -> "CodeType":
        code = self.code.get(text)
        if code is None:
            return compile(text, path, "exec", dont_inherit=True)
        _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
        return code

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        spec: Any = PathFinder.find_spec(name, path) if name in self.names else None
        if spec and hasattr(spec.loader, "source_to_code"):
            spec.loader.source_to_code = self.compile
        return spec


def reopen_streams() -> None:
    """Makes the stream objects forget what they know of the server's files."""
    stream: Any
    for number, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        old = getattr(stream.buffer, "raw", stream.buffer)
        buffer: Any = type(old)(number, old.mode, False)
        buffer.name = old.name
        if stream.buffer is not old:
            stream.buffer.__init__(buffer, buffer._blksize)
            buffer = stream.buffer
        encoding, errors = stream.encoding, stream.errors
        stream.__init__(buffer, encoding, errors, "\n", stream.line_buffering, stream.write_through)


def load(script: str, is_code: bool, own: OwnScripts) -> "tuple[CodeType, dict[str, Any]]":
    """The program's code, and the names of a new `__main__`."""
    module = sys.modules["__main__"] = type(sys)("__main__")
    names = vars(module)
    names["__loader__"] = BuiltinImporter
    if "__annotations__" in MAIN_NAMES:
        names["__annotations__"] = {}
    names["__builtins__"] = builtins
    if is_code:
        return compile(script, "<string>", "exec", dont_inherit=True), names
    names.update(
        __file__=script,
        __cached__=None,
        __loader__=SourceFileLoader("__main__", script),
    )
    with open(script, "rb", buffering=0) as file:
        return own.compile(file.read(), script), names


def report(error: BaseException) -> None:
    """Prints an uncaught exception without the server's frames."""
    frames = error.__traceback__
    own_folder = os.path.dirname(__file__)
    while frames and os.path.dirname(frames.tb_frame.f_code.co_filename) == own_folder:
        frames = frames.tb_next
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, frames
    sys.excepthook(type(error), error.with_traceback(frames), frames)


def forget_script(names: "dict[str, Any]") -> None:
    """Python removes these before it waits for threads, unless the script has called `exit`."""
    names.pop("__file__", None)
    names.pop("__cached__", None)


def flush_streams() -> bool:
    """Returns whether both could be flushed."""
    has_failed = False
    for name in ("stderr", "stdout"):
        try:
            getattr(sys, name).flush()
        except Exception:  # noqa: BLE001
            has_failed = True
    return not has_failed


def end(code: int, exit_at_once: "Callable[[int], None]") -> None:
    """Ends the process, unless it needs Python's full shutdown.

    That shutdown takes longer than most runs, since it copies every page of the server. It can be
    left out if it would run none of the program's code, and would have little to free.
    """
    if _thread._count() > 0:
        return
    threading = sys.modules.get("threading")
    if getattr(threading, "_threading_atexits", None):
        return
    atexit._run_exitfuncs()
    if _thread._count() > 0 or sys.getallocatedblocks() > MOST_BLOCKS or has_finalizers():
        return
    # The shutdown deals with a stream that was replaced, or that cannot be flushed.
    if flush_streams() and sys.stdout is sys.__stdout__ and sys.stderr is sys.__stderr__:
        exit_at_once(code)


def has_finalizers() -> bool:
    """Whether one of the program's objects may run code when it is freed, as an open file does."""
    # The server's objects are frozen, and so are not among these.
    objects = gc.get_objects()
    if len(objects) > MOST_OBJECTS:
        return True
    kinds = set(map(type, objects))
    if any(hasattr(kind, "__del__") for kind in kinds):
        return True
    # The callbacks of abstract classes' caches do nothing that shows.
    for item in objects if _weakref.ref in kinds else ():
        callback = item.__callback__ if type(item) is _weakref.ref else None
        if callback and getattr(callback, "__name__", "") != "_destroy":
            return True
    return False
