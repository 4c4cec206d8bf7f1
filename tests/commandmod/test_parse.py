"""What `parse` says of a line, field by field."""

import attrs
import pytest

from commandmod import Effect, PayloadKind, Program, parse


def call(line, name):
    (found,) = [each for each in parse(line).invocations if each.bin == name]
    return found


def bins(line):
    return [each.bin for each in parse(line).invocations]


def target(line):
    (found,) = parse(line).file_targets
    return found


def kinds(line, **options):
    return {str(each.kind) for each in parse(line, **options).unknowns}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a | b && c; d &", "a b c d"),
        ("a $(b `c`) <(d)", "a b c d"),
        ("X=$(a) b", "a b"),
        ("sudo env A=1 nice timeout 5 a $(b)", "sudo env nice timeout a b"),
        ("if true; then a; elif b; then c; else d; fi", "true a b c d"),
        ("false && a; exit; b", "false a exit b"),
        ("f() { a; }; b", "a b"),
        ("f() { a; }; b; f", "b a"),
        ("case x in y) a;; x) b;; esac", "a b"),
        ("while a; do b; done", "a b"),
        ("for x in; do a; done", "a"),
        ("a ${X:-$(b)} $(( $(c) ))", "a b c"),
        ("a <<E\n$(b)\nE", "a b"),
        ("a '$(b)' <<'E' # c\n$(d)\nE", "a"),
        ("eval 'a; sh -c b'", "eval a sh b"),
        ("trap a EXIT; b", "trap b a"),
        ("find . -exec a {} + | xargs b", "find a xargs b"),
        ("npx a; uv run b", "npx a uv b"),
    ],
)
def test_invocations_are_flattened_in_written_order(line, expected):
    assert bins(line) == expected.split()


def test_a_branch_that_is_not_taken_is_listed_but_has_no_targets():
    event = parse("false && rm a")
    assert [each.reached for each in event.invocations] == [True, False]
    assert event.file_targets == ()


@pytest.mark.parametrize(
    ("line", "name", "argv", "gaps"),
    [
        ("/usr/bin/npm i", "npm", ("/usr/bin/npm", "i"), ()),
        ('n\\p""m i', "npm", ("npm", "i"), ()),
        ("git -C $D status", "git", ("git", "-C", "status"), (2,)),
        ('a "x$D" $(b)', "a", ("a",), (1, 1)),
        ("V='x y'; a $V \"$V\"", "a", ("a", "x", "y", "x y"), ()),
        ("a ~/x *.md {1,2}", "a", ("a", "~/x", "*.md", "1", "2"), ()),
        ("a $HOME $PWD", "a", ("a",), (1, 1)),
        ("$CMD x", None, ("x",), (0,)),
        ("b && V=1 || V=2; a $V", "a", ("a",), (1,)),
    ],
)
def test_argv_and_gaps(line, name, argv, gaps):
    assert (call(line, name).argv, call(line, name).gaps) == (argv, gaps)


@pytest.mark.parametrize(
    ("line", "flags"),
    [
        ("tool --a=1 --a=2 --b c -- --d", {"a": ("1", "2"), "b": ("",)}),
        ("tool --a=$X", {"a": (None,)}),
        ("cp -rt d a", {"r": ("",), "t": ("d",)}),
        ("git -C x commit -m hi", {"C": ("x",), "m": ("hi",)}),
        ("sr-file delete f --cite:user a --cite:user b", {"cite:user": ("a", "b")}),
    ],
)
def test_flags(line, flags):
    assert parse(line).invocations[0].flags == flags


@pytest.mark.parametrize(
    ("line", "cwd"),
    [
        ("a", "."),
        ("cd x; cd y/../z && a", "x/z"),
        ("cd /x; cd ..; a", "/"),
        ("cd ..; a", ".."),
        ("(cd x); cd y | b; a", "."),
        ("cd x; cd y; cd -; a", "x"),
        ("pushd x; pushd y; popd; a", "x"),
        ("env -C x a", "x"),
        ("cd $D; a", None),
        ("cd $D; cd x; a", None),
        ("cd $D; cd /x; a", "/x"),
        ("cd; a", None),
        ("b && cd x; a", None),
        ('eval "$X"; a', None),
        ("source s; a", None),
    ],
)
def test_cwd(line, cwd):
    assert call(line, "a").cwd == cwd


@pytest.mark.parametrize(
    ("line", "env"),
    [
        ("A=1 B=$X a", {"A": "1", "B": None}),
        ("A=1; a", {}),
        ("A=1 b; a", {}),
        ("export A=1; sudo B=2 env C=3 a", {"A": "1", "B": "2", "C": "3"}),
        ("export A=1; unset A; a", {}),
        ("export A=1; env -i B=2 a", {"B": "2"}),
        ("set -a; A=1; a", {"A": "1"}),
    ],
)
def test_env(line, env):
    assert call(line, "a").env == env


