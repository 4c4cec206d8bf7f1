"""The functions of `os`, `shutil`, `glob` and `subprocess`, and the methods of paths and open files."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from commandmod.globs import patterns
from commandmod.languages.python import database_calls, pure_paths
from commandmod.languages.python.effects import STEPS_PER_ITEM, Effects, File
from commandmod.languages.python.objects import (
    ANYTHING,
    DONE,
    Arguments,
    Items,
    NotKnown,
    Path,
    from_native,
    members_of,
    path_of,
    truth,
)
from commandmod.languages.python.pure_paths import join, known
from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.values import Hole, Partial, Value
from commandmod.world.protocols import Entry, Kind

_MOST_ENTRIES = 3_000  # past it, the rest is known only by its shape
Handler = Callable[[Effects, Arguments], object]

_SYMLINK = ops.Link(destination="name", symbolic=True)
_HARD_LINK = ops.Link(destination="name", dereference="always")


class _Lister:
    """One listing by the code. `exact` says afterwards whether it found all that there is."""

    def __init__(self, effects: Effects) -> None:
        self._effects, self._host = effects, effects.host
        self._left = _MOST_ENTRIES
        self.exact = True

    def entries(self, directory: str) -> list[Entry]:
        listing = self._host.listing(directory or ".") if self._left > 0 else None
        if listing is None:
            self.exact = self.exact and self._host.stat(directory or ".").is_a(Kind.DIRECTORY) is False
            return []
        self._left -= len(listing.entries)
        self._effects.earned_steps += STEPS_PER_ITEM * len(listing.entries)
        self.exact = self.exact and listing.complete and all(entry.sure for entry in listing.entries)
        return list(listing.entries)

    def result(self, members: list[object], others: object) -> Items:
        """`others` stands for the entries that were not listed."""
        cut_short = self._left <= 0 or self._host.world.blind
        return Items([*members, others] if cut_short else members, exact=self.exact and not cut_short, ordered=False)

    def walk(self, top: str) -> Iterator[tuple[str, list[str], list[str]]]:
        pending = [top]
        while pending:
            directory = pending.pop()
            folders: list[str] = []
            files: list[str] = []
            for entry in self.entries(directory):
                path = str(join(directory, entry.name))
                leads_to = self._host.stat(path).kind if entry.kind is Kind.SYMLINK else entry.kind
                (folders if leads_to is Kind.DIRECTORY else files).append(entry.name)
                if entry.kind is Kind.DIRECTORY:
                    pending.append(path)
            yield directory, folders, files

    def glob(self, start: str, pattern: str, *, hidden: bool, recursive: bool) -> list[str]:
        found = ["/" if pattern.startswith("/") else start]
        parts = [part for part in pattern.split("/") if part]
        for index, part in enumerate(parts):
            if part == "**" and recursive:
                with_files = index == len(parts) - 1 and not hidden
                found = [below for path in found for below in self._all_below(path, hidden, with_files)]
            else:
                found = [match for path in found for match in self._matches(path, part, hidden)]
        if pattern.endswith("/"):
            found = [path + "/" for path in found if self._host.stat(path).kind is Kind.DIRECTORY]
        return [path for path in found if path]

    def _matches(self, directory: str, part: str, hidden: bool) -> list[str]:
        if any(character in part for character in "*?["):
            matches, dots = patterns.matcher(part.replace("\\", "\\\\")), hidden or part.startswith(".")
            names = (entry.name for entry in self.entries(directory))
            return [str(join(directory, name)) for name in names if matches(name) and (dots or name[0] != ".")]
        exists = self._host.stat(path := str(join(directory, part)), follow=False).exists
        self.exact = self.exact and exists is not None
        return [] if exists is False else [path]

    def _all_below(self, top: str, hidden: bool, with_files: bool) -> list[str]:
        found, pending = [top], [top]
        while pending:
            directory = pending.pop()
            for entry in self.entries(directory):
                if (hidden or entry.name[0] != ".") and (with_files or entry.kind is Kind.DIRECTORY):
                    found.append(str(join(directory, entry.name)))
                    pending += found[-1:] if entry.kind is Kind.DIRECTORY else []
        return found


def _shape_of(start: str, pattern: str) -> Value:
    shape = patterns.path_shape(pattern)
    return shape if pattern.startswith("/") else values.concat(start or ".", "/", shape)


def _open(effects: Effects, arguments: Arguments) -> object:
    return effects.open(arguments.get(0, "file"), arguments.get(1, "mode", "r"), arguments)


def _open_encoded(effects: Effects, arguments: Arguments) -> object:
    """As with `gzip.open` and `ZipFile`, where the bytes are not the ones that the code writes."""
    mode = arguments.get(1, "mode", "r")
    file = effects.open(arguments.get(0, "file"), mode[:1] if isinstance(mode, str) else "r", Arguments((), {}))
    if isinstance(file, File):
        effects.write(file, ANYTHING)
    return ANYTHING


def _open_descriptor(effects: Effects, arguments: Arguments) -> object:
    flags = arguments.get(1, "flags")
    writes = isinstance(flags, int) and flags & 3
    return _open_encoded(effects, Arguments([arguments.get(0, "path"), "w" if writes else "r"], {}))


def _with_mode(mode: str, effects: Effects, arguments: Arguments) -> object:
    return _open_encoded(effects, Arguments([arguments.get(0), mode], {}))


def _change(how: str, effects: Effects, arguments: Arguments) -> object:
    path = effects.place(arguments.get(0, "name" if how == "makedirs" else "path"))
    if path is None or "dir_fd" in arguments.named:
        return ANYTHING
    host, outcome = effects.acting(), None
    match how:
        case "remove":
            outcome = host.remove(path)
        case "rmtree":
            if host.stat(path, follow=False).kind in (Kind.DIRECTORY, Kind.UNKNOWN, Kind.ABSENT):  # it refuses a link
                outcome = host.remove(path, recursive=True)
            if values.basename(path) in (".", "..") or values.suffix(path).endswith("/"):  # rm refuses these
                effects.lose_track()
        case "rmdir":
            outcome = host.remove(path, empty_directory="only")
        case "mkdir" | "makedirs":
            parents = how == "makedirs" or truth(arguments.named.get("parents", False)) is not False
            welcome = host.stat(path).exists is False or truth(arguments.named.get("exist_ok", False))
            outcome = host.mkdir(path, parents=parents) and welcome
        case "touch":
            outcome = host.touch(path) and not arguments.named
        case "truncate":
            host.write(path, "" if arguments.get(1, "length") == 0 else None, create=False)
        case _:
            host.change_metadata(path)
    return DONE if outcome else ANYTHING


def _transfer(how: ops.Transfer, effects: Effects, arguments: Arguments) -> object:
    outcome = effects.transfer(arguments.get(0, "src"), arguments.get(1, "dst", arguments.named.get("target")), how)
    return DONE if outcome else ANYTHING


def _copy_tree(effects: Effects, arguments: Arguments) -> object:
    links = truth(arguments.get(2, "symlinks", False))
    how = ops.Copy(recursive=True, destination="name", parents=True, dereference="operands" if links else "always")
    return _transfer(how, effects, arguments)


def _link_from(how: ops.Transfer, effects: Effects, arguments: Arguments) -> object:
    """`Path.symlink_to`, which takes the two the other way round."""
    return _transfer(how, effects, Arguments([arguments.get(1, "target"), arguments.get(0)], {}))


def _edit_in_place(effects: Effects, arguments: Arguments) -> object:
    given = arguments.get(0, "files")
    for each in given.members if isinstance(given, Items) else [given]:
        _with_mode("r", effects, Arguments([each], {}))
        if truth(arguments.get(1, "inplace", False)) is not False:
            _with_mode("w", effects, Arguments([each], {}))
    return ANYTHING


def _subprocess(effects: Effects, arguments: Arguments, *, shell: bool = False) -> object:
    command, directory = arguments.get(0, "args", arguments.named.get("command")), arguments.named.get("cwd")
    shell = shell or truth(arguments.named.get("shell", False)) is not False
    if isinstance(command, Items) and command.members:
        words = [path_of(word) for word in command.members]
        if not command.exact:
            words.append(values.UNKNOWN_WORDS)
        effects.run(words[0] if shell else words, directory)
    elif isinstance(command, str | Partial | Path):
        effects.run(path_of(command) if shell else [path_of(command)], directory)
    return ANYTHING


def _execute(effects: Effects, arguments: Arguments) -> object:
    """`os.execvp(program, words)` and `os.execlp(program, *words)`."""
    words = arguments.get(1)
    listed = words.members if isinstance(words, Items) else arguments.given[1:]
    return _subprocess(effects, Arguments([Items([arguments.get(0), *listed[1:]])], {}))


def _list(how: str, effects: Effects, arguments: Arguments) -> object:
    directory, lister = known(arguments.get(0, "top" if how == "walk" else "path", ".")), _Lister(effects)
    others = join(directory, values.UNKNOWN if how == "walk" else values.UNKNOWN_NAME)
    if how == "walk":
        levels: list[object] = [
            Items([path, Items(folders, ordered=False), Items(files, ordered=False)], kind="tuple")
            for path, folders, files in lister.walk(directory)
        ]
        return lister.result(levels, Items([others, Items(exact=False), Items([values.UNKNOWN_NAME], exact=False)]))
    names = [entry.name for entry in lister.entries(directory)]
    if how == "names":
        return lister.result(list(names), values.UNKNOWN_NAME)
    return lister.result([pure_paths.make(directory, name) for name in names], Path(others))


def _glob(effects: Effects, arguments: Arguments) -> object:
    pattern, lister = known(arguments.get(0, "pathname")), _Lister(effects)
    if arguments.named.keys() - {"recursive", "pathname"}:
        raise NotKnown
    found = lister.glob("", pattern, hidden=False, recursive=truth(arguments.named.get("recursive")) is not False)
    return lister.result(list(found), _shape_of("", pattern))


def _path_glob(start: str, effects: Effects, arguments: Arguments) -> object:
    top, pattern, lister = known(arguments.get(0)), start + known(arguments.get(1, "pattern")), _Lister(effects)
    found = lister.glob(top, pattern, hidden=True, recursive=True)
    return lister.result([pure_paths.make(path) for path in found], Path(_shape_of(top, pattern)))


def _absolute(effects: Effects, arguments: Arguments) -> object:
    return pure_paths.make(effects.host.directory, arguments.get(0, "path", ".")).text


def _real(effects: Effects, arguments: Arguments) -> object:
    return effects.host.stat(path_of(arguments.get(0, "path"))).physical or _absolute(effects, arguments)


def _expand_user(effects: Effects, arguments: Arguments) -> object:
    path = path_of(arguments.get(0, "path", "~"))
    if path != "~" and not values.prefix(path).startswith("~/"):
        return path
    return values.concat(effects.host.variable("HOME") or Hole.ANY, values.drop_prefix(path, 1))


def _temporary(effects: Effects, _arguments: Arguments) -> object:
    return values.concat(effects.host.variable("TMPDIR") or "/tmp", "/tmp", Hole.NAME)


def _as_path(handler: Handler, effects: Effects, arguments: Arguments) -> object:
    return pure_paths.make(handler(effects, arguments))


def _test(kind: Kind | None, effects: Effects, arguments: Arguments) -> object:
    return effects.is_a(arguments.get(0, "path"), kind)


def _whole_file(mode: str, effects: Effects, arguments: Arguments) -> object:
    """`Path.read_text`, `Path.write_bytes` and their like."""
    extra = arguments.given[2 if "w" in mode else 1 :]
    settings = Arguments((), {**dict(zip(("encoding", "errors"), extra, strict=False)), **arguments.named})
    if "w" in mode and not isinstance(arguments.get(1, "data"), bytes if "b" in mode else str):
        effects.may_fail()  # it looks at its data before it opens the file
    file = effects.open(arguments.get(0), mode, settings)
    if not isinstance(file, File):
        return ANYTHING
    if "r" in mode:
        return effects.read(file)
    effects.write(file, arguments.get(1, "data"))
    return DONE


def lines_of(effects: Effects, file: File) -> object:
    text = effects.read(file)
    if not isinstance(text, str):
        return ANYTHING
    *ended, rest = text.split("\n")
    return from_native([line + "\n" for line in ended] + [rest] * bool(rest))


def file_method(effects: Effects, file: File, name: str, arguments: Arguments) -> object:
    if name in ("read", "readlines") and not arguments.given:
        return effects.read(file) if name == "read" else lines_of(effects, file)
    if name == "write":
        effects.write(file, arguments.get(0))
    elif name == "writelines":
        lines = members_of(arguments.get(0))
        plain = lines.exact and lines.ordered and all(isinstance(line, str) for line in lines.members)
        effects.write(file, "".join(map(str, lines.members)) if plain else ANYTHING)
    elif name in ("read", "readline", "readlines") or (name == "seek" and file.writer is None):
        effects.read(file)
    elif name == "close":
        effects.close(file)
    elif name != "flush":
        effects.scramble(file)
    return DONE if name in ("write", "writelines", "close", "flush") else ANYTHING


def _each(names: str, handler: Handler) -> dict[str, Handler]:
    return dict.fromkeys(names.split(), handler)


# A method of `Path` is listed as a function whose first argument is the path.
FUNCTIONS: dict[str, Handler] = {
    **database_calls.FUNCTIONS,
    **_each("open io.open Path.open", _open),
    **_each("codecs.open gzip.open bz2.open lzma.open tarfile.open zipfile.ZipFile", _open_encoded),
    "os.open": _open_descriptor,
    **_each("fileinput.input fileinput.FileInput", _edit_in_place),
    **_each("pandas.read_csv pandas.read_json numpy.load numpy.loadtxt linecache.getlines", partial(_with_mode, "r")),
    "dotenv.dotenv_values": lambda effects, arguments: _with_mode(
        "r", effects, Arguments([arguments.get(0, "dotenv_path", ".env")], {})
    ),
    "urllib.request.urlretrieve": lambda effects, arguments: _with_mode(
        "w", effects, Arguments([arguments.get(1, "filename")], {})
    ),
    **_each("numpy.savetxt .to_csv .to_json .to_parquet", partial(_with_mode, "w")),
    **_each("os.remove os.unlink Path.unlink", partial(_change, "remove")),
    "shutil.rmtree": partial(_change, "rmtree"),
    **_each("os.rmdir os.removedirs Path.rmdir", partial(_change, "rmdir")),
    **_each("os.mkdir Path.mkdir", partial(_change, "mkdir")),
    "os.makedirs": partial(_change, "makedirs"),
    "Path.touch": partial(_change, "touch"),
    "os.truncate": partial(_change, "truncate"),
    **_each("os.chmod os.chown os.utime shutil.chown Path.chmod", partial(_change, "metadata")),
    **_each("os.rename os.replace Path.rename Path.replace", partial(_transfer, ops.Move(destination="name"))),
    "os.renames": partial(_transfer, ops.Move(destination="name", parents=True)),
    "shutil.move": partial(_transfer, ops.Move()),
    **_each("shutil.copy shutil.copy2", partial(_transfer, ops.Copy())),
    "shutil.copyfile": partial(_transfer, ops.Copy(destination="name")),
    "shutil.copytree": _copy_tree,
    "os.symlink": partial(_transfer, _SYMLINK),
    "os.link": partial(_transfer, _HARD_LINK),
    "Path.symlink_to": partial(_link_from, _SYMLINK),
    "Path.hardlink_to": partial(_link_from, _HARD_LINK),
    "Path.read_text": partial(_whole_file, "r"),
    "Path.read_bytes": partial(_whole_file, "rb"),
    "Path.write_text": partial(_whole_file, "w"),
    "Path.write_bytes": partial(_whole_file, "wb"),
    **_each(
        "subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen", _subprocess
    ),
    **_each("os.system os.popen subprocess.getoutput subprocess.getstatusoutput", partial(_subprocess, shell=True)),
    **_each("os.execv os.execvp os.execl os.execlp", _execute),
    "os.chdir": lambda effects, arguments: effects.change_directory(arguments.get(0, "path")),
    "os.listdir": partial(_list, "names"),
    **_each("os.scandir Path.iterdir", partial(_list, "paths")),
    "os.walk": partial(_list, "walk"),
    **_each("glob.glob glob.iglob", _glob),
    "Path.glob": partial(_path_glob, ""),
    "Path.rglob": partial(_path_glob, "**/"),
    **_each("os.path.exists Path.exists", partial(_test, None)),
    **_each("os.path.isfile Path.is_file", partial(_test, Kind.FILE)),
    **_each("os.path.isdir Path.is_dir", partial(_test, Kind.DIRECTORY)),
    **_each("os.path.islink Path.is_symlink", partial(_test, Kind.SYMLINK)),
    **_each("os.getcwd os.path.abspath", _absolute),
    **_each("Path.absolute pathlib.Path.cwd", partial(_as_path, _absolute)),
    "os.path.realpath": _real,
    "Path.resolve": partial(_as_path, _real),
    "os.path.expanduser": _expand_user,
    **_each("Path.expanduser pathlib.Path.home", partial(_as_path, _expand_user)),
    **_each("tempfile.mkdtemp tempfile.TemporaryDirectory", _temporary),
}
