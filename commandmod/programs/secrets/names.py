"""Variables whose names say that they hold a secret."""

from __future__ import annotations

import re

_SECRET = re.compile(
    r"(?:.*_)?(?:SECRET|TOKEN|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS|APIKEY)(?:_.*)?|.+_(?:KEY|PASS|PWD|PAT|DSN)"
    r"|.+PASSWORD|(?:.*_)?(?:DATABASE|DB|POSTGRES|MYSQL|MONGO|MONGODB|REDIS)_UR[LI]|.*CONNECTION_STRING"
)
# What only tells of a secret, and keys of other kinds.
_NO_SECRET = re.compile(
    r".*_(?:FILE|PATH|DIR|ID|NAME|ARN|COUNT|LIMIT|LENGTH|TTL|TYPE|EXPIRY|ENDPOINT)|.*TOKEN_URL|MAX_.*|.*PUBLI[CS].*"
    r"|.*(?:CACHE|SORT|PRIMARY|PARTITION|OBJECT|S3|ISSUE|PROJECT|IDEMPOTENCY)_KEY|GOOGLE_APPLICATION_CREDENTIALS"
)
# A search of the environment for one of these is after a secret.
_HINT = re.compile(
    r"(?i)key|token|secret|pass|credential|auth|api|openai|anthropic|gemini|aws|azure|stripe|github|database|\bdb"
)
_GENERIC = frozenset("SECRET TOKEN PASSWORD ACCESS AUTH CLIENT PRIVATE".split())
_HOSTS = {"GEMINI": "googleapis", "GH": "github", "HF": "huggingface", "AWS": "amazonaws", "NPM": "npmjs"}


def is_secret(name: str) -> bool:
    return bool(_SECRET.fullmatch(name)) and not _NO_SECRET.fullmatch(name)


def hints_at_secret(pattern: str) -> bool:
    return bool(_HINT.search(pattern))


def is_own_host(name: str, host: str) -> bool:
    """As slack.com is for SLACK_TOKEN: sending it there is using it."""
    vendors = {_HOSTS.get(part, part.lower()) for part in name.split("_") if part not in _GENERIC}
    return host.rpartition(".")[0].rpartition(".")[2] in vendors
