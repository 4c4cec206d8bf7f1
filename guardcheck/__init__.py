"""Judges what a shell command will do against a policy, without running it.

    report = Guard.load().check("cd migrations && rm 001_init.sql")

The names are imported on first use, so that a hook pays only for what it needs.
"""

TYPE_CHECKING = False  # spares the import of `typing`
if TYPE_CHECKING:
    from guardcheck.guard import Guard
    from guardcheck.policy.errors import PolicyError
    from guardcheck.report import Finding, Report
    from guardcheck.verdict import Verdict

__all__ = ["Finding", "Guard", "PolicyError", "Report", "Verdict"]
__version__ = "0.1.0"

_HOMES = {
    "Finding": "report",
    "Guard": "guard",
    "PolicyError": "policy.errors",
    "Report": "report",
    "Verdict": "verdict",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(__import__(f"{__name__}.{_HOMES[name]}", fromlist=[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
