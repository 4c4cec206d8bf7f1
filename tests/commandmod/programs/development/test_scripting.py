"""Inline Ruby and PHP, by their forecasts."""

import shlex

import pytest


@pytest.mark.parametrize(
    ("program", "code", "changes"),
    [
        ("ruby -e", 'File.delete("a.txt", "c.md")', {"delete a.txt", "delete c.md"}),
        ("ruby -e", "FileUtils.rm_f ['a.txt', 'c.md'], verbose: true", {"delete a.txt", "delete c.md"}),
        ("ruby -e", 'File.write("a.txt", text.upcase)', {"modify a.txt"}),
        ("ruby -e", 'File.open("new", "w") { |f| f.puts 1 }', {"create new"}),
        ("ruby -e", 'File.open "a.txt", "r+" do |f| end', {"modify a.txt"}),
        ("ruby -e", 'File.rename("a.txt", "new")', {"delete a.txt", "create new"}),
        ("ruby -e", 'system("rm a.txt"); `rm c.md`', {"delete a.txt", "delete c.md"}),
        ("ruby -e", 'system "rm", "a.txt"', {"delete a.txt"}),
        ("ruby -e", 'File.open("a.txt") { |f| puts f.read }', set()),
        ("ruby -e", 'File.delete("a.txt" + ending); File.delete("#{x}a.txt")', set()),
        ("ruby -e", """puts "File.delete('a.txt')" # File.delete("c.md") """, set()),
        ("ruby -e", "# don't keep it\nFile.delete 'a.txt'", {"delete a.txt"}),
        ("php -r", 'unlink("a.txt"); copy("c.md", "new");', {"delete a.txt", "create new"}),
        ("php -r", '$f = fopen("a.txt", "wb");', {"modify a.txt"}),
        ("php -r", '$cache->unlink("a.txt"); unlink("a.txt" . $ending); unlink("$name");', set()),
    ],
)
def test_plain_calls_are_possible_changes(trial, program, code, changes):
    assert trial.changes(f"{program} {shlex.quote(code)}") == changes
