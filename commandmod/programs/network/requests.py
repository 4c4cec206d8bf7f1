"""What an HTTP request does, whichever program makes it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.languages import graphql
from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.programs import verbs
from commandmod.programs.call import Call
from commandmod.programs.network.hosts import has_clear_host, host_of, is_loopback, path_of
from commandmod.programs.sending import send

_ASKING = ("GET", "HEAD", "OPTIONS", "TRACE", "PROPFIND")
_AUTHENTICATING = re.compile(r"auth|token|key|secret|cookie|session|credential|password", re.IGNORECASE)
_BODY_CHARACTERS = 100_000  # that are searched for a GraphQL document
_JSON_QUERY = re.compile(r'"query"\s*:\s*"((?:\\.|[^"\\])*+)"')
_REPOSITORY = re.compile(r"(?:/api/v\d)?/+(?:repos/[^/]+/[^/]+|repos/…|projects/[^/]+)/?")
_MADE_PUBLIC = re.compile(r"""\b(?:private["']?\s*[=:]\s*["']?false|visibility["']?\s*[=:]\s*["']?public)\b""")
_IDENTIFIER = re.compile(r".*[\d…{:].*")


class Request(NamedTuple):
    url: Value
    method: Value | None = None  # by default POST if it has a body, and else GET
    body: Sequence[Content | Value] = ()
    headers: Sequence[Value] = ()  # each as `Name: value`
    query: Sequence[Content | Value] = ()  # what is added to the URL
    document: Value | None = None  # its GraphQL, if that is given apart from the body


class Meaning(NamedTuple):
    does: Does
    loss: str = ""
    certain: bool = True


def request(call: Call, asked: Request) -> None:
    """Report a request to the host of its URL. What a server on this machine holds is taken to be for trials."""
    host = host_of(asked.url)
    does, loss, certain = meaning(asked)
    loss = "" if is_loopback(host) else loss
    send(call, ActionKind.NETWORK, does, host, handed_over(asked), loss=loss, optional=not certain)
    scheme, separator, _ = values.prefix(asked.url).lower().partition("://")
    if not has_clear_host(asked.url):
        call.incomplete(f"{call.name} may find another host in {values.show(asked.url)}")
    if not certain or (separator and scheme not in ("http", "https")):
        call.incomplete(f"what {call.name} asks of the server is not known")


def handed_over(asked: Request) -> list[Content | Value]:
    shown = [header for header in asked.headers if not _AUTHENTICATING.search(values.prefix(header).partition(":")[0])]
    return [asked.url, *asked.query, *asked.body, *shown]


def meaning(asked: Request) -> Meaning:
    method = _method(asked)
    path = path_of(asked.url)
    place = values.show(host_of(asked.url)) + path
    if not isinstance(method, str):
        return Meaning(Does.MODIFY, certain=False)
    if method == "DELETE":
        return Meaning(Does.DELETE, "" if _is_routine(path) else place)
    if method in _ASKING and not asked.body:
        return Meaning(Does.READ)
    if found := _graphql(asked, "graphql" in path.lower()):
        return found
    *before, last = path.rstrip("/").split("/")
    verb = verbs.find([last.rpartition(".")[2].rpartition(":")[2]])  # `/_delete_by_query`, `/chat.delete`
    if verb and verb.does is Does.DELETE:
        return Meaning(Does.DELETE, "" if _is_routine("/".join([*before, *verb.nouns[-1:]])) else place)
    opens = _REPOSITORY.fullmatch(path) and any(map(_MADE_PUBLIC.search, _texts(asked.body)))
    return Meaning(Does.MODIFY, f"making {place.lstrip('/')} public" if opens else "")


def _method(asked: Request) -> Value:
    method = asked.method or ("POST" if asked.body else "GET")
    for header in asked.headers:
        name, colon, _ = values.prefix(header).partition(":")
        if colon and name.lower() in ("x-http-method-override", "x-http-method", "x-method-override"):
            method = values.drop_prefix(header, len(name) + 1)
    return method.strip().upper() if isinstance(method, str) else method


def _is_routine(path: str) -> bool:
    """By the collection that it ends in or names a member of: `/issues/comments/7`, `/issues/7/labels/bug`."""
    segments = [segment for segment in path.split("/") if segment][-2:]
    named = [segment for segment in segments if not _IDENTIFIER.fullmatch(segment)]
    return any(verbs.is_routine(verbs.split(segment)) for segment in named if not segment.startswith("tag"))


def _graphql(asked: Request, at_its_endpoint: bool) -> Meaning | None:
    documents = [asked.document] if asked.document is not None else _documents(asked.body)
    called = [graphql.mutations(values.show(each)[:_BODY_CHARACTERS]) for each in documents]
    for field in (field for fields in called for field in fields or ()):
        verb = verbs.find([field])
        if verb and verb.does is Does.DELETE:
            # `removeLabelsFromLabelable` takes one thing off another, and both remain.
            spared = verbs.is_routine(verb.nouns) or "from" in verb.nouns
            return Meaning(Does.DELETE, "" if spared else f"what the mutation {field} deletes")
    if at_its_endpoint and called and all(fields == [] for fields in called):
        known = all(isinstance(each, str) and "…" not in each and len(each) < _BODY_CHARACTERS for each in documents)
        return Meaning(Does.READ, certain=known and (asked.document is not None or _is_plain_query(asked)))
    return None


def _is_plain_query(asked: Request) -> bool:
    """Whether the server can read nothing but a query out of the body that we have searched."""
    texts = _texts(asked.body)
    is_posted = _method(asked) == "POST" and path_of(asked.url).rstrip("/").lower().endswith("graphql")
    return is_posted and len(texts) == 1 and not re.search(r"\\u|…|(?i:mutation)", texts[0])


def _texts(body: Sequence[Content | Value]) -> list[str]:
    return [values.show(part.text() if isinstance(part, Content) else part)[:_BODY_CHARACTERS] for part in body]


def _documents(body: Sequence[Content | Value]) -> list[Value]:
    found = (query for text in _texts(body) for query in _JSON_QUERY.findall(text))
    return [
        re.sub(r"\\(.)", lambda escape: {"n": "\n", "r": "\n", "t": " "}.get(escape[1], escape[1]), each)
        for each in found
    ]
