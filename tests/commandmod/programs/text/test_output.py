"""What the text programs print and write, against the real ones."""

import pytest

TABLE = r"printf 'b,10,x\na,9,y\nc,10,z\na,9,y\n' |"
PRINTED = [
    *("cat -n a.txt c.md", "cat -bs 'my file.txt'", "cat a.txt nope b.txt"),
    *("head -2 a.txt", "head -n -1 a.txt", "head -c 4 a.txt", "head -n1 a.txt b.txt", "head -c 3 /dev/zero"),
    *("tail -n +2 a.txt", "tail -c 3 c.md", "tail -qn1 a.txt b.txt", "yes ab | head -n 3"),
    *(
        "ls other",
        "LC_ALL=C ls sub",
        "ls -r a.txt b.txt",
        "LC_ALL=C ls -p sub",
        "ls -d sub other",
        "ls b.txt a.txt",
        "ls hollow",
        "ls dlink",
    ),
    *("LC_ALL=C ls -a sub", "LC_ALL=C ls", "ls nope a.txt", "ls | wc -l", "ls -t sub | LC_ALL=C sort"),
    *("wc -l a.txt", "wc -l < c.md", "wc -c a.txt", "cat b.txt | wc -w", "find sub -type f | wc -l"),
    *("sort sub/d.log", "sort -r a.txt b.txt", "sort -u sub/d.log", "sort c.md a.txt", "seq 12 | sort -rn"),
    *(f"{TABLE} sort -t, -k2,2n", f"{TABLE} sort -t, -k2,2nr -s", f"{TABLE} sort -u -t, -k2,2n", "sort -k2 b.txt"),
    *(r"printf 'b\nA\na\n' | LC_ALL=C sort", "sort sub/d.log | uniq -c | sort -rn", "find other | sort"),
    *("uniq sub/d.log", "uniq -c sub/d.log", "uniq -d sub/d.log", "uniq -u sub/d.log", r"printf 'a\nA' | uniq -i"),
    *("tac a.txt", "tac c.md a.txt", "rev b.txt c.md", "nl 'my file.txt'", "nl -ba 'my file.txt'"),
    *("paste a.txt b.txt", "paste -sd, a.txt", "paste -d ':-' a.txt b.txt c.md", "paste -s empty.txt"),
    *("cut -c2-3 a.txt", "cut -d' ' -f2 b.txt", "cut -sd' ' -f1 b.txt", f"{TABLE} cut -d, -f3,1", "cut -b-2,4- c.md"),
    f"{TABLE} cut -d, --complement -f2",
    *("tr a-z A-Z < a.txt", "tr -d '\\n' < a.txt", "tr '[:lower:]' '[:upper:]' < b.txt", "tr -s ' ' < 'my file.txt'"),
    *(
        "tr -cd 'a-f' < a.txt",
        "tr abg x < a.txt",
        "tr -t abg x < a.txt",
        "tr '\\012' , < a.txt",
        "tr -cs a-z '\\n' < b.txt",
    ),
    *("seq 3", "seq 2 3 11", "seq 3 -1 -2", "seq -w 8 11", "seq -s, 4", "seq -f 'n%02g' 2", "seq 3 1", "seq -w -1 1"),
    *("dirname a/b/ /a a '' / a//b", "basename a/b.txt .txt", "basename -s .c x.c y/.c", "basename /", "basename a//"),
    *(
        "realpath link dlink/.. nope",
        "realpath nope/x",
        "realpath -m nope/../x",
        "realpath -e dangling",
        "realpath dangling",
    ),
    *("realpath --relative-to=sub other", "readlink link", "readlink a.txt", "readlink -f sub/up", "realpath -s link"),
    *("base64 a.txt", "base64 -w0 b.txt", "base64 a.txt | base64 -d", "seq 50 | base64", "base32 c.md"),
    *("xxd -p a.txt", "echo 68690a | xxd -r -p", "md5sum a.txt b.txt", "sha256sum < c.md", "b2sum c.md"),
    *("iconv -f utf-8 -t latin1 sub/deep/e.txt", "diff a.txt link", "expr 2 + 3", "A=1 printenv A"),
]
CHANGING = [
    *("sort -o a.txt -r a.txt", "sort -ro out a.txt", "cat sub/d.log | sort -o sub/d.log", "sort -o out nope"),
    *("uniq sub/d.log out", "uniq a.txt a.txt", "uniq nope out", "echo x | tee -a a.txt new", "xxd -p a.txt out"),
    *(
        "split -l 2 a.txt",
        "split -b 5 -d a.txt sub/p",
        "split -1 -a 1 --additional-suffix=.t b.txt p",
        "split empty.txt",
    ),
    *("seq 5 | split -l 2 --numeric-suffixes=7 - n", "split -l 1 a.txt nope/x", "split nope"),
    *("csplit a.txt 2", "csplit -f p -n 1 a.txt 1 3", "csplit -z a.txt '/a$/' '{*}'", "csplit a.txt /gam/"),
    *("iconv -f utf8 -t utf-16le -o out a.txt", "dos2unix sub/deep/e.txt", "unix2dos a.txt", "unix2dos link"),
    *("unix2dos -n a.txt out", "dos2unix nope"),
    *("cmp -s a.txt b.txt || rm a.txt", "diff -q a.txt link && rm b.txt", "ls nope || rm a.txt", "sleep 0 && rm a.txt"),
    *(
        "stat a.txt && rm b.txt",
        "ls *.txt | tr '\\n' '\\0' | xargs -0 rm",
        "rm $(ls *.md)",
        "cd sub; ls *.* | xargs rm",
    ),
    *("for n in $(seq 2); do touch f$n; done", 'rm "$(realpath link)"', "echo cm0gYy5tZAo= | base64 -d | sh"),
]
BOUNDED = [
    *(
        "ls -t *.txt | head -1 | xargs -d '\\n' rm",
        "shuf -n1 -e a.txt b.txt | xargs rm",
        "split -n 2 a.txt; split -C 7 a.txt p",
    ),
    *(
        "cp a.txt a.$(date +%Y%m%d-%H%M%S)",
        "touch log-$(date +%F).txt",
        'touch "$(whoami).$(id -u)"',
        "shuf -o a.txt a.txt",
    ),
    *(
        "echo 00 | xxd -r -p - a.txt",
        "iconv -f utf8 -t ascii -o out sub/deep/e.txt",
        "csplit a.txt 9",
        "sort -V -o out a.txt",
    ),
    *("iconv -f utf8 -t utf8 -o a.txt a.txt", "seq 700 | split -l 1", "seq 0 0.5 2 > out", "wc a.txt b.txt > out"),
]


