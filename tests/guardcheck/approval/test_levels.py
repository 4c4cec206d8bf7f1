"""The level that each kind of line needs."""

import os
import re

import pytest

from tests.support.checkout import ROOT
from tests.support.projects import Project, rule, run_cli

FILES = {
    "package.json": '{"scripts": {"test": "vitest run", "ship": "vitest run && npm publish"}}',
    "Makefile": "test:\n\tpytest\nscribble:\n\ttouch ~/new.txt\n"
    "install:\n\tgo build -o $(GOPATH)/bin/shop\nlogged:\n\tpytest > $(LOG)\nshow:\n\tcat $(KEY)\n"
    "lint: test\n\tfind tools -type f -exec grep -q bin/sh {} \\; -print0 | xargs -0 shellcheck\n",
    "tools/hook.sh": "#!/bin/sh\n",
    ".husky/pre-commit": "npm test\n",
    ".mcp.json": '{"mcpServers": {"own": {"command": "tools/server.py"}}}',
    "tools/server.py": "",
    "tools/wait.sh": "if [ -f /tmp/go-ahead ]; then touch ~/new.txt; fi\n",
    "docs/two words.md": "",
    "fixtures/test.key": "a key that everyone has\n",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shop")).write(FILES).furnished()
    (project.root / "letters").symlink_to("../home/letters")
    (project.root / "hollow").mkdir()
    os.link(project.home / "todo.txt", project.root / "second-name.txt")
    return project


@pytest.mark.parametrize(
    "line",
    [
        "git log --oneline | head -5",
        "cd lib && grep -rn TRACE . | sort | uniq -c",
        "cat steps/01.sql",
        "grep -r nothing-like-it .",
        "rg TOKEN",
        "grep -r SAMPLE node_modules",
        "cat fixtures/test.key .env.example",
        "git diff > /tmp/change-to-look-at.patch",
        'f=$(mktemp); sort README.md > "$f"; wc -l "$f"; rm "$f"',
        "ls /usr/bin | wc -l",
        "git branch -a && git clean -n",
        "rm -f /tmp/surely-absent.txt 2>/dev/null",
        "gh pr view 12 --json title",
        "curl -s http://localhost:3000/health",
        'echo "$HOME $PWD"',
        "test -f README.md || cat TODO.md",
        "ls absent 2>/dev/null && git log -1 || cat docs/*.md",
        "if [ a = b ]; then echo never; fi",
        "git add -n . && git rm -n README.md && git mv -n TODO.md docs",
        "find docs -name '*.md' | xargs wc -l",
        "du -sh * && ls -l letters && stat letters",
        "GOPATH=$(go env GOPATH) && cat $GOPATH/pkg/mod/example.com/kit@v1.0.0/kit.go",
        "grep -rn Kit $(go env GOMODCACHE)/example.com",
        "pip list --format=json && pip show requests",
        "",
    ],
)
def test_reads(shop, line):
    assert shop.check(line).approvable == "reads"


@pytest.mark.parametrize(
    "line",
    [
        "sed -i s/Shop/Store/ README.md",
        "mkdir -p lib/new && touch lib/new/a.py",
        "mv TODO.md docs/",
        "git add README.md && git commit -m one",
        "git switch -c topic",
        "git -C docs checkout .",
        "git branch -D absent",
        "rm -f absent.txt",
        "mkdir -p docs",
        "git stash",
        "find docs -name absent -delete",
        "test -f README.md || touch absent.txt",
        "rmdir hollow",
        "cp README.md /tmp/kept.md && mv /tmp/kept.md docs/",
        "ln -s README.md front.md",
    ],
)
def test_edits(shop, line):
    assert shop.check(line).approvable == "edits"


@pytest.mark.parametrize(
    "line",
    [
        "npm test 2>&1 | tail",
        "make test",
        "make lint",
        "ruff format . && mypy lib",
        "rm -rf dist",
        "CI=1 go test ./...",
        "test -f README.md || pytest",
        "pre-commit run --all-files",
        "mix test",
        "go mod tidy -diff",
    ],
)
def test_builds(shop, line):
    assert shop.check(line).approvable == "builds"


NEVER = {
    "it reads outside the project": [
        "cat ~/todo.txt",
        "cat letters/one.txt",
        "cat /etc/hostname",
        "crontab -l",
        "journalctl -n 5",
        "test -f README.md || (cd ~ && : < todo.txt)",
        "grep -R letter . --include='*.txt'",
        "cp ~/todo.txt /tmp/todo.txt",
    ],
    "it lists files outside the project": [
        "ls ~",
        "ls -LR .",
        "find -L . -name one.txt",
        "python3 -c 'import os; print(os.listdir(\"/etc\"))'",
        "ls letters/",
        "echo ~/*",
        "du -sh ~/letters",
        "find ~ -name x",
        "ls letters",
        "du -H letters",
        'ls "docs/$X"',
        "fd -L one",
        "fd --search-path=/etc x",
        "rg --files ~",
        "getfacl -R ~",
        "rsync -an ~/letters/ docs",
        "test -f README.md || echo ~/*",
    ],
    "it runs outside the project": ["cd ~ && git status", "git -C ~ log"],
    "it may show a secret from a folder": ["grep -r TOKEN .", "grep -rv zzz .", "rg -uu hush", "grep -rl hush ."],
    "it uses a secret": [
        "cut -d= -f1 .env",
        "wc -c .env",
        "v=API_TOKEN; echo ${!v}",
        "declare -n r=API_TOKEN; echo $r",
        "echo $API_TOKEN | wc -c",
    ],
    "it changes a file outside the project": [
        "touch ~/new.txt",
        "rm -f ~/absent.txt",
        "mv ~/absent.txt docs/",
        "echo x > letters/new.txt",
        "make scribble",
        "sh tools/wait.sh",
        "test -f /tmp/go-ahead && { echo x; } > ~/new.txt",
        "[ -f none ] && > ~/new.txt",
    ],
    "it changes a file that makes something else run": [
        "echo x > .envrc",
        "rm -f .git/index.lock",
        "echo x >> .git/info/exclude",
        "echo x > .husky/pre-push",
        "echo x >> tools/server.py",
        "mkdir -p .github/workflows",
        "rm -rf .github",
        "echo x > CLAUDE.md",
        "echo x > node_modules/kit/index.js",
    ],
    "it makes or uses a link that may lead outside the project": [
        "ln -s ~/letters more",
        "ln README.md also.md",
        "echo x >> second-name.txt",
    ],
    "it changes or moves a secret": ["echo A=1 >> .env"],
    "a program is opaque": [
        "unheard-of",
        "cd ~ && pytest",
        "pytest ~/letters",
        "go mod tidy",
        "pre-commit install",
        "pip --log x list",
    ],
    "a program does more than is known": [
        "PATH=.:$PATH ls",
        "cat --unheard-of README.md",
        "chmod u+s README.md",
        "git add -Nf .env && git diff",
        "git push --dry-run",
        "test -f README.md || LD_PRELOAD=./x.so cat README.md",
        "test -f README.md || jq -n env",
        "git archive --remote=ssh://example.com/x HEAD",
    ],
    "a command on a branch that should not be taken was not followed": [
        "[ a = b ] && unheard-of",
        "[ a = b ] && ./echo",
        "false && > ~/new.txt",
    ],
    "undo would not save a file that it may change": [
        "test -f /tmp/go-ahead && rm README.md",
        "cp absent.md README.md",
        "python3 -c \"import os\nif os.path.exists('absent'): os.remove('README.md')\"",
    ],
    "it connects to another machine": ["curl https://example.com/?q=1", "gh api https://example.com/x"],
    "it sends data": ["curl -d a=1 http://localhost:3000/"],
    "it changes a service": ["gh pr comment 1 --body hi"],
    "it moves a file to where any later call may remove it": ["mv docs /tmp/docs-aside"],
    "it signals a process": ["kill 4242"],
    "a path is not known": ["make install", "make logged", "make show", 'shellcheck "$X"'],
    "a rule objects": [
        "git reset --hard",
        "npm run ship",
        "test -f /tmp/go-ahead && cat .env",
        ": > .gitignore && git add -A",
    ],
}


@pytest.mark.parametrize(("line", "why"), [(line, why) for why, lines in NEVER.items() for line in lines])
def test_no_level_approves(shop, line, why, capsys, monkeypatch):
    shop.entered(monkeypatch)
    assert shop.check(line, approve="builds").approvable is None
    assert f"No level approves it, since {why}" in run_cli(["explain", line], capsys).out


@pytest.mark.parametrize(
    ("level", "approved"), [(None, 0), ("reads", 1), ("edits", 2), ("builds", 3)], ids=lambda each: str(each)
)
def test_a_level_approves_those_below_it(shop, level, approved):
    reports = [shop.check(line, approve=level) for line in ("ls", "touch new.txt", "pytest", "unheard-of")]
    assert [report.approved for report in reports] == [True] * approved + [False] * (4 - approved)
    assert [report.to_dict()["approvable"] for report in reports] == ["reads", "edits", "builds", None]


def test_file_tools_are_judged_like_lines(shop):
    guard = shop.guard()
    assert guard.check_tool("Write", {"file_path": "docs/new.md", "content": "x"}).approvable == "edits"
    assert guard.check_tool("Write", {"file_path": ".envrc", "content": "x"}).approvable is None
    assert guard.check_tool("Read", {"file_path": "README.md"}).approvable == "reads"
    assert guard.check_tool("WebFetch", {"url": "https://example.com"}).approvable is None


def test_what_undo_would_not_keep_is_no_edit(project):
    project.write({"big.txt": "x" * 5000, "small.txt": "x"}).policy("[undo]\nmax_file_bytes = 100\n").commit()
    assert [project.check(f"echo >> {name}").approvable for name in ("small.txt", "big.txt")] == ["edits", None]
    project.policy("[undo]\nenabled = false\n")
    assert [project.check(line).approvable for line in ("touch new", "git branch new", "ls")] == [None, None, "reads"]


def test_a_credential_in_the_configuration_of_git_is_not_shown(project):
    project.commit().git("remote", "add", "origin", "https://example.com/shop.git")
    assert project.check("git remote -v").approvable == "reads"
    project.git("remote", "set-url", "origin", "https://me:hunter2@example.com/shop.git")
    assert [project.check(line).approvable for line in ("git remote -v", "cat .git/config")] == [None, None]


def test_the_modules_of_go_are_only_where_nothing_moves_them(project):
    line = "cat $(go env GOMODCACHE)/example.com/kit@v1.0.0/kit.go"
    assert project.check(line).approvable == "reads"
    assert project.check(f"export GOPATH=/srv; {line}").approvable is None
    project.write({"../home/.config/go/env": "GOMODCACHE=/srv\n"})
    assert project.check(line).approvable is None


@pytest.mark.parametrize(
    "line",
    [
        "tar xf absent.tar",
        "rsync -a absent/ ~/copy",
        "cat absent.sh | sh",
        "grep -rl nothing-like-it lib | xargs sed -i s/a/b/",
        "git stash drop",
    ],
)
def test_a_step_that_is_harmless_only_for_want_of_a_file_is_not_approved(shop, line):
    report = shop.check(line)
    assert (report.verdict, report.changes, report.approvable) == ("allow", (), None)


def test_a_command_that_cannot_start_now_counts_as_what_it_tries(shop):
    lines = ("ls docs/*.absent", "echo x > absent/new.txt", "rm ~/*.absent")
    assert [shop.guard(shell="zsh").check(line).approvable for line in lines] == ["reads", "edits", None]


def test_a_skipped_branch_is_judged_where_the_session_stands(shop):
    session = shop.guard().session()
    session.ran("f=.env")
    assert session.check("test -f README.md || cat $f").approvable is None
    session.ran("f=TODO.md")
    report = session.check(line := "test -f README.md || cd docs; test -f README.md || cat $f")
    assert report.approvable == "reads"
    session.ran(line)
    assert [each.path for each in session.check("cat $f").reads] == ["TODO.md"]


def test_the_home_folder_is_no_project(project):
    (project.home / "diary.txt").write_text("dear diary\n")
    assert project.check("cat diary.txt", cwd=project.home).approvable is None


def test_a_warning_does_not_prevent_approval(project):
    project.policy(rule("command", "try-out", "warn", run=["ls"])).commit()
    assert project.check("ls", approve="reads").approved


def test_the_examples_of_the_manual_hold(project):
    scripts = '{"scripts": {"test": "vitest run", "release": "npm publish"}}'
    project.write({"package.json": scripts, "src/app.py": "a\n", "a.md": "", "docs/b.md": "", ".gitignore": "dist/\n"})
    project.commit().write({".env": "TOKEN=1\n", "dist/app.js": ""})
    rows = re.findall(r"^\| `(reads|edits|builds)` \| (.*) \| (.*) \|$", (ROOT / "docs/approval.md").read_text(), re.M)
    assert len(rows) == 3
    for level, *cells in rows:
        for cell, expected in zip(cells, (level, None), strict=True):
            lines = re.findall("`(.*?)`", cell.replace("\\|", "|"))
            assert {line: project.check(line).approvable for line in lines} == dict.fromkeys(lines, expected)
