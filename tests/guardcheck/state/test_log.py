"""The log of refusals."""

import json
import os
from pathlib import Path

import pytest

from guardcheck.hooks.refusals import settle
from guardcheck.state import Session, rotation, state_folder
from guardcheck.state.masking import masked
from tests.support.records import logged, refusal


def refuse(root, command="rm a", *paths):
    return settle(refusal(command, *paths), Session(root, "s"), tool="Bash", cwd=root)


def test_is_private_numbered_and_masked(root):
    refuse(root, "TOKEN=hunter2 rm a", "a")
    refuse(root, "rm b\udcff", "b\udcff")
    path = Path(state_folder(root), "log.jsonl")
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    assert [(row["number"], row["command"]) for row in rows] == [(1, "TOKEN=*** rm a"), (2, "rm b\udcff")]
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_is_bounded_and_goes_on_counting(root, monkeypatch):
    monkeypatch.setattr(rotation, "FILE_BYTES", 8000)
    for number in range(40):
        refuse(root, f"rm {number} " + "x " * 5000, f"file{number}")
    numbers = [entry.number for entry in logged(root)]
    assert numbers == list(range(numbers[0], 41)) and 4 <= len(numbers) <= 8


def test_a_line_that_was_cut_short_costs_only_itself(root):
    refuse(root, "rm a", "a")
    with open(os.path.join(state_folder(root), "log.jsonl"), "a") as file:
        file.write('{"number":2,"time":"20')
    refuse(root, "rm b", "b")
    assert [(entry.number, entry.command) for entry in logged(root)] == [(1, "rm a"), (2, "rm b")]


@pytest.mark.parametrize("obstacle", [os.mkdir, os.mkfifo, lambda path: os.symlink("../HEAD", path)])
def test_something_else_in_its_place_changes_no_verdict(root, obstacle):
    os.mkdir(state_folder(root))
    obstacle(os.path.join(state_folder(root), "log.jsonl"))
    report, note = refuse(root)
    assert (report.verdict, note) == ("deny", "")
    assert Path(root, ".git/HEAD").read_text() == "ref: refs/heads/main\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("API_KEY=s3cret make", "API_KEY=*** make"),
        ("export DB_PASSWORD='two words'; ls", "export DB_PASSWORD=***; ls"),
        ('AWS_SECRET_ACCESS_KEY="a\\"b" x', "AWS_SECRET_ACCESS_KEY=*** x"),
        ("tool --password hunter2 --token=abc go", "tool --password *** --token=*** go"),
        ("curl -H 'Authorization: Bearer abc.def' x", "curl -H 'Authorization: Bearer ***' x"),
        ("curl -H 'X-Api-Key: abc' https://x", "curl -H 'X-Api-Key: ***' https://x"),
        ("curl -u me:hunter2 x", "curl -u me:*** x"),
        ("""curl -d '{"password": "hunter2"}' x""", """curl -d '{"password": ***}' x"""),
        ("curl 'https://x/?token=abc&page=2'", "curl 'https://x/?token=***&page=2'"),
        ("psql postgres://me:p@ss@db/app", "psql postgres://me:***@db/app"),
        ("mysql -u root -phunter2 app", "mysql -u root -p*** app"),
        ("docker login -u me -p hunter2", "docker login -u me -p ***"),
        ("aws configure set aws_secret_access_key abc/def", "aws configure set aws_secret_access_key ***"),
        ("echo ghp_" + "a" * 36, "echo ghp_***"),
        ("echo AKIA" + "A" * 16, "echo AKIA***"),
        ("echo " + "0f" * 32, "echo ***"),
        ("-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END", "-----BEGIN RSA PRIVATE KEY-----***-----END"),
    ],
)
def test_secrets_are_masked(text, expected):
    assert masked(text, 200) == expected


@pytest.mark.parametrize(
    "text",
    [
        "git reset --hard " + "0f" * 20,
        "rm secrets/token.txt src/tokenizer.py",
        "mkdir -p a && PATH=/bin git commit --author=me",
        "docker login --password-stdin registry",
        "curl http://localhost:8080/a",
        "rm migrations/20240101120000_add_a_rather_long_name_to_users.sql",
    ],
)
def test_ordinary_text_is_kept(text):
    assert masked(text, 200) == text


def test_a_cut_does_not_expose_the_start_of_a_secret():
    assert "hunter" not in masked("psql postgres://me:hunter2hunter2@db/app", 28)
