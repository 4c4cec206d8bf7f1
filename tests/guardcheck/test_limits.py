"""Hostile lines and trees get an answer, and never a silent allow. The process has 512 MB at most."""

import json
import os
import resource
import runpy
import subprocess
import sys

import pytest

from commandmod.model import limits
from guardcheck import Guard
from tests.support.checkout import ROOT
from tests.support.environment import environment

POLICY = 'version = 1\n[[file]]\nid = "keep"\npaths = ["kept/**"]\non = ["modify", "delete"]\nverdict = "deny"\n'
PAST_A_LIMIT = {
    "a huge range": ("echo {1..99999999}", "words"),
    "stacked braces": ("echo " + "{a,b}" * 40, "words"),
    "a doubling variable": ("x=a; while true; do x=$x$x; done", "characters in a variable"),
    "a doubling array": ("a=(1); " + 'a=("${a[@]}" "${a[@]}"); ' * 40, "words"),
    "nested substitutions": ("$(" * 10_000 + "a" + ")" * 10_000, "nesting"),
    "a recursive function": ("f() { f; }; f", "functions"),
    "a script that sources itself": (". ./itself.sh", "scripts"),
    "a wide format": ("printf %999999999999s a > f", "characters expanded"),
    "a long line": ("x" * (limits.LINE_CHARACTERS + 1), "characters in a line"),
}
ANSWERED = {
    "an endless loop": "while true; do date >> log; done",
    "a link loop": "cat loop; echo > loop; rm loop/x; cp -rL ring copy; find -L ring -name x",
    "a FIFO": "cat fifo > copy",
    "a device": "cat /dev/zero /dev/urandom > copy",
    "a sparse file": "cat sparse > copy; sed -i s/a/b/ sparse; x=$(< sparse)",
    "a backtracking sed": r"sed -i -E 's/(a+)+(a*)*\1c/x/' many",
    "a doubling file": "echo a > f" + "; cat f f > g; mv g f" * 60,
    "lone surrogates": "echo \ud800 > \udfff; rm -f \ud800",
    "a name that is not UTF-8": "mv odd* even",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("limits")
    for name in ("kept", "ring"):
        (root / name).mkdir()
    files = {".guard-check.toml": POLICY, "kept/a": "a\n", "itself.sh": ". ./itself.sh\n", "many": "a" * 40 + "b\n"}
    for name, text in {**files, "odd\udcff": "", "sparse": ""}.items():
        (root / name).write_text(text)
    os.truncate(root / "sparse", 10 * 1024**3)
    os.mkfifo(root / "fifo")
    (root / "loop").symlink_to("loop")
    (root / "ring/up").symlink_to(".")
    return root


@pytest.fixture(scope="module")
def check(project):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (512 * 1024**2,) * 2)

    command = [sys.executable, "-m", "guardcheck", "--batch"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=project, env=environment(project / "home"), preexec_fn=cap, **pipes) as guard:

        def report(line):
            print(json.dumps({"command": line}), file=guard.stdin, flush=True)
            return json.loads(guard.stdout.readline())

        yield report


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_the_limit_is_named_and_earlier_findings_count(check, name):
    line, limit = PAST_A_LIMIT[name]
    report = check(line)
    assert report["verdict"] == "ask"
    assert any(each["kind"] == "limit" and limit in each["reason"] for each in report["unknowns"])
    if len(line) < limits.LINE_CHARACTERS:
        assert check(f"rm kept/a\n{line}")["verdict"] == "deny"


@pytest.mark.parametrize("name", ANSWERED)
def test_the_rest_of_the_line_is_still_judged(check, name):
    report = check(f"{ANSWERED[name]}; rm kept/a")
    assert report["verdict"] == "deny"
    assert not [each for each in report["unknowns"] if each["kind"] == "internal"]


def test_a_nul_is_not_passed_over(check):
    assert check("echo a\0b")["verdict"] == "ask"


def test_the_deadline_is_a_limit(project):
    report = Guard.load(project).check("echo harmless", seconds=-1)
    assert (report.verdict, [str(each.kind) for each in report.unknowns]) == ("ask", ["limit"])


def refuse_to_list(monkeypatch, error):
    def scandir(path, real=os.scandir):
        if os.fsdecode(path).endswith("/kept"):
            raise error(path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)


@pytest.mark.parametrize("line", ["sudo rm -r kept", "sudo sh -c 'rm kept/*'", "sudo find kept -type f -delete"])
def test_a_folder_that_only_the_line_can_list_is_not_taken_to_be_empty(project, monkeypatch, line):
    refuse_to_list(monkeypatch, PermissionError)
    assert "can't be listed" in Guard.load(project).check(line).reason


def test_a_folder_that_vanishes_during_the_check_is_empty(project, monkeypatch):
    refuse_to_list(monkeypatch, FileNotFoundError)
    report = Guard.load(project).check("sudo rm -r kept")
    assert ([each.path for each in report.changes], report.unknowns) == (["kept"], ())


def test_the_table_of_limits_is_current():
    page = (ROOT / "docs/limits.md").read_text()
    shipped = runpy.run_path(limits.__file__)  # this process's deadline has been put off
    stated = {name: value for name, value in shipped.items() if name.isupper() and name != "CHOICES"}
    assert not [name for name, value in stated.items() if f"| {int(value):,}" not in page]


def test_a_find_with_many_unlistable_folders_is_walked_for_few_and_covers_them_all(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if "/closed" in os.fsdecode(path):
            raise PermissionError(path)
        return real(path)

    for number in range(300):
        (tmp_path / f"top/closed{number}").mkdir(parents=True)
    monkeypatch.setattr(os, "scandir", scandir)
    report = Guard.load(tmp_path).check(r"find . -name '*.o' -exec rm {} \;")
    assert [each.reason for each in report.unknowns] == ["removes ./top/….o"]
