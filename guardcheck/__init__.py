"""Judges what a shell command will do against a policy, without running it.

report = Guard.load().check("cd migrations && rm 001_init.sql")
"""

from grounding.lazy import exports

TYPE_CHECKING = False  # spares the import of `typing`
if TYPE_CHECKING:
    from guardcheck.finding import Finding
    from guardcheck.guard import Guard
    from guardcheck.policy.errors import PolicyError
    from guardcheck.report import Report
    from guardcheck.verdict import Verdict

__all__ = ["Finding", "Guard", "PolicyError", "Report", "Verdict"]
__version__ = "0.2.0"
__getattr__, __dir__ = exports(
    __name__, "guardcheck.verdict", "guardcheck.policy.errors", "guardcheck.guard", "guardcheck.report"
)
