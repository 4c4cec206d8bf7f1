"""Reads the words of a find command, as GNU's or BSD's does. To GNU's, what only BSD's takes is doubtful."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from commandmod.languages.effort import GaveUp, Invalid
from commandmod.languages.find.model import ACTIONS, RUNNERS, Expression, Operation, Primary, Query
from commandmod.model import limits, values
from commandmod.model.values import Value

_WITHOUT_ARGUMENT = (
    "-d -daystart -delete -depth -empty -executable -false -follow -ignore_readdir_race -ls -mount -nogroup -noleaf "
    "-noignore_readdir_race -nouser -nowarn -print -print0 -prune -quit -readable -true -warn -writable -xdev"
)
_WITH_ARGUMENT = (
    "-amin -anewer -atime -cmin -cnewer -context -ctime -files0-from -fls -fprint -fprint0 -fstype -gid -group "
    "-ilname -iname -inum -ipath -iregex -iwholename -links -lname -maxdepth -mindepth -mmin -mtime -name -newer "
    "-path -perm -printf -regex -regextype -samefile -size -type -uid -used -user -wholename -xtype"
)
_ARITY = {**dict.fromkeys(_WITHOUT_ARGUMENT.split(), 0), **dict.fromkeys(_WITH_ARGUMENT.split(), 1), "-fprintf": 2}
# These are true of every file.
_SETTINGS = frozenset(
    "-d -daystart -depth -files0-from -follow -ignore_readdir_race -maxdepth -mindepth -mount -noignore_readdir_race "
    "-noleaf -nowarn -regextype -warn -xdev".split()
)
_GNU_ONLY = frozenset(
    ", -context -daystart -executable -files0-from -fls -fprint -fprint0 -fprintf -nowarn -printf -readable "
    "-regextype -used -warn -writable -xtype".split()
)
_BSD_ONLY = {"-acl": 0, "-sparse": 0, "-xattr": 0} | dict.fromkeys(
    ("-Bmin", "-Bnewer", "-Btime", "-flags", "-mnewer", "-xattrname"), 1
)
_FOLLOWING: dict[Value, Literal["never", "starts", "always"]] = {"-P": "never", "-H": "starts", "-L": "always"}
_ENDS = (None, ")", ",", "-o", "-or")


def parse_find(words: Sequence[Value], *, bsd: bool = False) -> Query:
    """Raises `Invalid` if find refuses them, and `GaveUp` if they are nested too deeply."""
    return (_BsdParser if bsd else _Parser)(words).parse()


class NeedsGnu(Invalid):
    """BSD's find refuses the words, or did until lately."""


def _is_operator(word: Value | None) -> bool:
    return word in ("(", "!") or (word is not None and word != "-" and values.prefix(word).startswith("-"))


