"""Lines that zsh reads otherwise than bash. Real zsh referees each, if it is installed."""

import json
import tempfile
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commandmod.syntax import parse_script
from tests.referee.judge import FAULTS
from tests.referee.lines import distinct_lines
from tests.referee.scratch import Scratch
from tests.referee.trial import Referee
from tests.support.projects import Project

EXACT = r"""
rm **/*.txt
rm -r sub/**
rm a.txt *.none || touch refused
echo *.none; rm a.txt
eval 'echo *.none; rm a.txt'; rm b.txt
f='a.txt b.txt'; rm $f; touch ${=f:u}
f='*.txt'; rm -f $f sub/${~f}
for f in ${=${:-a.txt b.txt}}; rm $f
A=(a.txt b.txt c.md); rm $A[1] ${A[-1]}; echo $#A $A > out
f=sub/deep/e.txt; mv $f $f:h:h/$f:t:r.md
tag=Web; echo "$tag:latest" $tag:8080 $tag:/srv > out
echo a > out > new.txt
echo a > out | cat > new.txt
echo a | cat < a.txt > out
echo a > *.txt
< a.txt > out
setopt noclobber; echo a > a.txt; echo b >! b.txt; echo c >> out
noglob touch *.new
echo a.txt | read f; rm $f
echo 'a\tb' > out; echo -E 'a\tb' >> out; print -l a b >> out
rm *(.); rm -f *.none(N) sub/*(@)
rm (a|b).txt
status=1; rm a.txt
unsetopt multios; echo a > {b,c}
A=(a:b c); w="${(@s.:.)A}"; echo $w > out
break; rm a.txt
unset q; eval ': ${q:?}'; rm a.txt
pushd; touch made
for f (a b) touch $f.new; repeat 2 echo a >> out
if [[ -f a.txt ]] { rm a.txt } else { rm b.txt }
() { rm $1 } a.txt
{ echo *.none } always { rm a.txt }
n=2; touch f{1..$n}; echo $((1 << 1 + 1)) $((010)) > out
setopt NULL_GLOB; rm a.txt *.none
h() { trap 'rm a.txt' EXIT }; h; cat a.txt || touch gone
shopt -s nullglob || touch missing
bash -c 'f="a.txt b.txt"; rm $f'
rm ${(f)"$(printf 'a.txt\nmy file.txt')"}
setopt sh_word_split; f='[ab].txt c.md'; rm ${~f}
f='[ab].txt c.md'; rm ${=~f}
set -- a b; IFS=:; u="$@"; printf '[%s]' $u ${w:="$@"} > out; cat <<< "$@" >> out
set -- a b; IFS=:; v=a:bc; case "$@" in a:b) echo ${v#$@} ${v/c/$@} > out;; esac
seq 3 > a.txt > out
V=(a a c); w=${(u)V} x=${${(u)V}}; echo $w $x ${(u)V} > out
v=abc e=; echo ${v//$e/X} ${v/$e/X} ${e//$e/X} ${v//(b|)/X} ${v//(c|)/X} ${v//*/X} ${v/?/X} > out
i=2; echo $((i ** --i)) $((i + i++)) $((i + 0 + i++)) $((i * (i = 5))) $((u + u++)) > out
v=a::b:; printf '[%s]' "${(@s.:.)v}" "${(s.:.)v}" "${(s.:.)v[@]}" ${(@s.:.)v} "${(@f)$(printf 'a\n\nb')}" > out
set -e; f() { false && true }; f; touch y
""".strip().splitlines()
DOUBTED = r"""
set -e; for f in a b; do true; done && false; touch y
set -e; { true } > out && true | false; touch y
set -e; if true; then false; fi || (false); touch y
set -e; true | { false && true }; touch y
set -e; f() { if true; then false && true; fi }; f; touch y
set -e; f() { for i in a; do true; done }; g() { f }; g && false; touch y
set -e; eval '{ false && true }'; touch y
set -e; () { true; { false && true } }; touch y
set -e; { false && true } always { touch x }; touch y
set -e; { echo *.none } always { touch x }; touch y
set -e; f() { { return 1 } always { touch x } }; f; touch y
f() { { exit 1 } always { touch x } }; f; touch y
trap 'echo e >> t' ERR; { false } always { touch x }
trap 'echo e >> t' ERR; true | false
install *.txt(om[1]) new
touch sub/$RANDOM; cp -r sub/. other
cp =(echo a) sub/.; mv sub made
touch sub/deep/$RANDOM; cp -r sub made; mv made/deep last
mv *(L0) away/o.txt
cp -T *.txt(om[1]) new
ln -s *.txt(om[1]) new
rsync *.txt(om[1]) new
git mv *.txt(om[1]) new
[ $RANDOM -lt 40000 ] && setopt sh_word_split; f='[ab].txt c.md'; rm ${~f}
[ $RANDOM -lt 40000 ] && set -C; echo a >> out | cat > log.out
[ $RANDOM -lt 40000 ] && set -C; echo a > a.txt || touch refused
""".strip().splitlines()


