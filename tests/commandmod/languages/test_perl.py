"""Perl's one-line substitutions, against perl."""

import pytest

from commandmod.languages.effort import Effort, GaveUp
from commandmod.languages.perl import Loop, parse_filter, run_filter
from tests.support.referees import needs, real

TEXT = "alpha one\n  beta 22 \n\ncafé a.b\nlast"
LOOPS = {
    "-p": Loop(prints=True),
    "-n": Loop(prints=False),
    "-0777p": Loop(prints=True, slurps=True),
    "-0p": Loop(prints=True, separator="\0"),
    "-lp": Loop(prints=True, chomps=True),
}
SCRIPTS = [
    *["s/a/X/", "s/a/X/g", "s/A/X/gi", r"s/(\w+) (\w+)/$2 ${1}x/", r"s/\s+$//", "s/^/# /gm", "s/one.*beta/X/s"],
    *[r"s/\d+/<$&>/", r"s{a\.b}{\$x\@y}", "s|a|/|;s#b#_#", r"s/\Qa.b\E/X/", r"s/(?<=a)l.*?a/\U$&/", "s/caf./X/"],
    *["s/a*/X/g", r"s/one\n/1\t/", "print if /a/", "print unless $. == 2", "next if !/one/; s/a/b/", '$_ = "" if /^$/'],
]


@needs("perl", "perl")
@pytest.mark.parametrize("switches", LOOPS)
def test_filters_print_what_perl_prints(switches):
    for script in SCRIPTS:
        ours = run_filter(parse_filter(script.encode()), LOOPS[switches], TEXT.encode(), Effort())
        assert ours == real(["perl", switches, "-e", script], TEXT).stdout, script


@pytest.mark.parametrize(
    "script",
    [
        *["unlink $_", "s/a/b/e", "s/a/b/; open F, '>x'", "s/a/@{[ f() ]}/", r"s/a/${\ f()}/", "s/(?{ f() })//"],
        *["s/a/$x[f()]/", "s/a/$x{f()}/", r"s/(a)/\1[f()]/", "print F $_", "print if f()", "print `x`", "s/a/b"],
    ],
)
def test_a_script_that_may_run_code_is_no_filter(script):
    assert parse_filter(script.encode()) is None


@pytest.mark.parametrize("script", ["s/a/$x/", "s/a/me@example/", "s/$x/a/", "s/a/$ENV{X}/", "tr/a/b/", "s/a b//x"])
def test_a_filter_outside_the_subset_has_no_known_output(script):
    with pytest.raises(GaveUp):
        run_filter(parse_filter(script.encode()), LOOPS["-p"], b"a\n", Effort())
