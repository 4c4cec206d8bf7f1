"""What the agent is told when the guard itself fails."""

from __future__ import annotations

from guardcheck.harnesses.base import Harness, Json
from guardcheck.messages.markers import marker
from guardcheck.messages.text import printable, shorten
from guardcheck.policy.errors import PolicyError


def answer_failure(harness: Harness, error: BaseException) -> Json | None:
    """Only a tool call is blocked. To block another event would swallow a prompt, or keep the agent from stopping."""
    if harness.kind == "before_tool":
        return harness.refusal("deny", blocked_by_failure(error))
    if harness.kind == "stop" and not isinstance(error, PolicyError):  # every other event tells of that
        return harness.remark(failure_notice(error))
    if harness.kind is not None and harness.takes_context:
        return harness.context(failure_notice(error))
    return harness.no_objection()


def blocked_by_failure(error: BaseException) -> str:
    return (
        f"{marker('error')} guard-check could not check this call, so it is blocked: {describe(error)}\n"
        "Do not work around the guard. Tell the user, who can run `guard-check doctor`."
    )


def failure_notice(error: BaseException) -> str:
    return f"{marker('error')} guard-check failed: {describe(error)}\nTell the user, who can run `guard-check doctor`."


def describe(error: BaseException) -> str:
    """Our own errors are worded for the user. Any other is a bug, and its type helps to find it."""
    ours = type(error).__module__.startswith("guardcheck.")
    return printable(shorten(str(error) if ours else f"internal error, {type(error).__name__}: {error}", 2000))