class _Parser:
    def __init__(self, words: Sequence[Value]) -> None:
        self.words, self.index = words, 0
        self.query = Query((), Primary("-true"), ())
        self.primaries: list[Primary] = []
        self.regex_type: Value = "emacs"
        self.doubtful = False

    def _peek(self) -> Value | None:
        return self.words[self.index] if self.index < len(self.words) else None

    def _take(self) -> Value:
        if (word := self._peek()) is None:
            raise Invalid("an argument or expression is missing")
        self.index += 1
        return word

    def _accept(self, *words: str) -> bool:
        found = self._peek() in words
        self.index += found
        return found

    def parse(self) -> Query:
        starts = self._options()
        while self._peek() is not None and not _is_operator(self._peek()):
            starts.append(self._take())
        expression = self._list(0) if self._peek() is not None else None
        if self._peek() is not None:
            # GNU find puts the whole expression in parentheses, which a later `(` can make good.
            raise (GaveUp if "(" in self.words[self.index :] else Invalid)("an unmatched `)`")
        self.doubtful |= self._has_quirks()
        if expression is None or not any(primary.name in ACTIONS for primary in self.primaries):
            self.primaries.append(Primary("-print", position=self.index))
            expression = Operation("and", (expression, self.primaries[-1])) if expression else self.primaries[-1]
        query = self.query._replace(starts=(*starts,) or (".",), expression=expression, primaries=(*self.primaries,))
        return query._replace(depth_first=query.depth_first or query.uses("-delete"), doubtful=self.doubtful)

    def _has_quirks(self) -> bool:
        names = [each.name for each in self.primaries]
        # GNU find may try a `-regex` that follows the last action before that action, and then skip the action.
        ordered = [name for name in names if name in ACTIONS or name.endswith("regex")]
        swaps = bool(ACTIONS.intersection(names)) and ordered[-1] not in ACTIONS
        # It refuses to prune where `-delete` alone has made it go depth first.
        return swaps or ("-delete" in names and "-prune" in names and not self.query.depth_first)

    def _options(self) -> list[Value]:
        """Read the options before the starting points, and give those that BSD's `-f` names."""
        starts = []
        while isinstance(word := self._peek(), str) and not self._accept("--"):
            if word in _FOLLOWING:
                self.query = self.query._replace(follow=_FOLLOWING[word])
            elif word == "-D":
                self._take()
            elif word == "-f":
                self._take()
                self.doubtful = True
                starts.append(self._take())
                continue
            elif len(word) > 1 and word[0] == "-" and not word[1:].strip("EXdsx"):
                self.doubtful = True
                self.regex_type = "posix-extended" if "E" in word else self.regex_type
                self.query = self.query._replace(depth_first="d" in word)
            elif not (word.startswith("-O") and word[2:].isdecimal()):
                break
            self._take()
        return starts

    def _list(self, depth: int) -> Expression:
        if depth > limits.NESTING // 2:
            raise GaveUp("the expression is nested too deeply")
        return self._series("then", (",",), lambda: self._series("or", ("-o", "-or"), lambda: self._all(depth)))

    def _series(
        self, operator: Literal["then", "or"], joiners: tuple[str, ...], operand: Callable[[], Expression]
    ) -> Expression:
        operands = [operand()]
        while self._accept(*joiners):
            operands.append(operand())
        return operands[0] if len(operands) == 1 else Operation(operator, tuple(operands))

    def _all(self, depth: int) -> Expression:
        operands = [self._factor(depth)]
        while self._accept("-a", "-and") or self._peek() not in _ENDS:
            operands.append(self._factor(depth))
        return operands[0] if len(operands) == 1 else Operation("and", tuple(operands))

    def _factor(self, depth: int) -> Expression:
        negated = False
        while self._accept("!", "-not"):
            negated = not negated
        if self._accept("("):
            expression = self._list(depth + 1)
            if not self._accept(")"):
                raise Invalid("an unmatched `(`")
        else:
            expression = self._primary()
        return Operation("not", (expression,)) if negated else expression

    def _primary(self) -> Primary:
        position, word = self.index, self._take()
        if word in (*_ENDS, "-a", "-and") or (isinstance(word, str) and not _is_operator(word)):
            raise Invalid(f"`{values.show(word)}` stands where a test or action belongs")
        name = values.known(word) or ""
        if name in RUNNERS:
            primary = self._command(name)
        elif name in _ARITY and not (name == "-depth" and self._at_number()):
            primary = self._known(name, tuple(self._take() for _ in range(_ARITY[name])))
        elif len(name) == len("-newerXY") and name.startswith("-newer"):
            primary = Primary("-newer", (self._take(),))
        else:
            self.doubtful = True
            while self._peek() not in _ENDS and (self._at_number() or not _is_operator(self._peek())):
                self._take()
            primary = Primary("-unknown")
        self.primaries.append(primary._replace(position=position))
        return self.primaries[-1]

    def _at_number(self) -> bool:
        word = self._peek()
        return isinstance(word, str) and word.lstrip("+-")[:1].isdecimal()

    def _known(self, name: str, arguments: tuple[Value, ...]) -> Primary:
        if name in ("-regex", "-iregex"):
            return Primary(name, (*arguments, self.regex_type))
        if name in ("-d", "-depth"):
            self.query = self.query._replace(depth_first=True)
        elif name == "-follow":
            self.query = self.query._replace(follow="always")
        elif name == "-files0-from":
            self.query = self.query._replace(starts_from=arguments[0])
        elif name == "-regextype":
            self.regex_type = arguments[0]
        elif name == "-mindepth":
            self.query = self.query._replace(min_depth=self._depth(arguments[0]) or 0)
        elif name == "-maxdepth":
            self.query = self.query._replace(max_depth=self._depth(arguments[0]))
        return Primary("-true" if name in _SETTINGS else name, arguments)

    def _depth(self, word: Value) -> int | None:
        if isinstance(word, str) and word.isascii() and word.isdecimal() and len(word) < 10:
            return int(word)
        self.doubtful = True
        return None

    def _command(self, name: str) -> Primary:
        words: list[Value] = []
        while not self._accept(";"):
            if self._peek() is None and any(not isinstance(word, str) for word in words):
                self.doubtful = True  # an unknown word may be the one that ends it
                break
            if name.startswith("-exec") and len(words) > 1 and "{}" in values.show(words[-1]) and self._accept("+"):
                if words[-1] != "{}":
                    raise Invalid("only `{}` by itself may stand before `+`")
                self.doubtful |= any("{}" in values.show(word) for word in words[:-1])
                return Primary(name, tuple(words[:-1]), batched=True)
            words.append(self._take())
        if not words:
            raise Invalid(f"{name} lacks a command")
        return Primary(name, tuple(words))


