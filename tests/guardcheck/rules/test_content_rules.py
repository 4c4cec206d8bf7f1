"""`must_not_add` and `must_not_remove`, and guarded files as editors save them."""

import json
import sys

import pytest

from tests.support.projects import rule

OLD = "a = 1  # noqa\nb = 2\n"
TESTS = "def test_one():\n    pass\n\n\ndef test_two():\n    pass\n"
POLICY = (
    "extends = []\n"
    + rule("file", "adds", paths=["app/**"], must_not_add="# noqa")
    + rule("file", "keeps", paths=["checks/**"], must_not_remove="^def test_")
)
SAVED = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.fixture
def shop(project):
    files = {"app/old.py": OLD, "app/clean.py": "c = 3\n", "misc/old.py": OLD, "../outside.py": OLD}
    checks = {"checks/test_a.py": TESTS, "checks/helper.py": "h = 1\n", "checks/cache/a.pyc": b"\xa7\r\r\n\0\0\xff"}
    return project.write(files | checks).policy(POLICY).commit()


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("echo 'c = 3  # noqa' >> app/old.py", "deny"),
        ("echo 'c = 3' >> app/old.py", "allow"),
        ("sed -i 's/a = 1/a = 9/' app/old.py", "allow"),
        ("echo '# noqa' >> app/old.py; sed -i '$d' app/old.py", "allow"),
        ("sed -i 1d app/old.py; echo '# noqa' >> app/clean.py", "deny"),
        ("sed -i.bak 's/b = 2/&  # noqa/' app/old.py", "deny"),
        ("sed 's/b = 2/&  # noqa/' app/old.py > t && mv t app/old.py", "deny"),
        ("sed s/b/c/ app/old.py > t && mv t app/old.py", "allow"),
        ("rm -r app", "allow"),
        ("cp app/old.py app/copy.py", "deny"),
        ("mv app/old.py app/new.py", "allow"),
        ("git mv app/old.py app/new.py", "allow"),
        ("mv app/old.py app/clean.py", "allow"),
        ("mv misc app/", "allow"),
        ("mv app/old.py t && mv t app/new.py", "allow"),
        ("mv app/old.py app/new.py && echo '# noqa' >> app/new.py", "deny"),
        ("mv ../outside.py app/", "deny"),
        ("black app/old.py", "allow"),
        ("generate > app/new.py", "allow"),
        ('echo "v = $V" >> app/old.py', "allow"),
        ('echo "v = $V  # noqa" >> app/old.py', "deny"),
        ('echo fine >> "app/$NAME"', "allow"),
        ("sed -i '/test_two/,$d' checks/test_a.py", "deny"),
        ("sed -i.bak '/test_two/,$d' checks/test_a.py", "deny"),
        ("sed -i s/test_two/test_2/ checks/test_a.py", "allow"),
        (": > checks/test_a.py", "deny"),
        ("rm checks/test_a.py", "deny"),
        ("rm -r checks", "deny"),
        ("rm -r checks/helper.py checks/cache", "allow"),
        ('rm "checks/$NAME"', "ask"),
        ('rm "checks/$NAME.pyc"', "allow"),
        ("black checks/test_a.py", "allow"),
        ("generate >> checks/test_a.py", "allow"),
        ("mv checks/test_a.py checks/test_b.py", "allow"),
        ("mv checks elsewhere", "allow"),
        ("mv checks/helper.py checks/test_a.py", "deny"),
        ("mv checks/test_a.py ..", "deny"),
        ("mv checks/test_a.py t && rm t", "deny"),
        ("mv checks/test_a.py checks/b.py && rm checks/b.py", "deny"),
        ("mv checks/test_a.py checks/b.py && sed -i 1d checks/b.py", "deny"),
    ],
)
def test_matches_are_counted(shop, line, verdict):
    assert shop.check(line).verdict == verdict


def test_findings_name_the_line(shop):
    assert "line 1 is one: `z = 0 # noqa`" in shop.check("sed -i '1i z = 0  # noqa' app/old.py").reason
    assert "line 5 was one: `def test_two():`" in shop.check("sed -i '/test_two/,$d' checks/test_a.py").reason


def test_a_file_tool_is_judged_alike(shop):
    edit = {"file_path": "app/old.py", "old_string": "b = 2"}
    verdicts = [shop.guard().check_tool("Edit", {**edit, "new_string": new}).verdict for new in ("b = 3", "b # noqa")]
    assert verdicts == ["allow", "deny"]


