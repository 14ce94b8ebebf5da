"""A started interpreter that forks once for each run. `server.rs` describes its messages.

Usage: server.py CLONE LANDLOCK_RESTRICT_SELF [NAME TEXT]...

The first two are numbers of system calls, and the rest are ojrun's own Python files. Any exception
ends the server, and the programs are then started cold.
"""

import sys

FRESH_MODULES = set(sys.modules)
FOLDER = __file__.rpartition("/")[0]
# Whether the script's folder is on the path, which `-I` and `-P` prevent.
HAS_SCRIPT_FOLDER = sys.path[0] == FOLDER
if HAS_SCRIPT_FOLDER:
    del sys.path[0]
assert sys.implementation.name == "cpython" and sys.version_info >= (3, 9)


def own_module(name: str) -> "Any":
    """Runs a file beside this one. It is not imported, so that programs cannot come across it."""
    module = type(sys)(name)
    module.__file__ = f"{FOLDER}/{name}.py"
    with open(module.__file__, "rb") as file:
        exec(compile(file.read(), module.__file__, "exec"), vars(module))  # noqa: S102
    return module


TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PRELOADED = own_module("preloaded").Preloaded(FRESH_MODULES)
program = own_module("program")

import _socket
import ctypes
import gc
import os
import resource

PR_SET_PDEATHSIG = 1
PR_GET_TID_ADDRESS = 40
SIGKILL = 9
# SIGCHLD, CLONE_PARENT, CLONE_CHILD_CLEARTID and CLONE_CHILD_SETTID.
CLONE_FLAGS = 17 | 0x8000 | 0x200000 | 0x1000000
LARGEST_REQUEST = 1 << 16


class Server:
    def __init__(self) -> None:
        self.clone, self.restrict_self = (ctypes.c_long(int(word)) for word in sys.argv[1:3])
        texts = zip(sys.argv[3::2], map(os.fsencode, sys.argv[4::2]))
        self.own = program.OwnScripts(dict(texts))
        self.socket = _socket.socket(fileno=os.dup(0))
        library = ctypes.PyDLL(None)
        self.syscall, self.prctl, self.exit = (
            library.syscall,
            library.prctl,
            library.exit,
        )
        self.before_fork = library.PyOS_BeforeFork
        self.after_fork_parent = library.PyOS_AfterFork_Parent
        self.after_fork_child = library.PyOS_AfterFork_Child
        # Where the C library keeps this thread's id. `fork` has the kernel update it, too.
        self.thread_id = ctypes.POINTER(ctypes.c_int)()
        self.prctl(PR_GET_TID_ADDRESS, ctypes.byref(self.thread_id))

    def check(self) -> None:
        """Fails if a fork of this process would differ from a fresh interpreter."""
        sys.stdout.flush()
        sys.stderr.flush()
        faults = [
            not self.thread_id or self.thread_id[0] != os.getpid(),
            len(os.listdir("/proc/self/task")) > 1,
            # Its three streams, the socket and this listing.
            len(os.listdir("/proc/self/fd")) > 5,
            # A `sitecustomize` has printed something, replaced a stream, or started a tracer.
            os.fstat(1).st_size + os.fstat(2).st_size > 0,
            (sys.stdin, sys.stdout, sys.stderr) != (sys.__stdin__, sys.__stdout__, sys.__stderr__),
            sys.gettrace() or sys.getprofile(),
            # A relative `PYTHONPATH` has been resolved in the wrong folder.
            any(entry.startswith(FOLDER) for entry in sys.path),
        ]
        if any(faults):
            os._exit(1)

    def fork_for_each_request(self) -> "tuple[bytes, list[int]]":
        """Returns only in a child, with its request and its files."""
        flags, zero = ctypes.c_long(CLONE_FLAGS), ctypes.c_long(0)
        while True:
            request, attached, _, _ = self.socket.recvmsg(LARGEST_REQUEST, 64)
            if not request:
                os._exit(0)
            files = memoryview(attached[0][2]).cast("i").tolist()
            # Unlike `fork`, this makes a child of the spawner, which measures and reaps it like any
            # other program. The address goes in the fourth or the fifth place, by architecture.
            self.before_fork()
            pid = self.syscall(self.clone, flags, zero, zero, self.thread_id, self.thread_id)
            if pid == 0:
                self.after_fork_child()
                return request, files
            self.after_fork_parent()
            if pid < 0:
                os._exit(1)
            for file in files:
                os.close(file)

    def become_program(self, request: bytes, files: "list[int]") -> "tuple[str, bool]":
        """Enters the sandbox. Returns the script's path or the code, and whether it is code."""
        fields = os.fsdecode(request).split("\0")
        folder, script_folder, file_limit, cpu_limit, variables, options = fields[:6]
        first_word = 6 + 2 * int(variables)
        words = fields[first_word:]
        for number in range(3):
            os.dup2(files[number], number)
        os.setpgid(0, 0)
        self.prctl(PR_SET_PDEATHSIG, SIGKILL)
        os.chdir(folder)
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(file_limit),) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (int(cpu_limit),) * 2)
        if len(files) > 3 and self.syscall(self.restrict_self, files[3], 0) != 0:
            raise OSError("cannot enter the sandbox")
        for file in files:
            os.close(file)

        for index in range(6, first_word, 2):
            os.environ[fields[index]] = fields[index + 1]
        program.reopen_streams()
        gc.freeze()
        if "threading" in sys.modules:
            sys.modules["threading"].main_thread()._set_native_id()
        if hasattr(sys, "orig_argv"):
            sys.orig_argv = words[:]
        sys.argv = words[int(options) :]
        if HAS_SCRIPT_FOLDER:
            sys.path.insert(0, script_folder)
        is_code = sys.argv[0] == "-c"
        return sys.argv.pop(1) if is_code else sys.argv[0], is_code

    def serve(self) -> "tuple[str, bool]":
        """Returns only in a child, as `become_program` does."""
        PRELOADED.load_and_hide()
        sys.path_importer_cache.pop(__file__, None)
        if self.own.names:
            sys.meta_path.insert(1, self.own)
        self.check()
        if sys.version_info < (3, 12):
            # This file's frame and its call of `exec` must not count towards the recursion limit.
            ctypes.pythonapi.Py_LeaveRecursiveCall()
            ctypes.pythonapi.Py_LeaveRecursiveCall()
        gc.collect()
        gc.freeze()
        self.socket.send(b"%d" % os.getpid())
        request, files = self.fork_for_each_request()
        try:
            script = self.become_program(request, files)
            self.socket.send(b"%d" % os.getpid())
        except BaseException:  # noqa: BLE001
            self.socket.send(b"0")
            os._exit(1)
        self.socket.close()
        return script


SERVER = Server()
SCRIPT, IS_CODE = SERVER.serve()
# This is not in a function, so that it uses as little of the recursion limit as it can.
code: "Any" = 0
names: "dict[str, Any]" = {}
try:
    try:
        compiled, names = program.load(SCRIPT, IS_CODE, SERVER.own)
        exec(compiled, names)  # noqa: S102
    finally:
        program.flush_streams()
    program.forget_script(names)
except SystemExit as request:
    code = 0 if request.code is None else request.code
except KeyboardInterrupt:
    gc.unfreeze()
    raise
except BaseException as error:  # noqa: BLE001
    code = 1
    program.report(error)
    program.forget_script(names)
del names
if type(code) is int and 0 <= code < 256:
    program.end(code, SERVER.exit)
gc.unfreeze()
sys.exit(code)
