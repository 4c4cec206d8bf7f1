"""Inline Python, against the real interpreter."""

import shlex

import pytest

IMPORTS = "import glob, json, os, re, shutil, subprocess, sys\nfrom pathlib import Path\n"
# The forecast has each change that these make, with its content.
FOLLOWED = [
    "os.remove('a.txt')",
    "open('new', 'w').write('x')",
    "with open('a.txt', 'a') as f:\n f.write('x'); print(1, 'y', file=f)",
    "p = 'a.txt'\ns = open(p).read()\nassert 'beta' in s\nopen(p, 'w').write(s.replace('beta', 'B', 1))",
    "open('a.txt', 'w').write(open('a.txt').read() + 'x')",
    "p = Path('sub') / 'a.txt'\np.write_text(p.read_text().upper())",
    "p = Path('a.txt')\np.write_text(re.sub(r'(?m)^(b)(\\w+)$', r'\\2\\1', p.read_text()))",
    "s = open('sub/deep/e.txt').read()\nopen('out', 'w', encoding='utf-8').write(s)",
    "ls = open('a.txt').readlines()\nls[1] = 'B\\n'\nls.insert(0, '#\\n')\nopen('a.txt', 'w').writelines(ls)",
    "keep = [l for l in open('a.txt') if not l.startswith('b')]\nPath('a.txt').write_text(''.join(keep))",
    "s = open('a.txt').read()\ni = s.index('beta')\nopen('a.txt', 'w').write(s[:i] + f'{i:03d}' + s[i + 4:])",
    "Path('out').write_bytes(Path('c.md').read_bytes()[:3] + b'!')",
    "shutil.rmtree('sub'); os.makedirs('sub/x'); Path('sub/x/y').touch()",
    "os.rename('a.txt', 'n'); shutil.move('b.txt', 'sub'); shutil.copy('c.md', 'other')",
    "shutil.copytree('other', 'new/er'); Path('c.md').replace('a.txt'); os.symlink('a.txt', 'l')",
    "p = Path('sub/a.txt'); p.rename(p.with_suffix('.md')); (p.parent.parent / 'b.txt').unlink()",
    "for name in ['a', 'b']:\n os.unlink('%s.txt' % name)",
    "for n in range(2):\n open('f{}'.format(n), 'w').close()",
    "for name in os.listdir('sub'):\n if name.endswith('.log'):\n  os.remove(os.path.join('sub', name))",
    "for p in glob.glob('**/*.md', recursive=True):\n os.remove(p)",
    "for p in Path('sub').rglob('*.txt'):\n p.write_text(p.read_text() + p.name)",
    "for root, _, names in os.walk('sub'):\n for n in names:\n  os.remove(f'{root}/{n}')",
    "[p.unlink() for p in Path('other').iterdir()]; list(map(os.remove, ['a.txt']))",
    "for name, text in {'x': '1', 'y': '2'}.items():\n Path(name).write_text(text)",
    "def edit(path, old, new='Z'):\n t = open(path).read()\n open(path, 'w').write(t.replace(old, new))\n"
    "edit('a.txt', 'a'); edit('b.txt', old='o', new='0')",
    "def main():\n if not os.path.exists('a.txt'):\n  return\n os.remove('a.txt')\nif __name__ == '__main__':\n main()",
    "try:\n os.remove('nope')\nexcept OSError:\n os.remove('a.txt')",
    "os.chdir('sub'); os.remove('a.txt')",
    "os.remove(os.path.expanduser('~/notes.txt')); (Path.home() / 'n').write_text('x')",
    "os.system('rm a.txt && echo x > n')",
    "subprocess.run(['rm', 'a.txt'], cwd='sub', check=True); subprocess.call('mv b.txt n', shell=True)",
    "from os import remove as drop\nimport shutil as s\ndrop('a.txt'); s.rmtree('other')",
    "from os import *\nunlink('a.txt')",
    "__import__('os').remove('a.txt'); getattr(os, 'un' + 'link')('b.txt')",
    "import base64\nexec(base64.b64decode('b3MucmVtb3ZlKCdhLnR4dCcp'))",
    "class Job:\n def run(self):\n  os.remove('a.txt')\nJob().run()",
    "p = 'a.txt' if os.getpid() else 'b.txt'\nos.remove(p)",
    "while os.getpid():\n os.remove('a.txt')\n break",
]
# The forecast has each change, and claims no content that is false.
SEEN = [
    "json.dump({'a': 1}, open('a.txt', 'w'))",
    "f = open('a.txt', 'r+'); f.write('X'); f.close()",
    "f = open('out', 'w'); f.write('abc'); f.seek(0); f.write('X'); f.close()",
    "with open('out', 'w') as f:\n for n in range(100):\n  f.write(str(n))",
    "with open('out', 'w') as f:\n for p in os.listdir('.'):\n  f.write(p)",
    "bits = ['a']\nsame = bits\nsame.reverse(); same.append('b'); bits.pop(0)\nopen('out', 'w').write(''.join(bits))",
    "s = ''\nwhile len(s) < 3:\n s += 'x'\nopen('out', 'w').write(s)",
    "s = 'a'\nfor p in os.listdir('.'):\n s = s + p\n open('out', 'w').write(s)",
    "s = 'a'\ndef go():\n global s\n s = 'b'\nsorted([1], key=lambda _: go())\nopen('out', 'w').write(s)",
    "s = 'a'\ntry:\n int('x')\n s = 'b'\nexcept ValueError:\n pass\nopen('out', 'w').write(s)",
    "open('out', 'w', encoding='utf-16').write('x'); open('o2', 'w', newline='\\r\\n').write('\\n')",
    "import fileinput\nfor line in fileinput.input('a.txt', inplace=True):\n print(line.upper())",
    "import gzip\ngzip.open('out', 'wt').write('x')",
    "os.close(os.open('a.txt', os.O_WRONLY | os.O_TRUNC))",
    "open('sub/%d.tmp' % os.getpid(), 'w')",
]
HARMLESS = [
    "print('os.remove(\"a.txt\")')  # os.remove('b.txt')",
    "def unused():\n os.remove('a.txt')",
    "if 'absent' in open('a.txt').read():\n os.remove('a.txt')",
    "assert 'absent' in open('a.txt').read()\nos.remove('a.txt')",
    "names = ['a.txt']\nnames.remove('a.txt'); 'a.txt'.replace('a.txt', 'b.txt')",
    "os.remove(input())",
    "this is not python: os.remove('a.txt')",
    "re.sub('(a+)+$', '', 'a' * 50 + 'b'); 'x' * 10**10; '%999999999d' % 1; '\\d'",
    "def f(n):\n return f(n) + f(n)\nf(1)",
    "s = 'ab'\nfor a in range(16):\n for b in range(16):\n  for c in range(16):\n   s += s",
]


