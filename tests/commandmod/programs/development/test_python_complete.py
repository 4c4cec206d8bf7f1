"""Python that uses only what we interpret, saved scripts, and syntax newer than our own interpreter."""

import shlex

import pytest

IMPORTS = "import glob, json, os, re, shutil, sys\nfrom pathlib import Path\n"
CERTAIN = [
    "p = 'a.txt'\ns = open(p).read()\nassert s.count('beta') == 1, 'gone'\nopen(p, 'w').write(s.replace('beta', 'B'))",
    "p = Path('sub') / 'a.txt'\np.write_text(p.read_text(encoding='utf-8').upper())\nprint('done')",
    "with open('a.txt') as f:\n ls = f.readlines()\nls[1] = 'B\\n'\nwith open('a.txt', 'w') as f:\n f.writelines(ls)",
    "def edit(p, old, new):\n s = open(p).read()\n assert old in s\n open(p, 'w').write(s.replace(old, new))\n"
    "edit('a.txt', 'a', 'x'); edit('a.txt', 'x', 'y'); edit('b.txt', 'o', '0')",
    "for n in ['a.txt', 'b.txt']:\n Path(n).write_text(re.sub('a|o', '', Path(n).read_text()))",
    "for p in ['sub', 'a.txt', 'nope']:\n if os.path.isdir(p):\n  shutil.rmtree(p)\n elif p == 'x':\n  os.remove(p)",
    "os.makedirs('x/y', exist_ok=True); shutil.copy('a.txt', 'x/y'); os.remove('b.txt'); os.rename('c.md', 'd')",
]
# The forecast is complete, but a step may fail, and most do.
COMPLETE = [
    "d = json.load(open('a.txt'))\nd['x'] = 1\njson.dump(d, open('b.txt', 'w'), indent=2)",
    "for row in json.load(sys.stdin):\n print(row['a'].get('b', '').replace('x', 'y'), type(row).__name__)",
    "from collections import Counter\nc = Counter()\nfor l in open('a.txt'):\n c[l[0]] += 1\nprint(c.most_common())",
    "for p in glob.glob('sub/*.txt'):\n Path(p).write_text('x')",
    "s = open('a.txt').read()\ns.index('absent')\nos.remove('b.txt')",
    "os.remove('nope'); os.remove('a.txt')",
    "open('nope'); os.remove('a.txt')",
    "open('no/where', 'w'); os.remove('a.txt')",
    "os.makedirs('sub'); os.remove('a.txt')",
    "'a' + 1; os.remove('a.txt')",
    "print(later); later = 1; os.remove('a.txt')",
    "def f(a):\n pass\nf(); os.remove('a.txt')",
    "def f():\n sys.exit(1)\nf(); os.remove('a.txt')",
    "a, b = [1]; os.remove('a.txt')",
    "Path('a.txt').write_text(1)",
    "f = open('out', 'w'); f.write('x'); s = open('out').read(); f.close(); open('b.txt', 'w').write(s)",
    "try:\n open('nope'); os.remove('a.txt')\nexcept OSError as e:\n print(e)",
]
# None of these is run.
NOT_COMPLETE = [
    "import ctypes",
    "import subprocess; subprocess.run(['ls'])",
    "from os import *",
    "from os import system as print",
    "print(os.environ)",
    "json.codecs.open('a.txt', 'w')",
    "m = os; m.remove('a.txt')",
    "list(map(open, ['a.txt']))",
    "list(map(Path.unlink, [Path('a.txt')]))",
    "().__class__.__base__",
    "def f(eval):\n pass\neval(input())",
    "print('{0.__globals__}'.format(lambda: 0))",
    "type(sys.stdout.buffer)('a.txt', 'w')",
    "open('a.txt', 'r+').truncate()",
    "open('a.txt', opener=lambda *_: 1)",
    "open(input())",
    "open(*['a.txt', 'w'])",
    "json.loads('[]')[0].unlink()",
    "sorted([Path('a.txt')], key=str)[0].replace('b.txt')",
    "a = ['a.txt']; b = [a]; b.reverse(); b[0][0] = 'b.txt'; os.remove(a[0])",
    "p = 'a.txt'; g = (os.remove(p) for _ in [1]); p = 'b.txt'; list(g)",
    "it = enumerate([1]); list(it); os.remove('a.txt' if list(it) else 'b.txt')",
    "p = 'a.txt'\ntry:\n p = 'b.txt'; int('x'); p = 'c.md'\nexcept ValueError:\n os.remove(p)",
    "for p in ['a.txt', 'sub']:\n pass\nwhile input():\n os.remove(p); p = 'b.txt'",
    "assert input(), os.remove('a.txt')",
    "a = []; b = [a]; b.reverse(); b[0].append(1)\nif a:\n os.remove('a.txt')",
    "def f(x: os.remove('a.txt')):\n pass",
    "# coding: utf-7\nprint(1)",
    "shutil.rmtree('.')",
]