@pytest.mark.parametrize("line", PRINTED)
def test_output_is_exact(trial, line):
    trial.assert_exact(f"{line} > ../outside/printed")


@pytest.mark.parametrize("line", CHANGING)
def test_changes_are_exact(trial, line):
    trial.assert_exact(line)


@pytest.mark.parametrize("line", BOUNDED)
def test_what_is_not_worked_out_is_still_covered(trial, line):
    trial.assert_sound(line)


@pytest.mark.parametrize("lines", [r"b\nA\nB\n", r"a-c\nab\n", r"é\nf\n", r".b\na\n"])
def test_an_order_that_depends_on_the_locale_is_not_claimed(trial, lines):
    assert trial.forecast(f"printf '{lines}' | sort > out").changes[-1].content is None


@pytest.mark.parametrize(
    ("line", "shape"),
    [
        ("touch sub/log-$(date +%F).txt", "sub/log-…-…-….txt"),
        ('rm "sub/$(basename "$X")"', "sub/…"),
        ('rm "$(dirname "sub/deep/$X.o")/x"', "sub/deep…/x"),
        ("split -C 7 a.txt sub/p", "sub/p…"),
    ],
)
def test_unknown_output_keeps_its_shape(trial, line, shape):
    assert trial.unknown_targets(line) == {shape}