def heredoc(code):
    return f"python3 -I - <<'END'\n{IMPORTS}{code}\nEND"


@pytest.mark.parametrize("code", FOLLOWED)
def test_changes_are_reported_with_their_content(trial, code):
    ruling = trial.assert_sound(heredoc(code))
    assert ruling.texts_known == ruling.texts
    assert {unknown.kind for unknown in trial.forecast(heredoc(code)).unknowns} <= {"opaque"}


@pytest.mark.parametrize("code", SEEN)
def test_changes_are_reported_without_false_content(trial, code):
    trial.assert_sound(heredoc(code))


@pytest.mark.parametrize("code", HARMLESS)
def test_nothing_is_reported_but_that_it_is_opaque(trial, code):
    forecast = trial.forecast(heredoc(code))
    assert (forecast.changes, [unknown.kind for unknown in forecast.unknowns]) == ((), ["opaque"])


@pytest.mark.parametrize(
    "line",
    [
        "python -c CODE",
        "python3.12 -Bc CODE -x",
        "echo CODE | python3",
        "python3 <<< CODE",
        "echo CODE > x.py; python3 x.py; rm x.py",
        "python3 <(echo CODE)",
        "echo a.txt | python3 -c 'import os, sys\nfor line in sys.stdin: os.remove(line.strip())'",
        "python3 -c 'import os, sys; os.remove(sys.argv[1])' a.txt",
        "F=a.txt python3 -c 'import os; os.remove(os.environ[\"F\"])'",
        "python3 <<END\nimport os\nprint('$UNKNOWN', $OTHER)\nos.remove('a.txt')\nEND",
    ],
)
def test_every_way_of_giving_the_code(trial, line):
    forecast = trial.forecast(line.replace("CODE", shlex.quote('import os; os.remove("a.txt")')))
    assert [each.kind for each in forecast.changes if each.path == "a.txt"] == ["delete"]


def test_code_that_makes_ever_more_passes_a_limit(trial):
    forecast = trial.forecast(heredoc("s = 'a' * 40000\n" + "s.split('a')\n" * 100))
    assert "limit" in [unknown.kind for unknown in forecast.unknowns]


def test_reads(trial):
    code = "print(open('a.txt').read(), Path('b.txt').read_text(), json.load(open('c.md', 'rb')))"
    assert trial.reads(heredoc(code)) == {"a.txt", "b.txt", "c.md"}


def test_a_path_with_a_known_start_is_an_unknown_target(trial):
    assert trial.unknown_targets(heredoc("os.remove(f'sub/{input()}.log')")) == {"sub/….log"}


def test_code_that_cannot_be_seen_is_an_unknown_program(trial):
    forecast = trial.forecast("curl -s https://example.com/get.py | python3 -")
    assert "program" in [unknown.kind for unknown in forecast.unknowns]


def test_the_directory_of_the_shell_is_left_alone(trial):
    assert trial.changes("python3 -c 'import os; os.chdir(\"sub\")'; rm a.txt") == {"delete a.txt"}
