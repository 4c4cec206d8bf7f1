"""The keys of a `[[file]]` rule, and its wording."""

from __future__ import annotations

from commandmod.globs.policy import parse_pattern
from guardcheck.messages.text import one_of_these, some_of
from guardcheck.policy import keys
from guardcheck.policy.model import BUILT_IN, POLICY_NAME, Rule
from guardcheck.policy.toml import Table, boolean, list_of, one_of, size

ACCESSES = ("create", "modify", "delete", "metadata", "read")
WRITES = frozenset(ACCESSES[:3])
SETTINGS_RULE = "hook-settings"
KEYS = {
    "paths": list_of(keys.path_pattern, filled=True),
    "outside_project": boolean,
    "on": keys.set_of(*ACCESSES),
    "searches": boolean,
    "by_name": boolean,
    "exposed": boolean,
    "append_only": boolean,
    "max_bytes": size,
    "must_match": keys.expression,
    "must_not_match": keys.expression,
    "must_not_add": keys.expression,
    "must_not_remove": keys.expression,
    "require_citation": list_of(one_of("user", "tool_result"), filled=True),
    "wipes": boolean,
    "unsaved": boolean,
    "only_copy": boolean,
    "even_ignored": list_of(keys.path_pattern),
}
_VERBS = {"create": "create", "modify": "change", "delete": "delete", "metadata": "chmod or touch", "read": "read"}
_PLACES = {"/": "the project", "~": "the home folder", "//": "/", "/.git": ".git"}


class FileRule(Rule):
    array, keys = "file", KEYS

    paths: tuple[str, ...] = ()
    outside_project = False
    on = WRITES
    searches = True
    by_name = False  # a read, or a new file of unknown path, counts only if the line names it
    exposed = False  # a read counts only if the file's text then gets out
    append_only = False
    max_bytes: int | None = None
    must_match: str | None = None
    must_not_match: str | None = None
    must_not_add: str | None = None
    must_not_remove: str | None = None
    require_citation: tuple[str, ...] = ()
    wipes = False  # only when one of the paths is removed whole
    unsaved = False  # only when a sweep destroys work that git can't bring back
    only_copy = False  # widens `unsaved` to ignored files, and to files that the line names
    even_ignored: tuple[str, ...] = ()

    @property
    def judges_content(self) -> bool:
        limits = (self.max_bytes, self.must_match, self.must_not_match)
        return self.append_only or self.counts_matches or limits != (None, None, None)

    @property
    def counts_matches(self) -> bool:
        """Whether judging a change takes the file's old text as well as the new."""
        return bool(self.must_not_add or self.must_not_remove)

    @property
    def is_any_policy(self) -> bool:
        """Whether it is the rule on a policy anywhere in the project, for which no whole tree should be searched."""
        return self.source == BUILT_IN and self.paths == (POLICY_NAME,)

    def check(self, table: Table) -> None:
        self._check_paths(table)
        conditional = self.judges_content or bool(self.require_citation)
        if conditional and not self.on & WRITES:
            raise table.error("conditions on content or citations need create, modify or delete in on.", "on")
        if self.wipes + self.unsaved + conditional > 1:
            raise table.error("wipes, unsaved and conditions on content or citations each need a rule of their own.")
        if (self.wipes or self.unsaved) and "on" in table.items:
            raise table.error("on has no meaning beside wipes or unsaved. Remove it.", "on")
        if self.exposed and self.on != {"read"}:
            raise table.error('exposed needs on = ["read"].', "exposed")
        for key in ("even_ignored", "only_copy"):
            if getattr(self, key) and not self.unsaved:
                raise table.error(f"{key} needs unsaved = true.", key)

    def _check_paths(self, table: Table) -> None:
        included = [glob for glob in map(parse_pattern, self.paths) if not glob.negated]
        if self.outside_project and included:
            raise table.error(
                'use either paths or outside_project. Beside it, paths may only exempt: "!~/x/".', "paths"
            )
        if self.paths and not (included or self.outside_project):
            raise table.error("every pattern starts with !, so no file matches. Add one that includes files.", "paths")
        if not (included or self.outside_project):
            raise table.error('the key "paths" is missing. Add it, or outside_project = true.')
        if self.wipes and (self.outside_project or any(glob.rest for glob in included)):
            raise table.error('wipes needs whole paths without wildcards, such as "/data" or "~".', "wipes")

    def deed(self, most: int) -> str:
        included = [path for path in self.paths if not path.startswith("!")]
        if self.wipes:
            return f"wipe {some_of([_PLACES.get(path, path) for path in included], most)}"
        exempt = [path[1:] for path in self.paths if path.startswith("!")]
        files = "files outside the project" if self.outside_project else some_of(included, most)
        files += f" (except {some_of(exempt, most)})" if exempt else ""
        if self.exposed:
            return f"show, send, commit or copy the text of {files}"
        if self.only_copy:
            return f"destroy the only copy of {'a file' if '//' in self.paths else files}, unless it can be made again"
        if self.unsaved:
            return f"destroy uncommitted work{'' if '//' in self.paths else f' in {files}'} by a sweep or a git discard"
        if conditions := self._conditions():
            return f"change {files} {', or '.join(conditions)}"
        doing = one_of_these([_VERBS[access] for access in ACCESSES if access in self.on])
        return f"{doing} {files}{' by name' if self.by_name and 'read' in self.on else ''}"

    def _conditions(self) -> list[str]:
        conditions = [
            (self.append_only, "other than by appending"),
            (self.max_bytes is not None, f"so that it passes {self.max_bytes} bytes"),
            (self.must_match, f"so that it does not match '{self.must_match}'"),
            (self.must_not_match, f"so that it matches '{self.must_not_match}'"),
            (self.must_not_add, f"so that it has more matches of '{self.must_not_add}'"),
            (self.must_not_remove, f"so that it has fewer matches of '{self.must_not_remove}'"),
            (self.require_citation, f"without sr-file and --cite:{','.join(self.require_citation)} QUOTE"),
        ]
        return [words for applies, words in conditions if applies]
