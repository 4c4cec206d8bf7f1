"""The calls that a script for MongoDB's shell makes. It is JavaScript, so it is never wholly understood."""

from __future__ import annotations

import re

from commandmod.languages.databases.statements import CHARACTERS, NOT_UNDERSTOOD, Statement, is_throwaway, name_of
from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.values import Value

_METHODS = {
    Does.READ: "find findOne count countDocuments estimatedDocumentCount distinct stats getCollectionNames getIndexes",
    Does.CREATE: "insert insertOne insertMany createCollection createIndex createUser",
    Does.MODIFY: "update updateOne updateMany replaceOne findOneAndUpdate findAndModify bulkWrite renameCollection",
    Does.DELETE: "remove deleteOne deleteMany findOneAndDelete drop dropDatabase dropIndex dropIndexes dropUser",
}
_DOES = {name: does for does, names in _METHODS.items() for name in names.split()}
_ON_ALL = {"remove": "every document", "deleteMany": "every document", "updateMany": "a field of every document"}
_STEP = re.compile(
    r"""(?: \b use \s+ | \b (?:use|getSiblingDB) \( \s* ['"] ) (?P<database> [\w-]+ )
      | (?: \. (?P<owner> \w+ ) | ['"] (?P<quoted> [\w.-]+ ) ['"] [)\]] )? \s* \. (?P<method> \w+ ) \(
        (?= (?P<unfiltered> \s* (?: \{ \s* \} \s* [,)] | \) ) )? )
      | (?P<command> \b dropDatabase ['"]? \s* : )""",
    re.VERBOSE,
)
_SWITCH = re.compile(r"\.(?=getSiblingDB\()")


def statements(script: str) -> list[Statement]:
    found: list[Statement] = []
    database: Value | None = None
    for step in _STEP.finditer(_SWITCH.sub(" ", " ".join(script[:CHARACTERS].split()))):
        method = "dropDatabase" if step["command"] else step["method"]
        if step["database"]:
            database = name_of(step["database"])
        elif does := _DOES.get(method):
            collection = name_of(step["owner"] or step["quoted"] or "…")
            found.append(Statement(does, _loss(method, collection, step["unfiltered"] is not None), database))
    return [each._replace(understood=False) for each in found] or [NOT_UNDERSTOOD]


def _loss(method: str, collection: Value, unfiltered: bool) -> str:
    if method == "dropDatabase":
        return "all the data"
    if is_throwaway(collection):
        return ""
    if method == "drop":
        return f"the collection {values.show(collection)}"
    return f"{_ON_ALL[method]} of the collection {values.show(collection)}" if unfiltered and method in _ON_ALL else ""
