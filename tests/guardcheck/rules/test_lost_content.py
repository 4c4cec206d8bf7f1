"""With no policy, a line asks when it loses the only copy of something, and only then. No line here is run."""

import pytest

from guardcheck.rules.placed import Places
from tests.support.projects import Project, rule

NOTES = {f"notes/{number}.md": f"note {number}\n" for number in range(3)}
FILES = {
    **NOTES,
    "shop.db": "rows\n",
    "data/photos/a.jpg": "photo\n",
    "data/run.log": "log\n",
    "web/node_modules/kit/index.js": "code\n",
    "env/pyvenv.cfg": "home = /usr\n",
    "server": b"\x7fELF\0\0",
    "../home/.cache/pip/wheel": "cached\n",
}


@pytest.fixture(scope="module", autouse=True)
def outside_the_temporary_folder(tmp_path_factory):
    base, is_temporary = str(tmp_path_factory.getbasetemp().resolve()), Places.is_temporary
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Places, "is_temporary", lambda self, path: base not in path and is_temporary(self, path))
        yield


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("shop")).furnished().write(FILES)


@pytest.mark.parametrize(
    ("line", "lost"),
    [
        ("cp .env.example .env", ".env"),
        ("ln -sf .env.example .env", ".env"),
        ("generate > .env", ".env"),
        ("rm shop.db", "shop.db"),
        ("mv shop.db old && rm old", "shop.db"),
        ("rm -r data", "data/app.db data/photos/a.jpg"),
        ("rm data/photos/a.jpg", "data/photos/a.jpg"),
        ("rm notes/0.md notes/1.md notes/2.md", " ".join(NOTES)),
        ("mv notes/0.md all; mv notes/1.md all", "notes/0.md"),
        ("mv README.md draft.txt", "draft.txt"),
        ("sort draft.txt > draft.txt", "draft.txt"),
        ("cat draft.txt | jq . | tee draft.txt", "draft.txt"),
        ("sed -i d lib/edited.py", "lib/edited.py"),
        ("git show HEAD:lib/edited.py > lib/edited.py", "lib/edited.py"),
        ("rm ~/todo.txt", "~/todo.txt"),
        ("echo done > ~/todo.txt", "~/todo.txt"),
    ],
)
def test_the_only_copy(shop, line, lost):
    named = [path for each in shop.check(line).findings if each.rule == "lost-work" for path in each.paths]
    assert sorted(named) == lost.replace("~", str(shop.home)).split()


@pytest.mark.parametrize(
    "line",
    [
        "rm draft.txt notes/0.md",
        "rm README.md TODO.md HISTORY.md",
        "echo other > lib/edited.py",
        "sort draft.txt > sorted && mv sorted draft.txt",
        "sort -o draft.txt draft.txt",
        "sort README.md > README.md",
        ": > draft.txt; echo more >> draft.txt",
        "git diff > draft.txt",
        "echo PORT=1 >> .env",
        "cp -n .env.example .env",
        "mv notes/0.md t && mv notes/1.md notes/0.md && mv t notes/1.md",
        "sed -i s/todo/done/ ~/todo.txt",
        "rm data/run.log",
        "rm -r web env ~/.cache/pip",
        "rm serv*",
    ],
)
def test_an_edit_a_scratch_file_or_what_can_be_made_again(shop, line):
    assert shop.objections(line) == {}


@pytest.mark.parametrize(
    "line",
    [
        "mv .env .env.old && cp .env.example .env",
        "mv data data.old",
        "git add notes && git commit -m notes && rm -r notes",
        "sort draft.txt > draft.new && mv draft.new draft.txt",
    ],
)
def test_the_advice_is_allowed(shop, line):
    assert shop.objections(line) == {}


def test_a_file_tool_may_add_to_secrets_but_not_replace_them(shop):
    def verdict(text):
        return shop.guard().check_tool("Write", {"file_path": ".env", "content": text}).verdict

    assert (verdict("TOKEN=hush\nPORT=1\n"), verdict("PORT=1\n")) == ("allow", "ask")
    edit = {"file_path": ".env", "old_string": "hush", "new_string": "other"}
    assert shop.guard().check_tool("Edit", edit).verdict == "allow"


