"""The files and variables that approval takes for secrets. It is warier than the rules, since it fails to a prompt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from commandmod.programs.secrets import names
from filemod.model import Recovery, Standing
from guardcheck.approval.candidate import Candidate
from guardcheck.approval.files import git_settings, text_of
from guardcheck.policy.model import PACKS, Policy
from guardcheck.rulebook.document import pack
from guardcheck.rules.files.rule import FileRule
from guardcheck.rules.placed import PlacedRule
from guardcheck.verdict import Need

# Beside the patterns of the default rule, which count even where a policy has disabled it.
_ALSO = """
    .envrc .dev.vars .netrc .pypirc .pgpass .git-credentials .htpasswd .vault-token .secrets .secret *.secret *.token
    *.tfstate *.tfstate.backup *.tfvars *.jks *.keystore *.kdbx *.p8 *.ppk *.ovpn kubeconfig *.kubeconfig
    service-account*.json client_secret*.json auth.json *.pem *.key id_rsa id_dsa id_ecdsa id_ed25519 credentials.json
    secrets.json secrets.toml secrets.yaml secrets.yml .aws/credentials
""".split()
_PATTERNS = tuple(f"//**/{name}" for name in _ALSO)
# Settings that only sometimes hold one, and what shows that they do.
_SETTINGS = ("/.git/config", "/.npmrc", "/.yarnrc.yml", "/.mcp.json", "/settings.local.json", "/mise.local.toml")
_CREDENTIAL = re.compile(
    r"://[^/\s@]*(?::[^/\s@$]|[^/\s@]{20})[^/\s@]*@|(?i:extraheader|bearer [\w-]{12})"
    r"""|(?i:token|password|secret|_key|_auth)["']?\s*[=:]\s*["']?[\w+/.-]{8}"""
)
_SHOW_SETTINGS = frozenset({"config", "remote", "var", "ls-remote"})
PACKAGE_FOLDERS = ("node_modules", "site-packages")
USES_SECRET = "it uses a secret"


class Secrets:
    def __init__(self, call: Candidate) -> None:
        self._call = call

    @cached_property
    def _usual(self) -> list[PlacedRule]:
        places = self._call.places
        rule = next(each for each in pack(PACKS[0]).rules if isinstance(each, FileRule) and each.id == "secrets")
        policy = Policy(PACKS[0], places.root, places.root)
        return [PlacedRule(each, policy, places) for each in (rule, rule.replaced(paths=_PATTERNS))]

    def among(self, locations: list[str]) -> list[str]:
        """Those that hold one. Not a file that a commit or a package holds as it is, since everyone has that."""
        found = [each for each in locations if self.is_named_like_one(each) or _holds_credential(each)]
        if not found:
            return []
        tree = self._call.tree
        recovery = tree.recovery(self._call.places.home, found)
        present = (each for each in found if "/.git/" not in each and tree.original(each) is not None)
        public = {each for each in present if recovery.standing(each) is Standing.RECOVERABLE}
        return [each for each in found if not (each in public and _is_shared(each, recovery))]

    def may_hold_one(self, location: str) -> bool:
        return location.endswith(_SETTINGS) or self.is_named_like_one(location)

    def is_named_like_one(self, location: str) -> bool:
        return any(rule.paths.covers(location, False) for rule in self._usual)


def _is_shared(location: str, recovery: Recovery) -> bool:
    """A build's output can be made again too, but may hold a copy of the user's own `.env`."""
    return recovery.is_tracked(location) or any(f"/{folder}/" in location for folder in PACKAGE_FOLDERS)


def _holds_credential(location: str) -> bool:
    return location.endswith(_SETTINGS) and bool(_CREDENTIAL.search(text_of(location) or ""))


def needs(call: Candidate) -> Iterator[Need]:
    """For the secrets that are no files. Any use counts, since an error message or a copy would show the value too."""
    flows = call.forecast.flows
    if flows is None:
        return
    for name in sorted(flows.inherited):
        if names.is_secret(name.upper()) or _has_secret_value(name, call):
            yield Need(None, USES_SECRET, name)
    for run, store in flows.credentials.items():
        invocation = call.invocation(run)
        yield Need(None, USES_SECRET, store, invocation.span if invocation else (0, 0))
    for each in call.forecast.invocations:
        if each.bin == "git" and not _SHOW_SETTINGS.isdisjoint(each.argv) and _git_has_credential(call):
            yield Need(None, USES_SECRET, "git's configuration holds one", each.span)


def _has_secret_value(name: str, call: Candidate) -> bool:
    if not (value := call.book.env.get(name)) or value.startswith("/"):
        return False
    from guardcheck.state.masking import masked

    return names.hints_at_secret(name) or masked(value, len(value) + 1) != " ".join(value.split())


def _git_has_credential(call: Candidate) -> bool:
    return bool(_CREDENTIAL.search(git_settings(call.places.root, call.places.home)))
