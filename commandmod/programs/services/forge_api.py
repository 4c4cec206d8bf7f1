"""`gh api` and `glab api`."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.network.hosts import host_of, path_of
from commandmod.programs.network.requests import Request, handed_over, meaning, request
from commandmod.programs.sending import send
from commandmod.programs.tables import Row

_OWN_HOSTS = ("api.github.com", "uploads.github.com", "gitlab.com")
_BRANCH = re.compile(r"/(?:git/refs/heads|repository/branches)/(.+)")
_MAIN_BRANCHES = ("main", "master", "trunk", "develop")
_PROTECTION = re.compile(r"/(?:protection|rulesets|protected_branches)(?:/|$)")
# What is made again by running the workflow or the review again, and a file that the history keeps.
_REMADE = re.compile(r"/(?:actions/(?:runs|artifacts)|reviews)/[^/]+(?:/logs)?$|/subscription$|/contents/")


def call_api(call: Call) -> Outcome:
    if not call.operands:
        return False
    Row(None)(call)
    endpoint = call.operands[0]
    asked = _request(call, endpoint)
    elsewhere = "://" in values.prefix(endpoint) and host_of(endpoint) not in _OWN_HOSTS
    if elsewhere or call.options.value("hostname") not in (None, "github.com", "gitlab.com"):
        request(call, asked if elsewhere else asked._replace(url=call.options.value("hostname") or ""))
    does, loss, certain = meaning(asked)
    path = path_of(asked.url)
    if branch := _BRANCH.search(path) if does is not Does.READ else None:
        call.act(ActionKind.PUSH, does, branch[1] if "…" not in branch[1] else values.UNKNOWN)
        loss = f"the branch {branch[1]}" if loss and branch[1] in _MAIN_BRANCHES else ""
    elif does is Does.DELETE and _PROTECTION.search(path):
        call.act(ActionKind.SERVICE, Does.MODIFY, f"{call.name} protection", loss=f"the settings at {path[1:]}")
        loss = ""
    loss = "" if _REMADE.search(path) else loss.lstrip("/")
    send(call, ActionKind.SERVICE, does, f"{call.name} api", handed_over(asked), loss=loss, optional=not certain)
    if not certain:
        call.incomplete(f"what {call.name} asks of the server is not known")
    return None


def _request(call: Call, endpoint: Value) -> Request:
    """Fields make it a POST. With another method that only asks, they go into the URL."""
    fields: list[Content | Value] = []
    documents: list[Value] = []
    for option in call.options.given:
        if option.role == "FIELD" and option.value is not None:
            name, _, start = values.prefix(option.value).partition("=")
            value, file = values.drop_prefix(option.value, len(name) + 1), None
            if option.name == "field" and start.startswith("@"):
                file = call.input(values.drop_prefix(value, 1))[1]
            if endpoint == "graphql" and name in ("query", ""):
                documents.append(file.text() if file else value)
            fields.append(documents[-1] if documents and name == "query" else file or option.value)
    body = [call.input(path)[1] for path in call.options.values("input")]
    method = call.options.value("method")
    url = endpoint if "://" in values.prefix(endpoint) else values.concat("/", endpoint)
    headers = call.options.values("header")
    if values.show(method or "").upper() == "GET" and endpoint != "graphql":
        return Request(url, method, body, headers, fields)
    document = values.join("\n", documents) if documents and not body else None
    return Request(url, method, [*fields, *body], headers, document=document)