@pytest.fixture(scope="module")
def referee():
    with tempfile.TemporaryDirectory(prefix="referee-") as folder:
        scratch = Scratch(folder)
        if not (scratch.has("zsh") and scratch.has_gnu_tools()):
            pytest.skip("needs zsh, and GNU's coreutils, sed and findutils")
        yield Referee(scratch, "zsh")


@pytest.mark.parametrize("line", EXACT)
def test_the_forecast_is_what_zsh_does(referee, line):
    ruling = referee.try_out(line)
    assert ruling.grade == "exact", ruling.reason


@pytest.mark.parametrize("line", DOUBTED)
def test_what_zsh_does_lies_within_the_doubt(referee, line):
    ruling = referee.try_out(line)
    assert ruling.grade == "hedged", ruling.reason


def test_generated_lines_have_no_fault(referee):
    rulings = {line.text: referee.try_out(line.text) for line in islice(distinct_lines("line", 0, "zsh"), 100)}
    assert not {text: ruling.reason for text, ruling in rulings.items() if ruling.grade in FAULTS}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path).write({"a": "a\n", "sub/b": "b\n"})


def removed(report):
    return {change.path for change in report.changes if change.kind == "delete"}


@pytest.mark.parametrize(
    ("line", "data"),
    [
        ("cat a sub/b > out > sub/b", None),
        ("cat a > b > c; cat c > out", None),
        ("echo a > b > c; cat c > out", b"a\n"),
        ("cat a > c | cat; cat c > out", b"a\n"),
    ],
)
def test_a_file_that_is_read_while_zsh_copies_to_it_has_unknown_content(project, line, data):
    assert [each.data.read() for each in project.check(line, shell="zsh").changes if each.path == "out"] == [data]


@pytest.mark.parametrize(
    "word", ["${(q)USER}", "${a:|b}", "${USER^^}", "$(([#16] 255))", "*(om+3)", "<1-9>", '"$b:src"']
)
def test_the_line_goes_on_after_a_form_that_is_not_modelled(project, word):
    report = project.check(f"echo {word}; rm a", shell="zsh")
    assert removed(report) == {"a"}
    assert not report.complete


@pytest.mark.parametrize(
    "line",
    ["ls *(e:'touch x':)", "ls *(+name)", "echo ${(e)text}", "setopt ksh_arrays", "emulate sh", "zsh -o rcquotes -c :"],
)
def test_code_that_we_cannot_follow_is_unknown(project, line):
    assert "program" in {unknown.kind for unknown in project.check(line, shell="zsh").unknowns}


@pytest.mark.parametrize("start", ["zsh -c '{}'", "echo '{}' | zsh", "printf '#!/bin/zsh\\n{}' >s; chmod +x s; ./s"])
def test_zsh_started_by_bash_reads_its_own_dialect(project, start):
    assert removed(project.check(start.format("A=(a sub/b); rm $A"))) == {"a", "sub/b"}


@pytest.mark.parametrize("start", ["bash -c '{}'", "sh -c '{}'", "npm run clean"])
def test_other_shells_started_by_zsh_do_not(project, start):
    code = 'f="a sub/b"; rm $f'
    project.write({"package.json": json.dumps({"scripts": {"clean": code}})})
    assert removed(project.check(start.format(code), shell="zsh")) == {"a", "sub/b"}


TOKENS = (
    "$ ${ } { ( ) () [ ] : :h # = ~ @ <-> > ! | & ; \" ' a 1 (f) for if repeat always noglob \n".split(" ") + [" "] * 6
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(TOKENS), max_size=14).map("".join))
def test_no_text_makes_the_parser_fail(text):
    script = parse_script(text, shell="zsh")
    assert script.error is None or not script.error.limit
