"""What `pathlib` and `os.path` make of names, without looking at a file."""

from __future__ import annotations

import posixpath

from commandmod.languages.python.objects import Items, NotKnown, Path, path_of
from commandmod.model import values
from commandmod.model.values import Value


def join(*parts: object) -> Value:
    """`os.path.join`. An unknown part is taken to be relative, so that the directory before it is kept."""
    whole: Value = ""
    for part in map(path_of, parts):
        if values.prefix(part).startswith("/") or not whole:
            whole = part
        else:
            whole = values.concat(whole, "" if values.suffix(whole).endswith("/") else "/", part)
    return whole


def make(*parts: object) -> Path:
    text = join(*parts)
    if not isinstance(text, str):
        return Path(text)
    names = "/".join(name for name in text.split("/") if name not in ("", "."))
    return Path("/" + names if text.startswith("/") else names or ".")


def known(value: object) -> str:
    if not isinstance(text := path_of(value), str):
        raise NotKnown
    return text


def _split_name(path: Path) -> tuple[str, str]:
    name = posixpath.basename(known(path)) if path.text != "." else ""
    dot = name.rfind(".")
    return (name[:dot], name[dot:]) if 0 < dot < len(name) - 1 else (name, "")


def parent(path: Path) -> Path:
    return make(posixpath.dirname(known(path)))


def attribute(path: Path, name: str) -> object:
    """None if it is no attribute that we know, and so may be a method."""
    match name:
        case "name":
            return "".join(_split_name(path))
        case "stem" | "suffix":
            return _split_name(path)[name == "suffix"]
        case "parent":
            return parent(path)
        case "parents":
            above = [path]
            while (higher := parent(above[-1])) != above[-1]:
                above.append(higher)
            return Items(above[1:])
        case "parts":
            root = ["/"] if known(path).startswith("/") else []
            return Items([*root, *(each for each in known(path).split("/") if each not in ("", "."))], kind="tuple")
        case "path":  # of an entry from `os.scandir`
            return path.text
    return None


def derived(path: Path, method: str, *given: object) -> object:
    match method, given:
        case "joinpath", _:
            return make(path, *given)
        case "as_posix" | "__str__" | "__fspath__", ():
            return path.text
        case "with_name", (name,):
            return make(parent(path), name)
        case "with_suffix", (suffix,):
            return make(parent(path), values.concat(_split_name(path)[0], path_of(suffix)))
        case "with_stem", (stem,):
            return make(parent(path), values.concat(path_of(stem), _split_name(path)[1]))
        case "relative_to", (base,) if (known(path) + "/").startswith(start := known(make(base)) + "/"):
            return make(known(path)[len(start) :])
    raise NotKnown
