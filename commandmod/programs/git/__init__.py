"""git: `program` and `subcommands` declare it, `commands` says what each does, and `state` follows the repository."""

HOMES = {"program": "git"}
