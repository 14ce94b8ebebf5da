"""Imports standard modules ahead of time, and hides each one until a program imports it.

So a program sees the `sys.modules` of a fresh interpreter, and its own `random.py` still wins.
"""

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
    "itertools json math operator random re reprlib statistics string threading typing __future__"
)


class Preloaded:
    """An import finder and loader for the hidden modules."""

    def __init__(self, fresh: "set[str]") -> None:
        """Starts to record imports. `fresh` names the modules that a fresh interpreter has."""
        self.fresh = fresh
        self.hidden: dict[str, ModuleType] = {}
        # The names that each module imports.
        self.imports: dict[str, set[str]] = {}
        self.listings: dict[tuple[str, int], set[str]] = {}
        self.real_import = builtins.__import__
        builtins.__import__ = self.record_import
        # What a module wants done after a fork, such as seeding `random`. It waits for the import.
        self.fork_hooks: dict[str, list[dict[str, Any]]] = {}

        self.whole_path = sys.path[:]
        library = sys.modules["encodings"].__path__[0].rpartition("/")[0]
        self.library = [entry for entry in sys.path if entry in (library, library + "/lib-dynload")]
        sys.path[:] = self.library

    def record_import(
        self,
        name: str,
        globals: "Any" = None,
        locals: "Any" = None,
        fromlist: "Any" = (),
        level: int = 0,
    ) -> "ModuleType":
        names = self.imports.setdefault((globals or {}).get("__name__", ""), set())
        if level == 0:
            names.add(name)
        module = self.real_import(name, globals, locals, fromlist, level)
        if fromlist:
            submodules = {f"{module.__name__}.{item}" for item in fromlist}
            names.update({module.__name__}, submodules & sys.modules.keys())
        return module

    def defer_fork_hooks(self, **hooks: "Any") -> None:
        self.fork_hooks.setdefault(sys._getframe(1).f_globals["__name__"], []).append(hooks)

    def load_and_hide(self) -> None:
        os: Any = self.real_import("os")
        os.register_at_fork = self.defer_fork_hooks
        for name in MODULES.split():
            self.real_import(name)
        os.register_at_fork = posix.register_at_fork
        builtins.__import__ = self.real_import
        sys.path[:] = self.whole_path
        loaded = dict(sys.modules)
        for name in loaded.keys() - self.fresh:
            self.hidden[name] = sys.modules.pop(name)
            parent, _, child = name.rpartition(".")
            if parent and is_alias(name, loaded[name]):
                self.imports.setdefault(parent, set()).add(name)
            elif parent:
                self.imports.setdefault(name, set()).add(parent)
                vars(loaded[parent]).pop(child, None)
        sys.meta_path.insert(0, self)

    def missing_imports(self, name: str) -> "set[str]":
        """A module and all that it imports, without the modules that the program has already."""
        names = {name}
        pending = [name]
        while pending:
            for other in self.imports.get(pending.pop(), ()):
                if other not in names and other not in sys.modules:
                    names.add(other)
                    pending.append(other)
        return names

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "ModuleSpec | None":
        if name not in self.hidden:
            return None
        if self.is_shadowed(self.missing_imports(name)):
            # The other hidden modules may refer to the standard module of that name.
            self.hidden.clear()
            return None
        real = self.hidden[name].__spec__
        if real is None:
            return None
        spec = ModuleSpec(name, self, origin=real.origin)  # type: ignore[arg-type]
        spec.submodule_search_locations = real.submodule_search_locations
        return spec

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
            if parent in sys.modules and not is_alias(name, sys.modules[name]):
                setattr(sys.modules[parent], child, sys.modules[name])
            for hooks in self.fork_hooks.get(name, ()):
                if "after_in_child" in hooks:
                    hooks["after_in_child"]()
                posix.register_at_fork(**hooks)


def is_alias(name: str, module: object) -> bool:
    """Whether a module was put under this name by its package, as `os.path` is."""
    return getattr(getattr(module, "__spec__", None), "name", None) != name
