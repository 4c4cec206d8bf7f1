"""sed scripts, against GNU sed."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from commandmod.languages.effort import Effort, GaveUp, Invalid
from commandmod.languages.sed.evaluator import Settings, evaluate
from commandmod.languages.sed.parser import parse_script
from tests.support.referees import faults, needs, real

TEXT = "alpha one\n  beta/two 22\n\ngamma aab\nalpha café\nlast\n"
BASIC = [
    *["s/a/X/", "s/a/X/g", "s/a/X/2", "s/a/X/2g", "s/ALPHA o/x/I", "s/a/X/p", "s|/|_|", r"s/\//_/", "s/[/]/_/"],
    *[r"s/\(a\)\(l\)/\2\1/", "s/one/[&]/", r"s/one/\&/", r"s/ /\n/", r"s/ /\t/", "s/ /\\\n/", r"s/one/\x27/"],
    *["s/^/# /", "s/$/;/", "s/^ *//", "s/[[:space:]]*$//", r"s/a\+/A/", r"s/2\{2\}/N/", r"s/one\|two/N/", "s/a+b/N/"],
    *[r"s/\bone\b/N/", r"s/\<a/A/g", r"1s/\w\+/\U&/", r"1s/\w\+/\u&/g", "1,4s/a*/X/g", "s/café/tea/", "s/caf./X/"],
    *["2d", "$d", "2,4d", "/^$/d", "/beta/,/gamma/d", "2,+1d", "0,/alpha/d", "1~2d", "2!d", "4,2d", "2,~4d", "/a/!d"],
    *["2a new", "$a\\\n  two\\\nlines", r"1i\  indented", "/beta/c changed", "2,4c one for all", r"1a a\tb", "2,4!c x"],
    *["y/abc/ABC/", "2q", "2Q", "3q5", "=", "$!N;s/\\n/ /", ":a;N;$!ba;s/\\n/,/g", "1!G;h;$!d", "$!N;P;D", "n;d"],
    *["/alpha/{s/a/b/;p}", "/alpha/{/one/!d;}", "/one/s//1/", "s/a/b/;t;s/^/no /", "s/a/b/;T;p", "x;$G", "H;$!d;g"],
    *["#n\n2p", "2 ! p ; # why", r"\,/,d", "2z", ""],
]
EXTENDED = [r"s/(a+)(b)/\2\1/", "s/a|al|alp/X/", "s/[0-9]{2}/N/", r"s/(one|two)?$/<\1>/", r"s/\(/x/", r"s/(a)\1/2/"]


def ours(script, text, **settings):
    result = evaluate(parse_script(script), [text], Settings(**settings), {}, Effort())
    return result.output.encode(), result.status or 0


def theirs(script, text, *options):
    done = real(["sed", "--sandbox", *options, "-e", script], text)
    return done.stdout, done.returncode


@needs("sed")
@pytest.mark.parametrize("script", BASIC)
def test_basic_scripts_print_what_sed_prints(script):
    assert ours(script, TEXT) == theirs(script, TEXT)


@needs("sed")
@pytest.mark.parametrize("script", EXTENDED)
def test_extended_scripts_print_what_sed_prints(script):
    assert ours(script, TEXT, extended=True) == theirs(script, TEXT, "-E")


@needs("sed")
@pytest.mark.parametrize("script", ["p", "s/b/x/", "$a end", "$i before", "$d", "$c x", "N;P;D"])
def test_a_missing_final_newline_is_treated_as_sed_treats_it(script):
    assert ours(script, "a\nb") == theirs(script, "a\nb")


@needs("sed")
@pytest.mark.parametrize(
    "script",
    ["s/a/b", "s/a/b/x", "k", "{p", "p}", "1,p", "0p", "bnowhere", "y/ab/c/", r"s/a/\1/", r"s/\(/x/", "a", "pp"],
)
def test_a_script_that_we_call_invalid_is_refused_by_sed(script):
    with pytest.raises(Invalid):
        ours(script, TEXT)
    assert theirs(script, TEXT)[1] != 0


@needs("sed")
@pytest.mark.parametrize("fault", faults("sed"))
def test_old_faults_stay_mended(fault):
    options = ["-E"] if fault.get("extended") else []
    output, status = theirs(fault["script"], fault["input"], *options)
    try:
        assert ours(fault["script"], fault["input"], extended=bool(options)) == (output, status)
    except Invalid:
        assert status != 0
    except GaveUp:
        pass


def test_a_script_tells_which_files_it_uses_and_whether_it_runs_commands():
    script = parse_script("s/w x/y/w one; two\n/e/r in\na w not a file\n2W three")
    assert (script.writes, script.reads, script.executes) == (("one; two", "three"), ("in",), False)
    assert parse_script("s/a/b/e").executes
    assert parse_script("1e date").executes


@pytest.mark.parametrize("script", ["s/[a-z]*$/x/", r"s/.*/\U&/", "l", "s/a/b/M", "y/é/e/"])
def test_nothing_is_claimed_where_the_locale_or_the_version_decides(script):
    with pytest.raises(GaveUp):
        ours(script, "café\n")


@pytest.mark.parametrize(
    ("script", "text"),
    [
        (":a;ba", "x\n"),
        (":a;s/.*/&&/;ta", "x\n"),
        (":a;H;G;ba", "x\n"),
        (r"s/^\(a\|aa\|a\?\)*\(a*\)*b$/x/", "a" * 5000 + "bc"),
    ],
    ids=["loop", "doubling", "doubling hold space", "backtracking"],
)
def test_endless_work_gives_up_even_off_the_main_thread(script, text):
    with ThreadPoolExecutor(1) as pool, pytest.raises(GaveUp):
        pool.submit(ours, script, text).result()