def inline(code):
    return f"python3 -c {shlex.quote(IMPORTS + code)}"


@pytest.mark.parametrize("code", CERTAIN)
def test_an_edit_is_complete_and_certain(trial, code):
    assert trial.forecast(inline(code)).complete
    trial.assert_exact(inline(code) + " && touch after")


@pytest.mark.parametrize("code", COMPLETE)
def test_nothing_is_certain_after_a_step_that_may_fail(trial, code):
    assert trial.forecast(inline(code)).complete
    trial.assert_sound(inline(code))


@pytest.mark.parametrize("code", NOT_COMPLETE)
def test_any_other_way_out_leaves_it_opaque(trial, code):
    assert "opaque" in [each.kind for each in trial.forecast(inline(code)).unknowns]


@pytest.mark.parametrize(
    ("line", "complete"),
    [
        ("python3 --version", True),
        ("cat a.txt | python3 -m json.tool", True),
        ("echo 'print(1)' > x.py; python3 x.py", True),
        ("mkdir json; python3 -c 'import json'", True),
        ("touch re.py; python3 -Ic 'import json'", True),
        ("touch re.py; python3 -c 'import json'", False),
        ("mkdir json; touch json/__init__.py; python3 -m json.tool a.txt", False),
        ("touch sub/re.py; echo 'import json' > sub/x.py; python3 sub/x.py", False),
        ("PYTHONPATH=sub python3 -c 'import json'", False),
        ("python3 -i -c pass < a.txt", False),
        ("python3 -W ignore::x.y -c pass", False),
        ("python3 -c \"print('$X')\"", False),
    ],
)
def test_how_python_starts(trial, line, complete):
    assert trial.forecast(line).complete == complete


@pytest.mark.parametrize(
    "code",
    [
        "d = {'k': 'a'}\nos.remove(f'{d['k']}.txt')",
        'print(f"{os.remove("a.txt")!r:>{len("x")}} {{")',
        'print(f"{"\\n".join([\n "#", f"{"}"}" # why\n])}"); os.remove("a.txt")',
        "type X = int\nos.remove('a.txt')",
        "type X[T] = list[T]; os.remove('a.txt')",
        "def drop[T: (str, bytes)](p: T):\n os.remove(p)\ndrop('a.txt')",
        "class Box[T]: pass\nos.remove('a.txt')",
        "try:\n int('x')\nexcept KeyError, ValueError:\n os.remove('a.txt')",
        "x = t'{os.remove('a.txt')}'",
        "lazy import csv\nos.remove('a.txt')",
        "lazy from os import unlink\nunlink('a.txt')",
        "a = [*x for x in [[1]]]; b = {**x for x in [{}]}; os.remove('a.txt')",
    ],
)
def test_newer_syntax_still_counts(trial, code):
    assert trial.changes(inline(code)) == {"delete a.txt"}


def saved(name, code):
    return f"printf %s {shlex.quote(code)} > {name}"


@pytest.mark.parametrize(
    ("line", "setup"),
    [
        ("python3 x.py", saved("x.py", "import os, typing\nos.remove('a.txt')\nos.remove('sub/' + input())")),
        ("python3 x.py a.txt", saved("x.py", "\ufeffimport os, sys, typing\r\nos.remove(sys.argv[1])\r\n")),
        ("./x.py", saved("x.py", "#!/usr/bin/env python3\nimport os\nos.system('rm a.txt; $X')") + "; chmod +x x.py"),
        ("node sub/x.js", saved("sub/x.js", "fs.rmSync(path.join(__dirname, '..', 'a.txt')); fs.rmSync('sub/' + x)")),
        ("bun x.ts", saved("x.ts", "import fs from 'fs'; fs.unlinkSync('a.txt')")),
    ],
)
def test_a_saved_script_is_read_and_the_rest_of_it_is_only_opaque(trial, line, setup):
    forecast = trial.forecast(line, setup)
    assert [(each.kind, each.path, each.certain) for each in forecast.changes] == [("delete", "a.txt", False)]
    assert {each.kind for each in forecast.unknowns} == {"opaque"}


def test_a_saved_script_that_we_interpret_is_complete(trial):
    setup = saved("x.py", "open('b.txt', 'w').write(open('a.txt').read())")
    assert trial.forecast("python3 x.py", setup).complete
    assert trial.reads("python3 x.py", setup) == {"x.py", "a.txt"}
    trial.assert_exact("python3 x.py", setup)


def test_a_saved_script_that_passes_a_limit_is_only_opaque(trial):
    setup = saved("x.py", "import os, typing\ns = 'a' * 40000\n" + "s.split('a')\n" * 100)
    assert {each.kind for each in trial.forecast("python3 x.py", setup).unknowns} == {"opaque"}
