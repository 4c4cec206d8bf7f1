"""The programs that the policies declare, as the walk is given them."""

from __future__ import annotations

from commandmod.programs import catalog
from commandmod.programs.declaration import Program
from commandmod.programs.supplements import supplement
from guardcheck.rulebook.discovery import PolicySet
from guardcheck.verdict import Verdict


def declared_programs(found: PolicySet) -> list[Program]:
    """Only the user's word is taken, and not against another policy that wants every effect known."""
    declarations: dict[str, dict[Program, None]] = {}
    for program in (program for policy in found.policies for program in policy.programs):
        for name in program.name.split():
            if not catalog.knows(name):
                declarations.setdefault(name, {})[program] = None
    return [supplement(name, [*each], trusted=_is_trusted(name, found)) for name, each in declarations.items()]


def _is_trusted(name: str, found: PolicySet) -> bool:
    vouched = any(found.is_users(policy) and policy.declares(name) for policy in found.policies)
    return vouched and all(policy.on_opaque is Verdict.ALLOW or policy.declares(name) for policy in found.policies)
