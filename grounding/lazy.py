"""Imports a package's public names on first use, so that a hook pays only for what it needs."""

import sys

TYPE_CHECKING = False  # spares the import of `typing`
if TYPE_CHECKING:
    from collections.abc import Callable


def exports(package: str, *modules: str) -> "tuple[Callable[[str], object], Callable[[], list[str]]]":
    """The package's `__getattr__` and `__dir__`. A name of its `__all__` is sought in the modules, in order."""
    loaded = vars(sys.modules[package])

    def load(name: str) -> object:
        for module in modules if name in loaded["__all__"] else ():
            if name in (found := vars(__import__(module, fromlist=["__name__"]))):
                return loaded.setdefault(name, found[name])
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return load, lambda: sorted({*loaded, *loaded["__all__"]})