class _BsdParser(_Parser):
    def _options(self) -> list[Value]:
        starts: list[Value] = []
        self.regex_type, self.query = "bsd-basic", self.query._replace(bsd=True)
        while isinstance(word := self._peek(), str) and word[:1] == "-" and word != "-" and not self._accept("--"):
            letters = word[1:].removesuffix("f")
            if letters.strip("EHLPXdsx"):
                raise (Invalid if starts else NeedsGnu)("a test stands where an option or a starting point belongs")
            self._take()
            starts += [self._take()] if word.endswith("f") else []
            for letter in letters:
                self.query = self.query._replace(follow=_FOLLOWING.get(f"-{letter}", self.query.follow))
            self.query = self.query._replace(depth_first=self.query.depth_first or "d" in letters)
            self.regex_type = "bsd-extended" if "E" in letters else self.regex_type
            self.doubtful |= "X" in letters  # it skips names that xargs would split
        if not starts and (self._peek() is None or _is_operator(self._peek())):
            raise NeedsGnu("no starting point")
        return starts

    def _has_quirks(self) -> bool:
        """It stops at a `-delete` when it follows links."""
        return self.query.follow == "always" and any(each.name == "-delete" for each in self.primaries)

    def _accept(self, *words: str) -> bool:
        if words == (",",) and self._peek() == ",":
            raise NeedsGnu("a comma")
        return super()._accept(*words)

    def _primary(self) -> Primary:
        position, name = self.index, values.known(self._peek() or "")
        if name in _GNU_ONLY:
            raise NeedsGnu(f"{name} is GNU's")
        self.index += 1
        count = 1 if name == "-depth" and self._at_number() else _BSD_ONLY.get(name or "")
        if count is None:
            self.index = position
            return super()._primary()
        self.primaries.append(Primary(name or "", tuple(self._take() for _ in range(count)), position))
        return self.primaries[-1]

    def _known(self, name: str, arguments: tuple[Value, ...]) -> Primary:
        argument = values.show(arguments[0]) if arguments else ""
        if (name == "-type" and "," in argument) or (name == "-perm" and argument.startswith("/")):
            raise NeedsGnu(f"{name} {argument} is GNU's")
        return super()._known(name, arguments)

    def _command(self, name: str) -> Primary:
        primary = super()._command(name)
        self.doubtful |= any(values.prefix(word).startswith(";") for word in primary.arguments)  # that ends it too
        return primary
