"""One rule's objection, as a report gives it."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import field, frozen

from commandmod.model.event import Span
from guardcheck.verdict import Verdict


def _verdict(value: Verdict | str) -> Verdict:
    return Verdict(value)


def _paths(paths: Iterable[str]) -> tuple[str, ...]:
    return (paths,) if isinstance(paths, str) else tuple(paths)


@frozen
class Finding:
    """One rule's objection to one part of the line."""

    rule: str
    verdict: Verdict = field(converter=_verdict)
    message: str = ""
    paths: tuple[str, ...] = field(default=(), converter=_paths)
    span: Span = (0, 0)
    decision: str | None = None  # the recorded decision that lifted it, which makes its verdict `allow`
    action: str = field(default="", repr=False, kw_only=True)  # what is done to the paths, such as "deletes"
    lifted_from: Verdict | None = field(default=None, repr=False, kw_only=True)  # its verdict without the decision
    certain: bool = field(default=True, repr=False, kw_only=True)  # False if `action` only may happen
    source: str = field(default="", repr=False, kw_only=True)  # the script, recipe file or machine that does it
    owed: bool = field(default=False, repr=False, kw_only=True)  # the same call will pass once a requirement is met
