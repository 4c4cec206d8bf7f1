"""SQL. sqlglot cuts a script into statements and parses those on rows. Others are known by their first words."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from sqlglot import Dialect, Token, TokenType, exp
from sqlglot.errors import SqlglotError

from commandmod.languages.databases.statements import CHARACTERS, HOLE, NOT_UNDERSTOOD, Statement, name_of
from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.values import Value

# Without a handler, its remarks on the user's SQL would reach our standard error.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())

_ON_ROWS = frozenset("SELECT WITH VALUES FROM ( INSERT UPDATE DELETE MERGE".split())
_PLAIN = {
    Does.READ: "SHOW DESCRIBE DESC TABLE SAVEPOINT RELEASE LOCK UNLOCK",
    Does.MODIFY: "GRANT REVOKE COMMENT ANALYZE REINDEX REFRESH RENAME REPLACE OPTIMIZE CLUSTER CHECKPOINT FLUSH",
}
_BY_FIRST_WORD = {
    word: Statement(does, understood=does is Does.READ) for does, words in _PLAIN.items() for word in words.split()
}
_DATABASES = ("DATABASE", "KEYSPACE")
_NOT_COLUMNS = frozenset("CONSTRAINT INDEX KEY PRIMARY FOREIGN CHECK DEFAULT NOT IDENTITY EXPRESSION".split())
_FILLERS = frozenset("IF NOT EXISTS ONLY TABLE COLUMN".split())
_TEMPORARY = re.compile(r"#|(?:pg_)?te?mp[_.]|.*_te?mp$", re.IGNORECASE)
# sqlglot knows the usual functions. Any other may write a file or end a session, unless it is one of these.
_HARMLESS_FUNCTION = re.compile(
    r"pg_(?:\w+_size|size_pretty|get_\w+|typeof|is_in_recovery)|pragma_\w+|jsonb?_\w+|(?:date|time|datetime|julianday"
    r"|unixepoch|printf|total|age|now|version|sqlite_version|database|current_\w+|to_regclass)",
    re.IGNORECASE,
)
_PRAGMA_QUERY = re.compile(r"\w+_(?:x?info|list|check)|compile_options", re.IGNORECASE)
_PRAGMA_COMMANDS = ("OPTIMIZE", "WAL_CHECKPOINT", "INCREMENTAL_VACUUM")
_RUN_BY_MYSQL = re.compile(r"/\*M?!\d*(.{0,2000}?)\*/", re.DOTALL)  # comments, to other databases


class Session:
    """One connection. It remembers what it made, since dropping that again loses nothing."""

    def __init__(self, dialect: str) -> None:
        self.statements: list[Statement] = []
        self.database: Value | None = None
        self._dialect_name, self._dialect = dialect, Dialect.get_or_raise(dialect)
        self._made: set[str] = set()  # tables, and columns as `table.column`
        self._begun: int | None = None  # how many statements came before the open transaction
        self._left = CHARACTERS

    def read(self, script: str) -> None:
        script, whole = script[: self._left], len(script) <= self._left
        self._left -= len(script)
        if self._dialect_name == "mysql":
            script = _RUN_BY_MYSQL.sub(r" \1 ", script)
        tokenizer = self._dialect.tokenizer()
        try:
            tokenizer.tokenize(script)
        except SqlglotError:
            whole = False
        tokens = list(tokenizer.tokens)
        while not whole and tokens and tokens[-1].token_type is not TokenType.SEMICOLON:
            tokens.pop()  # a statement that is cut short may have lost its WHERE
        start = len(self.statements)
        for is_end, statement in groupby(tokens, lambda token: token.token_type is TokenType.SEMICOLON):
            if not is_end:
                self._add(self._statement(list(statement), script))
        if HOLE in script:
            found = self.statements[start:] or [NOT_UNDERSTOOD]
            self.statements[start:] = [each._replace(understood=False) for each in found]
        if not whole:
            self.statements.append(NOT_UNDERSTOOD)

    def _add(self, statements: Iterator[Statement]) -> None:
        for each in statements:
            self.statements.append(each._replace(database=each.database or self.database))

    def _statement(self, tokens: list[Token], script: str) -> Iterator[Statement]:
        words = _words(tokens)
        first = words[0].upper()
        if first in _ON_ROWS:
            yield from self._on_rows(tokens, script)
        elif first in ("DROP", "TRUNCATE"):
            yield from self._drop(words)
        elif first == "CREATE":
            yield self._create(words)
        elif first == "ALTER":
            yield from self._alter(words)
        elif first in ("EXPLAIN", "DO"):
            yield from self._around_another(first, tokens, script)
        elif first in ("BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT"):
            yield from self._transaction(first, tokens, script)
        elif first == "USE" and len(words) > 1:
            self.database = name_of(words[1])
        else:
            yield _other(first, [word.upper() for word in words[1:]])

    # Rows

    def _on_rows(self, tokens: list[Token], script: str) -> Iterator[Statement]:
        try:
            tree = self._dialect.parser().parse(tokens, script)[0]
        except (SqlglotError, RecursionError):
            tree = None
        if tree is None:
            yield self._unparsed(_words(tokens))
            return
        understood = all(_HARMLESS_FUNCTION.fullmatch(each.name) for each in tree.find_all(exp.Anonymous))
        changes = [
            self._change(each) for each in tree.find_all(exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Into)
        ]
        for statement in changes or [Statement(Does.READ)]:
            yield statement._replace(understood=understood)

    def _change(self, node: exp.Expr) -> Statement:
        if isinstance(node, exp.Into) or (isinstance(node, exp.Insert) and not node.args.get("overwrite")):
            return Statement(Does.CREATE)
        does = Does.DELETE if isinstance(node, exp.Delete) else Does.MODIFY
        table = node.this.find(exp.Table) if isinstance(node.this, exp.Expr) else node.find(exp.Table)
        if table is None or isinstance(node, exp.Merge) or not _takes_every_row(node) or self._is_spare(table.name):
            return Statement(does)
        if not isinstance(node, exp.Update):
            return Statement(does, _shown(f"every row of the table {table.name}"))
        columns = [each.this.name for each in node.expressions if isinstance(each, exp.EQ)]
        if old := [name for name in columns if f"{table.name}.{name}".lower() not in self._made]:
            return Statement(does, _shown(f"every value of {', '.join(old)} in the table {table.name}"))
        return Statement(does)

    def _unparsed(self, words: list[str]) -> Statement:
        upper = [word.upper() for word in words]
        if upper[:2] == ["DELETE", "FROM"] and len(words) > 2 and not {"WHERE", "LIMIT"} & set(upper):
            return self._gone("every row of the table", _names(words[2:]))._replace(understood=False)
        return NOT_UNDERSTOOD

    # Tables and databases

    def _drop(self, words: list[str]) -> Iterator[Statement]:
        kind = words[1].upper() if len(words) > 1 else ""
        if words[0].upper() == "TRUNCATE":
            yield self._gone("every row of the table", _names(words[1:]))
        elif kind in _DATABASES or (kind == "SCHEMA" and self._dialect_name == "mysql"):
            for name in _names(words[2:]):
                yield Statement(Does.DELETE, "" if name.lower() in self._made else "all the data", name_of(name))
        elif kind in ("TABLE", "TABLES", "SCHEMA"):
            yield self._gone(f"the {kind.lower().removesuffix('s')}", _names(words[2:]))
        elif kind == "OWNED" or HOLE in kind.lower():
            yield Statement(Does.DELETE, "the tables that it drops")
        else:  # an index or a view holds no data of its own
            yield Statement(Does.DELETE)

    def _create(self, words: list[str]) -> Statement:
        upper = [word.upper() for word in words[:9]]
        kind = next((word for word in upper[:5] if word in ("TABLE", "SCHEMA", *_DATABASES)), None)
        names = _names(words[upper.index(kind) + 1 :]) if kind else []
        if not names:  # a function or an extension brings code
            return Statement(Does.CREATE, understood=not {"INDEX", "VIEW", "SEQUENCE", "TYPE"}.isdisjoint(upper[:5]))
        temporary = not {"TEMP", "TEMPORARY"}.isdisjoint(upper[:4])
        if "REPLACE" in upper[:3] and not temporary:
            return self._gone(f"the {str(kind).lower()}", names[:1])
        if temporary or "EXISTS" not in upper:
            self._made.add(names[0].lower())
        if "SELECT" in map(str.upper, words):  # its query is not parsed
            return Statement(Does.CREATE, understood=False)
        return Statement(Does.CREATE, database=name_of(names[0]) if kind in _DATABASES else None)

    def _alter(self, words: list[str]) -> Iterator[Statement]:
        upper = [word.upper() for word in words]
        tables = _names(words[2:]) if upper[1:2] == ["TABLE"] else []
        yield Statement(Does.MODIFY, understood=bool(tables))
        for index in range(3, len(words) - 1) if tables else ():
            if upper[index] not in ("ADD", "DROP") or upper[index + 1] in _NOT_COLUMNS:
                continue
            part = "partition" if upper[index + 1] == "PARTITION" else "column"
            name = "".join(_names(words[index + 1 + (part == "partition") : index + 7])[:1])
            if upper[index] == "ADD":
                self._made.add(f"{tables[0]}.{name}".lower())
            elif not self._is_spare(tables[0]) and f"{tables[0]}.{name}".lower() not in self._made:
                yield Statement(Does.DELETE, _shown(f"the {part} {name} of the table {tables[0]}"))

    def _gone(self, what: str, names: Sequence[str]) -> Statement:
        lost = [name for name in names if not self._is_spare(name)]
        return Statement(Does.DELETE, _shown(f"{what} {', '.join(lost)}") if lost else "")

    def _is_spare(self, table: str) -> bool:
        return table.lower() in self._made or bool(_TEMPORARY.match(table))

    # Statements that hold or undo others

    def _around_another(self, first: str, tokens: list[Token], script: str) -> Iterator[Statement]:
        """EXPLAIN runs its statement only with ANALYZE. The body of DO is a program, in which any statement may run."""
        rest = script[tokens[0].end + 1 : tokens[-1].end + 1] if len(tokens) != 2 else tokens[1].text
        if first == "EXPLAIN" and not re.match(r"\s*(?:\([^)]*)?analy[sz]e", rest, re.IGNORECASE):
            yield Statement(Does.READ)
            return
        if first == "DO":
            yield NOT_UNDERSTOOD
        for piece in rest.split(";"):
            if found := re.search(
                r"\b(?:select|with|insert|update|delete|drop|truncate|alter)\s", piece, re.IGNORECASE
            ):
                start = len(self.statements)
                self.read(piece[found.start() :].rstrip("' \n") if first == "DO" else piece[found.start() :])
                self.statements[start:] = [each._replace(certain=first != "DO") for each in self.statements[start:]]
            elif first != "DO":
                yield NOT_UNDERSTOOD

    def _transaction(self, first: str, tokens: list[Token], script: str) -> Iterator[Statement]:
        rest = [token for token in tokens[1:] if token.text.upper() not in ("TRANSACTION", "TRAN", "WORK")]
        if first in ("BEGIN", "START"):
            self._begun = len(self.statements) if self._begun is None else self._begun
            if rest and rest[0].text.upper() in ("DROP", "TRUNCATE", "DELETE", "UPDATE"):  # a block, in T-SQL
                yield from self._statement(rest, script)
        elif not rest:
            # MySQL commits at every change to a table's definition.
            if first in ("ROLLBACK", "ABORT") and self._begun is not None:
                for index, each in list(enumerate(self.statements))[self._begun :]:
                    if self._dialect_name != "mysql" or each.loss.startswith("every value"):
                        self.statements[index] = each._replace(loss="")
            self._begun = None


def _other(first: str, rest: list[str]) -> Statement:
    if first == "PRAGMA" and rest:
        asks = rest[0] not in _PRAGMA_COMMANDS if len(rest) == 1 else bool(_PRAGMA_QUERY.fullmatch(rest[0]))
        return Statement(Does.READ if asks else Does.MODIFY)
    if first == "SET":  # for this session only, unless it says otherwise
        return NOT_UNDERSTOOD if {"GLOBAL", "PERSIST", "PASSWORD", "("} & set(rest) else Statement(Does.READ)
    if first == "VACUUM" and not any("INTO" in word for word in rest):
        return Statement(Does.MODIFY)
    return _BY_FIRST_WORD.get(first, NOT_UNDERSTOOD)


def _words(tokens: Sequence[Token]) -> list[str]:
    """Keywords such as `PRIMARY KEY` come as one token."""
    quoted = (TokenType.STRING, TokenType.IDENTIFIER)
    return [
        word for each in tokens for word in ([each.text] if each.token_type in quoted else each.text.split() or [""])
    ]


def _names(words: Sequence[str]) -> list[str]:
    """The list at the start of `IF EXISTS a, s.b CASCADE`."""
    names, continues = [""], True
    for word in words:
        if word == ",":
            names.append("")
        elif continues and not names[-1] and word.upper() in _FILLERS:
            continue
        elif continues or word == ".":
            names[-1] += word
        else:
            break
        continues = word in (",", ".", "#", ":")
    return [name for name in names if name]


def _takes_every_row(node: exp.Expr) -> bool:
    joined = any(join.args.get("on") or join.args.get("using") for join in node.find_all(exp.Join))
    where = node.args.get("where")
    if where is None:
        return not (joined or node.args.get("limit"))
    return not node.args.get("limit") and _always_holds(where.this)


def _always_holds(condition: exp.Expr) -> bool:
    condition = condition.unnest()
    if isinstance(condition, exp.Or | exp.And):
        return (any if isinstance(condition, exp.Or) else all)(map(_always_holds, condition.flatten()))
    if isinstance(condition, exp.EQ) and condition.left == condition.right:
        return HOLE not in condition.left.sql()
    if isinstance(condition, exp.Like | exp.ILike):
        return condition.right.name == "%" and not condition.args.get("negate")
    if condition.find(exp.Column, exp.Placeholder, exp.Parameter, exp.Query, exp.Anonymous) or HOLE in condition.sql():
        return False
    from sqlglot.optimizer.simplify import always_true, simplify

    with suppress(SqlglotError):
        return bool(always_true(simplify(condition.copy())))
    return False


def _shown(text: str) -> str:
    return values.show(name_of(text))