@pytest.mark.parametrize(
    ("line", "stdin"),
    [
        ("a <<< hi", "hi\n"),
        ("V=x; sudo a <<E\n$V\nE", "x\n"),
        ("a <<E\n$V\nE", None),
        ("echo hi | a", None),
        ("a < f", None),
        ("a <<< hi < f", None),
    ],
)
def test_stdin(line, stdin):
    assert call(line, "a").stdin == stdin


@pytest.mark.parametrize(
    ("line", "kind", "text", "sources"),
    [
        ("echo hi > f", PayloadKind.LITERAL, "hi\n", ()),
        ("> f", PayloadKind.LITERAL, "", ()),
        ("{ printf a; printf b; } > f", PayloadKind.LITERAL, "ab", ()),
        ("echo hi | tee f", PayloadKind.LITERAL, "hi\n", ()),
        ("echo hi >> f", PayloadKind.APPEND, "hi\n", ()),
        ("make >> f", PayloadKind.APPEND, None, ()),
        ("cat a b > f", PayloadKind.COPY_OF, None, ("a", "b")),
        ("cp a f", PayloadKind.COPY_OF, None, ("a",)),
        ("cat f > f", PayloadKind.NONE, None, ()),
        ("echo $X > f", PayloadKind.NONE, None, ()),
        ("{ test -f a && echo hi; } > f", PayloadKind.NONE, None, ()),
        ("sed -i s/a/b/ f", PayloadKind.NONE, None, ()),
    ],
)
def test_payloads(line, kind, text, sources):
    found = target(line)
    assert (found.path, found.effect) == ("f", Effect.WRITE)
    assert (found.payload.kind, found.payload.text, found.payload.sources) == (kind, text, sources)


def test_a_target_is_as_written_and_says_where_from():
    found = target("cd docs && rm -r './a/../b c'")
    assert (found.path, found.cwd, found.effect, found.recursive) == ("./a/../b c", "docs", Effect.REMOVE, True)
    assert found.span == (11, 29)
    assert not target("rm dir").recursive
    assert target("touch f").mtime_only


def test_a_move_lands_in_its_destination_and_removes_its_sources():
    found = [(each.path, each.effect, each.into, each.recursive) for each in parse("mv a b d").file_targets]
    assert found == [("d", "write", ("a", "b"), False), ("a", "remove", (), True), ("b", "remove", (), True)]


def test_reads():
    found = [(each.path, each.cwd, each.recursive) for each in parse("cd x; wc < a; grep -r y src").read_targets]
    assert found == [("a", "x", False), ("src", "x", True)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ls > /dev/null 2>&1", ""),
        ("echo $X", ""),
        ("make", "opaque"),
        ("./script.sh", "opaque"),
        ("$CMD", "program"),
        ('eval "$X"', "program"),
        ("cat $X | sh", "program target"),
        ("bash -c 'if'", "program"),
        ('rm "build/$X.o"', "target"),
        ("cd $D; rm a", "target"),
        ("rm --frobnicate a", "target"),
        ("echo 'open", "syntax"),
        ("echo a\0b", "syntax"),
    ],
)
def test_unknowns(line, expected):
    assert kinds(line) == set(expected.split())


def test_lines_before_a_syntax_error_still_count():
    event = parse("rm a\nif then")
    assert [each.path for each in event.file_targets] == ["a"]
    assert "line 2" in event.unknowns[0].reason


def test_strict_lets_an_unknown_word_be_an_option():
    assert len(parse("cp $X a b", strict=True).unknowns) > len(parse("cp $X a b").unknowns)


def test_a_program_of_the_users_own():
    render = Program("render", "-q, -o --output=WRITE", "READ...")
    event = parse("render -qo out page", programs=[render])
    assert ([each.path for each in event.file_targets], [each.path for each in event.read_targets]) == (
        ["out"],
        ["page"],
    )
    assert event.unknowns == ()


def test_a_declaration_that_cannot_be_read_is_refused():
    with pytest.raises(ValueError, match="can't read the option"):
        parse("true", programs=[Program("render", "output")])


def test_a_fault_in_a_program_is_an_unknown_and_earlier_findings_stay():
    event = parse("rm a; broken", programs=[Program("broken", run=lambda _: 1 / 0)])
    assert [str(each.kind) for each in event.unknowns] == ["internal"]
    assert [each.path for each in event.file_targets] == ["a"]


def test_results_cannot_be_changed():
    invocation = call("A=1 a --b", "a")
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        invocation.bin = "b"
    for mapping in (invocation.flags, invocation.env):
        with pytest.raises(TypeError):
            mapping["c"] = ()
