"""Spares the wait for a package that an SDK imports whole and then hardly uses."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any


def defer_package(name: str) -> None:
    """Puts off running the package's `__init__` until a name that it defines is asked for.

    Its modules can still be imported one by one. `importlib.util.LazyLoader` would run `__init__` for each.
    """
    if name in sys.modules:
        return
    spec = _find_without_importing(name)
    if spec is None or spec.loader is None:  # another version of the SDK, which is then imported as usual
        return
    package, loader = module_from_spec(spec), spec.loader

    def load(attribute: str) -> Any:
        if PathFinder.find_spec(attribute, package.__path__):
            return import_module(f"{name}.{attribute}")
        del package.__getattr__
        loader.exec_module(package)
        return getattr(package, attribute)

    package.__getattr__ = load  # type: ignore[method-assign]
    sys.modules[name] = package
    parent_name, _, short_name = name.rpartition(".")
    if parent_name in sys.modules:
        setattr(sys.modules[parent_name], short_name, package)


def _find_without_importing(name: str) -> ModuleSpec | None:
    """`find_spec` alone would import the parent, and the parent imports the package."""
    parent_name = name.rpartition(".")[0]
    if not parent_name:
        return find_spec(name)
    parent = _find_without_importing(parent_name)
    return PathFinder.find_spec(name, parent.submodule_search_locations) if parent else None