def test_strict_asks_about_what_a_program_will_write(shop):
    assert shop.policy("strict = true\n" + POLICY).objections("generate > app/new.py") == {"adds": "ask"}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("key", "pattern", "verdict"),
    [
        ("must_not_match", "^MODE = 'é'$", "deny"),
        ("must_not_add", "^MODE = 'é'$", "deny"),
        ("must_match", "^MODE = 'é'$", "allow"),
        ("must_match", "'\\nx = 1$", "allow"),
        ("must_not_match", "^x = 2$", "allow"),
    ],
)
def test_a_file_means_the_same_however_it_is_saved(project, saved, key, pattern, verdict):
    project.write({"new.txt": SAVED[saved]("MODE = 'é'\nx = 1\n")})
    project.policy(rule("file", "r", paths=["*.py"]) + f"{key} = {json.dumps(pattern)}")
    assert project.check("cp new.txt a.py").verdict == verdict


@pytest.mark.parametrize(("pattern", "saved"), [(r"\r$", "crlf"), (r"\A\ufeff", "mark")])
def test_an_expression_may_be_about_the_saving_itself(project, pattern, saved):
    project.write({"bad": SAVED[saved]("x\n"), "good": "x\n"})
    project.policy(rule("file", "r", paths=["*.py"]) + f"must_not_match = '{pattern}'")
    assert [project.check(f"cp {name} a.py").verdict for name in ("bad", "good")] == ["deny", "allow"]


@pytest.mark.parametrize(
    ("key", "pattern", "data", "verdict"),
    [
        ("must_not_match", "café", b"caf\xe9\n", "ask"),
        ("must_not_add", "café", b"caf\xe9\n", "ask"),
        ("must_match", "caf", b"caf\xe9\n", "ask"),
        ("must_not_match", "caf", b"caf\xe9\n", "deny"),
        ("must_not_match", "tea", "tea".encode("utf-16-le"), "ask"),
        ("must_not_add", "tea", "tea".encode("utf-16-le"), "deny"),
        ("must_not_match", "tea", "\ufffd".encode(), "allow"),
    ],
)
def test_text_that_cannot_be_decoded_never_passes(project, key, pattern, data, verdict):
    project.write({"new.txt": data}).policy(rule("file", "r", paths=["*.py"], **{key: pattern}))
    assert project.check("cp new.txt a.py").verdict == verdict


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("gh pr create --title t --body-file signed.md", "deny"),
        ("gh pr create --title t -F plain.md", "allow"),
        ("echo 'Made by a bot' > plain.md && gh pr create -t t -F plain.md", "deny"),
        ("echo fine > signed.md && gh pr create -t t --body-file=signed.md", "allow"),
        ("gh pr create -t t -F - < signed.md", "deny"),
        ("git commit -F signed.md", "deny"),
        ("git commit -m x signed.md", "allow"),
    ],
)
def test_mentions_sees_input_files(project, line, verdict):
    project.write({"signed.md": "Fix\r\n\r\nMade by a bot\r\n", "plain.md": "Fix\n"}).commit()
    project.policy(rule("command", "r", run=["gh pr create", "git commit"], mentions="^Made by a bot$"))
    assert project.check(line).verdict == verdict


LIBRARY = """
import json, sys, guardcheck
for row in sys.stdin:
    print(json.dumps(guardcheck.Guard.load().check(json.loads(row)["command"]).to_dict()))
"""


@pytest.mark.parametrize("program", [("-m", "guardcheck", "--batch"), ("-c", LIBRARY)], ids=["command", "library"])
def test_names_that_are_not_ascii_in_an_ascii_locale(project, program):
    project.write({"db/é.sql": "", "db/e.sql": "", "über/kept.txt": "k"})
    project.policy(rule("file", "r", paths=["db/é*"], on=["delete"])).commit().write({"naïve/new.txt": "only copy"})
    cases = {
        "rm db/é.sql": "deny",
        "rm db/*": "deny",
        "rm db/e.sql": "allow",
        "rm -r über": "allow",
        "rm -r naïve": "ask",
    }
    rows = "".join(json.dumps({"command": line}) + "\n" for line in cases)
    done = project.run(sys.executable, *program, stdin=rows, LC_ALL="C", PYTHONUTF8="0")
    assert [json.loads(row)["verdict"] for row in done.stdout.splitlines()] == [*cases.values()], done.stderr
