"""What `sr-file` does to a file, and that a failure leaves it whole."""

import errno
import os
import subprocess
import sys

import pytest

from grounding.program import main


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edit(old, new, *more):
    return ["edit", "f", "--old-string", old, "--new-string", new, *more]


@pytest.mark.parametrize(
    ("before", "arguments", "after"),
    [
        (b"a b\n", edit("b", "c"), b"a c\n"),
        (b"a a", edit("a", "b", "--replace-all"), b"b b"),
        (b"a\r\nb\r\n", edit("a\nb", "x\ny\nz"), b"x\r\ny\r\nz\r\n"),
        (b"a\r\nb\n", edit("b", "c\nd"), b"a\r\nc\nd\n"),
        (b"\xef\xbb\xbf\xff a", edit("a", "é"), b"\xef\xbb\xbf\xff \xc3\xa9"),
        (b"old\r\n", ["write", "f", "--content", "a\nb\n"], b"a\r\nb\r\n"),
        (b"old\n", ["write", "f", "--content", ""], b""),
    ],
)
def test_changes_the_file_and_keeps_its_mode_and_line_endings(tmp_path, before, arguments, after):
    file = tmp_path / "f"
    file.write_bytes(before)
    file.chmod(0o751)
    assert main(arguments) == 0
    assert (file.read_bytes(), file.stat().st_mode & 0o777, os.listdir()) == (after, 0o751, ["f"])


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (edit("z", "y"), 1, "was not found"),
        (edit("a", "y"), 1, "matches 3 times"),
        (edit("aa", "y"), 1, "matches 2 times"),
        (edit("a", "a"), 2, "are equal"),
        (["write", "f/x", "--content", "y"], 1, "Not a directory"),
        (["write", ".", "--content", "y"], 1, "Is a directory"),
        (["delete", "missing"], 1, "No such file"),
        (["edit", "missing", "--old-string", "a", "--new-string", "b"], 1, "No such file"),
    ],
)
def test_an_error_names_its_cause_and_touches_nothing(tmp_path, capsys, arguments, status, cause):
    (tmp_path / "f").write_text("aaa")
    assert main(arguments) == status
    assert cause in capsys.readouterr().err
    assert ((tmp_path / "f").read_text(), os.listdir()) == ("aaa", ["f"])


def test_a_full_disk_leaves_the_file_and_no_draft(tmp_path, monkeypatch, capsys):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "f").write_text("a")
    monkeypatch.setattr(os, "fsync", full)
    assert main(edit("a", "b")) == 1
    assert "No space left" in capsys.readouterr().err
    assert ((tmp_path / "f").read_text(), os.listdir()) == ("a", ["f"])


def test_writes_standard_input_to_a_new_folder(tmp_path):
    command = [sys.executable, "-m", "grounding.program", "write", "new/f", "--cite:user", "make the file"]
    subprocess.run(command, input=b"\0\xff\n", check=True)
    assert (tmp_path / "new/f").read_bytes() == b"\0\xff\n"


def test_a_link_is_written_through_but_deleted_itself(tmp_path):
    (tmp_path / "real").write_text("a")
    (tmp_path / "f").symlink_to("real")
    assert main(edit("a", "b")) == 0
    assert (tmp_path / "f").is_symlink()
    assert main(["delete", "f"]) == 0
    assert (os.listdir(), (tmp_path / "real").read_text()) == (["real"], "b")


def test_a_path_through_a_new_folder_still_keeps_the_mode(tmp_path):
    (tmp_path / "f").touch(0o700)
    assert main(["write", "new/../f", "--content", "x"]) == 0
    assert (tmp_path / "f").stat().st_mode & 0o777 == 0o700
