"""Imports standard modules ahead of time, and hides each one until a program imports it.

So a program sees the `sys.modules` of a fresh interpreter, and its own `random.py` still wins.
"""

import _frozen_importlib
import builtins
import posix
import sys
from _frozen_importlib import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

# Those that solvers often use. None of them reads a file or starts a thread when it is imported.
MODULES = (
    "array bisect collections copy datetime decimal dis fractions functools heapq importlib "
    "itertools json math operator random re reprlib statistics string typing __future__"
)


class Recorder:
    """Notes what each module imports, from its creation until `stop`."""

    def __init__(self) -> None:
        self.imports: dict[str, set[str]] = {"": set()}
        # The modules that the import system has loaded. Others are aliases, as `os.path` is.
        self.loaded: set[str] = set()
        self.loading = [""]
        # What a module wants done after a fork, such as seeding `random`. It waits for the import.
        self.fork_hooks: dict[str, list[dict[str, Any]]] = {}
        self.system: Any = _frozen_importlib
        self.real_import, self.real_load = builtins.__import__, self.system._find_and_load
        builtins.__import__ = self.record_import
        self.system._find_and_load = self.record_load  # type: ignore[attr-defined]
        self.os: Any = self.real_import("os")
        self.os.register_at_fork = self.record_fork_hooks  # type: ignore[attr-defined]

    def stop(self) -> None:
        builtins.__import__, self.system._find_and_load = self.real_import, self.real_load
        self.os.register_at_fork = posix.register_at_fork

    def record_import(
        self,
        name: str,
        globals: "Any" = None,
        locals: "Any" = None,
        fromlist: "Any" = (),
        level: int = 0,
    ) -> "ModuleType":
        full = self.system._resolve_name(name, globals["__package__"], level) if level else name
        names = self.imports[self.loading[-1]]
        names.add(full)
        module = self.real_import(name, globals, locals, fromlist, level)
        names.update({f"{full}.{item}" for item in fromlist or ()} & sys.modules.keys())
        return module

    def record_load(self, name: str, importer: "Any") -> "Any":
        self.imports[self.loading[-1]].add(name)
        names = self.imports.setdefault(name, set())
        if "." in name:
            names.add(name.rpartition(".")[0])
        before = set(sys.modules)
        self.loaded.add(name)
        self.loading.append(name)
        try:
            return self.real_load(name, importer)
        finally:
            self.loading.pop()
            names.update(sys.modules.keys() - before - self.loaded)

    def record_fork_hooks(self, **hooks: "Any") -> None:
        self.fork_hooks.setdefault(self.loading[-1], []).append(hooks)


class Preloaded:
    """An import finder and loader for the hidden modules."""

    def __init__(self, fresh: "set[str]") -> None:
        """Starts to record imports. `fresh` names the modules that a fresh interpreter has."""
        self.fresh = fresh
        self.hidden: dict[str, ModuleType] = {}
        self.listings: dict[tuple[str, int], set[str]] = {}
        self.whole_path = sys.path[:]
        library = sys.modules["encodings"].__path__[0].rpartition("/")[0]
        self.library = [entry for entry in sys.path if entry in (library, library + "/lib-dynload")]
        sys.path[:] = self.library
        self.record = Recorder()

    def load_and_hide(self) -> None:
        for name in MODULES.split():
            __import__(name)
        self.record.stop()
        sys.path[:] = self.whole_path
        modules = dict(sys.modules)
        for name in modules.keys() - self.fresh:
            self.hidden[name] = sys.modules.pop(name)
            parent, _, child = name.rpartition(".")
            if parent and name in self.record.loaded:
                vars(modules[parent]).pop(child, None)
        sys.meta_path.insert(0, self)

    def missing_imports(self, name: str) -> "set[str]":
        """A module and all that it imports, without the modules that the program has already."""
        names = {name}
        pending = [name]
        while pending:
            for other in self.record.imports.get(pending.pop(), ()):
                if other not in names and (other in self.hidden or other not in sys.modules):
                    names.add(other)
                    pending.append(other)
        return names

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "ModuleSpec | None":
        if name not in self.hidden:
            return None
        names = self.missing_imports(name)
        if any(other in sys.modules for other in names) or self.is_shadowed(names):
            # The other hidden modules may refer to the standard module that has been replaced.
            self.hidden.clear()
            return None
        real = getattr(self.hidden[name], "__spec__", None)
        # Whoever calls `importlib.util.find_spec` may do more with the result than import it.
        if real is None or sys._getframe(2).f_code.co_name != "_find_and_load_unlocked":
            return None
        return ModuleSpec(name, self, origin=real.origin)  # type: ignore[arg-type]

    def is_shadowed(self, names: "set[str]") -> bool:
        """Whether a folder that comes before the standard library may have one of these modules."""
        names = names.difference(sys.builtin_module_names)
        for entry in sys.path:
            if entry in self.library or not names:
                return False
            try:
                key = (entry or posix.getcwd(), posix.stat(entry or ".").st_mtime_ns)
                if key not in self.listings:
                    self.listings[key] = {file.partition(".")[0] for file in posix.listdir(key[0])}
            except FileNotFoundError:
                continue
            except (OSError, TypeError):
                return True
            if not names.isdisjoint(self.listings[key]):
                return True
        return True

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: "ModuleType") -> None:
        """Puts the real modules in `sys.modules`, from where `import` then takes its result."""
        names = self.missing_imports(placeholder.__name__) & self.hidden.keys()
        for name in names:
            sys.modules[name] = self.hidden.pop(name)
        for name in names:
            parent, _, child = name.rpartition(".")
            if parent in sys.modules and name in self.record.loaded:
                setattr(sys.modules[parent], child, sys.modules[name])
            for hooks in self.record.fork_hooks.get(name, ()):
                if "after_in_child" in hooks:
                    hooks["after_in_child"]()
                posix.register_at_fork(**hooks)
