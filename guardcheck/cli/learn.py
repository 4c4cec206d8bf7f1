"""`guard-check learn`: a person records a lasting fact, which agents are told when it matters."""

from __future__ import annotations

import argparse
import sys
import uuid

from guardcheck.cli.failures import UsageError
from guardcheck.cli.options import parser_for, path_pattern, project_root
from guardcheck.messages.text import printable, printable_lines
from guardcheck.state import lessons, moments, project_name
from guardcheck.state.lessons import MOST_CHARACTERS, Lesson


def run(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.list or options.forget is not None:
        if options.statement is not None or options.path:
            parser.error("--list and --forget take no statement and no --path")
    elif not (options.statement or "").strip():
        parser.error('give the fact, in quotes: learn "STATEMENT" [--path GLOB]')
    root = project_root(options)
    if options.list:
        _list(root)
    elif options.forget is not None:
        print(f"Forgot this lesson:\n{_shown(lessons.forget(root, options.forget))}")
    else:
        _learn(root, options)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("learn", "Record a lasting fact for agents. An agent may only list them.")
    parser.add_argument("statement", nargs="?", help=f"the fact, in at most {MOST_CHARACTERS:,} characters")
    where = "tell it when a call first touches such a file, and not at the start; may be repeated"
    parser.add_argument("--path", metavar="GLOB", action="append", default=[], help=where)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--list", action="store_true", help="list the lessons, oldest first")
    instead.add_argument("--forget", metavar="UUID", help="remove a lesson")
    return parser


def _learn(root: str, options: argparse.Namespace) -> None:
    text = printable_lines(options.statement).strip()
    if len(text) > MOST_CHARACTERS:
        raise UsageError(f"the statement has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}")
    files = tuple(path_pattern(each, options.cwd, root) for each in options.path)
    if files and all(each.startswith("!") for each in files):
        raise UsageError("every --path starts with !, so no file matches. Add one that includes files.")
    lesson = Lesson(str(uuid.uuid4()), moments.now(), files, project_name(root), text)
    lessons.add(root, lesson)
    print(f"Lesson {lesson.id} is told {_when(lesson)}.")
    print(f"Its record is {printable(lessons.path_of(root, lesson.id))}")


def _list(root: str) -> None:
    found = lessons.load(root)
    print("\n".join(map(_shown, found.valid)) or "No lessons are on record.")
    for problem in lessons.problems(found):
        print(f"guard-check: {printable(problem)}", file=sys.stderr)


def _shown(lesson: Lesson) -> str:
    head = f"{printable(lesson.id)}  {moments.shown(lesson.created_at)}  told {_when(lesson)}"
    return "\n  ".join([head, *printable_lines(lesson.text).splitlines()])


def _when(lesson: Lesson) -> str:
    if not lesson.files:
        return "at the start of each conversation"
    return f"when a call first touches {printable(', '.join(lesson.files))}"