def test_a_twin_that_stays_is_a_copy(project):
    project.commit().write({"shop.db": "rows", "saved.db": "rows"})
    assert project.objections("rm shop.db") == {}
    assert project.objections("rm shop.db saved.db") == {"lost-work": "ask"}


def test_a_checkout_is_lost_only_with_work_of_its_own(project):
    project.write({"a.txt": "a", ".gitignore": ".env\n"}).commit().write({".env": "TOKEN=1"})
    project.git("worktree", "add", "../tree")
    for name in ("clean", "edited", "ahead"):
        project.git("clone", ".", f"../{name}")
    project.write({"../edited/a.txt": "edited", "../tree/.env": "TOKEN=1"})
    project.git("-C", "../ahead", "-c", "user.name=t", "-c", "user.email=t@t", "commit", "--allow-empty", "-m", "own")
    assert project.objections("rm -rf ../clean ../tree") == project.objections("git worktree remove ../tree") == {}
    (finding,) = project.check("rm -rf ../edited ../ahead").findings
    assert [path.removeprefix(str(project.root.parent)) for path in finding.paths] == ["/edited/a.txt", "/ahead/.git"]


@pytest.mark.parametrize("place", ["../tree", ".worktrees/tree"])
def test_a_worktrees_copy_of_the_policy_does_not_guard_it_against_removal(project, place):
    project.policy(rule("file", "frozen", paths=["*.sql"])).write({"a.sql": "a"}).commit()
    project.git("worktree", "add", place)
    assert project.objections(f"git worktree remove {place}") == {}
    assert project.objections(f"rm {place}/a.sql") == {"frozen": "deny"}
    assert project.write({f"{place}/new.txt": "new"}).objections(f"rm -rf {place}") == {"lost-work": "ask"}


def test_a_project_that_a_repository_of_dotfiles_ignores_is_its_own_root(project):
    project.write({"../.gitignore": "*\n", "src/a.py": "a", "b.py": "b"}).git("init", "..")
    assert project.guard().root == str(project.root)
    assert project.objections("rm b.py") == {}
    assert "No repository holds a copy" in project.check("rm -r src").reason


def test_unsaved_alone_minds_only_sweeps_of_what_is_not_ignored(project):
    project.policy("extends = []\n" + rule("file", "mine", paths=["/"], unsaved=True)).furnished()
    assert project.objections("rm -r data; rm .env; : > draft.txt") == {}
    assert project.objections("rm -r lib") == {"mine": "deny"}


def test_a_broken_policy_in_an_ignored_folder_is_a_fixture(project):
    project.furnished().write({"dist/case/.guard-check.toml": "broken"})
    assert project.objections("rm -r dist") == project.objections("mv dist dist.old") == {}


@pytest.mark.parametrize(
    ("rest", "lost"),
    [
        ("rm lib/new.py", True),
        ("rm -r lib", True),
        ("rm README.md", False),
        ("mv lib/new.py lib/other.py", False),
        ("git add -A && git commit -m again && rm lib/new.py", False),
    ],
)
def test_a_file_that_alone_holds_a_dropped_commit(tmp_path, rest, lost):
    project = Project(tmp_path).write({"README.md": "a\n", "lib/old.py": "old\n"}).commit()
    project.write({"lib/new.py": "new\n"}).commit()
    assert project.objections(f"git reset HEAD~1 && {rest}") == ({"lost-commits": "ask"} if lost else {})


def test_an_ignored_cache_is_a_tool_s_only_on_evidence(tmp_path):
    project = Project(tmp_path).write({".gitignore": "cache/\n", "chain/foundry.toml": ""}).commit()
    project.write({f"{folder}/cache/a.json": "1" for folder in (".", "chain", "var")})
    assert [project.check(f"rm -r {each}/cache").verdict for each in (".", "chain", "var")] == ["ask", "allow", "allow"]


@pytest.mark.parametrize(
    "line",
    ["git archive HEAD docs | tar x", "git archive --prefix=a/ HEAD | tar x", "git stash && git archive @ | tar x"],
)
def test_an_archive_of_a_commit_that_is_unpacked_beside_the_edits(shop, line):
    assert "lost-work" not in shop.objections(line)
