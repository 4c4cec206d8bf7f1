"""Programs that run the command in their words, known or not."""

import pytest

from tests.support.projects import Project, rule


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("wrappers")).write({"kept": "text\n", "main.c": ""})
    return project.policy("extends = []\n" + rule("file", "kept", paths=["kept"])).commit()


@pytest.mark.parametrize(
    "line",
    """\
rtk git rm kept
rtk -v proxy rm kept
rtk proxy 'rm kept'
rtk err 'true && rm kept'
rtk find . -name kept -delete
op run --env-file=.env.tpl -- rm kept
doppler run --command 'rm kept'
aws-vault exec prod -- rm kept
sops exec-env secrets.yaml 'rm kept'
nix develop .#ci -c rm kept
nix-shell -p coreutils --run 'rm kept'
pixi run -e test rm kept
devbox run -- rm kept
rustup run stable rm kept
systemd-run --user --scope rm kept
systemd-run --working-directory="$PWD" rm kept
arch -x86_64 rm kept
xcrun --sdk macosx rm kept
hyperfine -w 1 'rm kept'
git.exe rm kept
unheard-of rm kept
unheard-of --profile dev -- mv kept gone
unheard-of exec --command 'rm kept'
./tools/unheard-of rm kept
cc -o kept main.c
clang++ main.c -okept
go build -o kept .
rustc -o kept main.rs""".splitlines(),
)
def test_the_inner_command_is_judged(project, line):
    assert project.objections(line) == {"kept": "deny"}


@pytest.mark.parametrize(
    "line",
    """\
rtk git log kept
rtk rewrite 'rm kept'
op item get rm kept
systemd-run rm kept
xcrun --find rm kept
arch
unheard-of search 'rm kept'
unheard-of help rm kept
unheard-of --message rm kept
unheard-of touch kept
tldr rm kept
adb shell rm kept
cc -o other kept
pwsh -File build.ps1
powershell.exe -Version""".splitlines(),
)
def test_words_that_run_nothing_pass(project, line):
    assert project.objections(line) == {}


@pytest.mark.parametrize(
    "line", ["pwsh -NoProfile -c 'ri kept'", "powershell.exe -enc cgBpAA==", "cmd.exe /c del kept", "echo ri | pwsh"]
)
def test_code_for_windows_is_an_unknown_program(project, line):
    report = project.check(line)
    assert (report.verdict, [unknown.kind for unknown in report.unknowns]) == ("ask", ["program"])


def test_a_guessed_command_is_only_possible(project):
    report = project.check("unheard-of rm kept")
    assert ([change.certain for change in report.changes], report.complete) == ([False], False)


def test_what_rtk_prints_is_not_what_its_command_prints(project):
    assert [change.data.read() for change in project.check("rtk cat kept > copy").changes] == [None]
