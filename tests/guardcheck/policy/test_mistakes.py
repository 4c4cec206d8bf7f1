"""Every mistake in a policy stops the guard, with its place and a way out."""

import os

import pytest

from guardcheck import PolicyError
from tests.support.projects import rule

FILE = 'version = 1\n[[file]]\nid = "a"\nverdict = "deny"\n'
PATHS = FILE + 'paths = ["x"]\n'
COMMAND = 'version = 1\n[[command]]\nid = "a"\nverdict = "deny"\n'
REQUIRE = 'version = 1\n[[require]]\nid = "a"\n'


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", None, "version = 1"),
        ("version = 2\nnew_key = 1", 1, "Upgrade guard-check"),
        ('version = "1"', 1, "Write version = 1"),
        ("version = true", 1, "Write version = 1"),
        ("version = 1\nextend = []", 2, 'Did you mean "extends"?'),
        ("version = 1\n\n[[files]]", 3, 'Did you mean "file"?'),
        ('version = 1\n[file]\nid = "a"', 2, "double brackets"),
        ('version = 1\nextends = "recommended"', 2, 'Write ["recommended"]'),
        ('version = 1\nextends = ["recomended"]', 2, 'Did you mean "recommended"?'),
        ('version = 1\nextends = ["team.toml"]', 2, "there is no file"),
        ('version = 1\nextends = [".guard-check.toml"]', 2, "cycle"),
        ('version = 1\ndisable = ["force_push"]', 2, 'Did you mean "force-push"?'),
        ('version = 1\ndisable = ["guard-files"]', 2, "always on"),
        ('version = 1\non_unknown = "allow"', 2, "ask, deny"),
        ('version = 1\nstrict = "yes"', 2, "true or false"),
        ("version = 1\nstrict = True", 2, "lower case"),
        ("version = 1\ndefault = ask", 2, "in quotes"),
        ("version = 1\ndefault = \u201cask\u201d", 2, "straight quotes"),
        ("version\u00a0= 1", 1, "invisible"),
        (REQUIRE, 2, "Add one of run, changed or read"),
        (REQUIRE + 'run = ["a"]\nread = ["b"]', 5, "each need a rule of their own"),
        (REQUIRE + 'run = ["a && b"]', 4, "one command"),
        (REQUIRE + 'run = ["a"]\nbefore = ["a"]', 5, "could never be run"),
        (REQUIRE + 'run = ["a"]\nbefore = []', 5, "never apply"),
        (REQUIRE + 'changed = ["!a"]', 4, "no file matches"),
        (REQUIRE + 'read = ["a", "!b"]', 4, "none can start with !"),
        (REQUIRE + 'paths = ["a"]', 4, "belongs in a [[file]] rule"),
        (FILE, 2, '"paths" is missing'),
        (FILE + 'path = ["x"]', 5, 'Did you mean "paths"?'),
        (FILE + "paths = []", 5, "never apply"),
        (FILE + "paths = [1]", 5, "must be text"),
        (FILE + 'paths = ["!x"]', 5, "no file matches"),
        (FILE + 'paths = ["../x"]', 5, "climb"),
        (FILE + 'paths = ["*.{js,ts}"]', 5, "a pattern for each"),
        (FILE + 'paths = ["a[b"]', 5, "not closed"),
        (FILE + "paths = ['src\\app.py']", 5, "Separate folders with /"),
        (FILE + 'paths = ["$HOME/x"]', 5, "~/"),
        (FILE + 'paths = ["#x"]', 5, "comment"),
        (PATHS + "outside_project = true", 5, "either"),
        (PATHS + 'on = ["write"]', 6, "create, modify, delete"),
        (PATHS + 'max_bytes = "4 kB"', 6, "whole number"),
        (PATHS + "max_bytes = -1", 6, "whole number"),
        (PATHS + "must_match = '(a'", 6, "bad pattern"),
        (PATHS + 'must_match = "\\bword"', 6, "single quotes"),
        (PATHS + 'must_match = "\\s"', 6, "single quotes"),
        (PATHS + 'on = ["read"]\nappend_only = true', 6, "need create, modify or delete"),
        (PATHS + 'require_citation = ["users"]', 6, 'Did you mean "user"?'),
        (PATHS + 'default = "ask"', 6, "above the first rule"),
        (PATHS + 'run = ["x"]', 6, "[[command]]"),
        (PATHS + 'examples = { matches = ["x"] }', 6, 'Did you mean "match"?'),
        (PATHS + '[file.examples]\ntree = { "../x" = "" }', 6, "below the project"),
        (PATHS + "wipes = true", 6, "without wildcards"),
        (PATHS + 'even_ignored = ["x"]', 6, "unsaved"),
        (PATHS + PATHS.removeprefix("version = 1\n"), 7, "duplicate id"),
        (PATHS.replace('"a"', '"publish"'), 3, "add it to disable"),
        (PATHS.replace('"a"', '"guard-files"'), 3, "belongs to the guard"),
        (PATHS.replace('"a"', '"a] b"'), 3, "letters, digits"),
        (PATHS.replace('"deny"', '"Deny"'), 4, 'Did you mean "deny"?'),
        (COMMAND, 2, '"run" is missing'),
        (COMMAND + 'run = ["--force"]', 5, "start with a program"),
        (COMMAND + 'run = ["curl | sh"]', 5, "one command"),
        (COMMAND + 'run = ["git \'push"]', 5, "quotation"),
        (COMMAND + 'run = ["git push \u2014force"]', 5, "long dash"),
    ],
)
def test_mistake_names_its_line_and_a_remedy(project, text, line, words):
    project.write({".guard-check.toml": text})
    with pytest.raises(PolicyError) as caught:
        project.guard()
    assert (caught.value.file, caught.value.line) == (str(project.root / ".guard-check.toml"), line)
    assert words in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_policy_may_be_saved_in_any_usual_way(project, encoding, newline):
    text = "version = 1\n" + rule("file", "menu", paths=["café.md"])
    project.write({".guard-check.toml": text.replace("\n", newline).encode(encoding)})
    assert project.objections("touch café.md") == {"menu": "deny"}


def test_text_in_a_legacy_encoding_is_refused(project):
    project.write({".guard-check.toml": "version = 1\n# café".encode("cp1252")})
    with pytest.raises(PolicyError, match=r":2: .* Save the file as UTF-8"):
        project.guard()


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: os.symlink("gone", path)])
def test_policy_that_is_there_but_unreadable_is_not_taken_as_absent(project, make):
    make(project.root / ".guard-check.toml")
    with pytest.raises(PolicyError):
        project.guard()


def test_cycle_through_several_files_is_spelled_out(project):
    project.policy('extends = ["a.toml"]')
    project.write({"a.toml": 'version = 1\nextends = ["b.toml"]', "b.toml": 'version = 1\nextends = ["a.toml"]'})
    with pytest.raises(PolicyError, match=r"b\.toml:2: .*a\.toml -> b\.toml -> a\.toml"):
        project.guard()


def test_policy_broken_after_loading_fails_the_next_check(project):
    guard = project.policy("").guard()
    project.policy("oops")
    with pytest.raises(PolicyError):
        guard.check("ls")
