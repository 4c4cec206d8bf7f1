"""What the hooks say to the agent, besides a report's own reason."""

from guardcheck.messages.markers import marker
from guardcheck.messages.text import printable, shorten

ASK_THE_USER = (
    "This needs the user's approval, and this harness can't prompt for it, so the call was not run. "
    "Stop and ask the user, who can make the change or allow it with `guard-check decide`."
)


def blocked_by_failure(cause: str) -> str:
    return (
        f"{marker('error')} guard-check could not check this call, so it is blocked: {_shown(cause)}\n"
        "Do not work around the guard. Tell the user, who can run `guard-check doctor`."
    )


def failure_notice(cause: str) -> str:
    return f"{marker('error')} guard-check failed: {_shown(cause)}\nTell the user, who can run `guard-check doctor`."


def _shown(cause: str) -> str:
    return printable(shorten(cause, 2000))
