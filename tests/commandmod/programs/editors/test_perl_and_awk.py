"""The files that `perl` and `awk` read and change."""

import pytest

import commandmod
from tests.support.referees import needs


@pytest.mark.parametrize(
    "line",
    [
        "perl -pi -e s/a/A/g a.txt c.md",
        "perl -i.bak -pe 's/(o)ne/$1/' b.txt",
        "perl -p -i'old-*' -e s/a/b/ a.txt",
        r"perl -0pi -e 's/a\nb/X/' a.txt",
        r"perl -0777 -i -pe 's/^/> /mg' a.txt",
        "perl -ni -e 'print unless /beta/' a.txt",
        "perl -i -lpe 's/$/;/' c.md",
        "perl -pi -e s/a/b/ link sub nope b.txt && touch done",
        "perl -pie s/a/b/ a.txt",
        "perl -pe s/a/b/ a.txt b.txt > out",
        "echo a.md | perl -pe s/md/txt/ | xargs rm",
        "perl -ne print a.txt",
    ],
)
def test_the_forecast_is_what_perl_does(trial, line):
    trial.assert_exact(line)


@needs("gawk")
@pytest.mark.parametrize(
    "line",
    [
        "gawk '{print $1}' b.txt c.md > out",
        "gawk -F e -v x=! '{print $2 x}' a.txt > out",
        "gawk -i inplace '!/beta/' a.txt b.txt",
        "gawk -i inplace -v inplace::suffix=.bak '{gsub(/a/, \"A\")} 1' a.txt",
        "gawk -i inplace 1 link nope b.txt",
        "echo 'x a.txt' | gawk '{print $2}' | xargs rm",
        "gawk 'NR==1' a.txt > new && mv new a.txt",
    ],
)
def test_the_forecast_is_what_awk_does(trial, line):
    trial.assert_exact(line)


@pytest.mark.parametrize(
    "line",
    [
        "perl -pi -e '$_ = uc' a.txt",
        "perl -i -e 'print while <>' a.txt",
        "perl -pi -e tr/a/b/ a.txt",
        """perl -e 'unlink "a.txt", "b.txt" or die; rename("c.md", "moved")'""",
        """perl -e 'open(my $f, ">", "a.txt") or die; open F, ">> b.txt"; print F 1'""",
        """perl - <<'END'\nsystem("rm a.txt"); `rm b.txt`; exec "rm", "my file.txt"\nEND""",
        """perl -e 'my $d = "sub"; my $f = "b.txt"; unlink "$d/a.txt"; open my $out, ">", $f or die'""",
        "perl -e 'unlink @ARGV' a.txt b.txt",
        "perl -e 'rename $ARGV[0], $ARGV[1]' a.txt moved",
        """perl -e 'unlink glob "sub/*.{txt,log} *.md"; unlink <b.*>'""",
        "perl -pi -e 's/(/x/' a.txt",
        'perl -pi -e "s/a/$RANDOM/" a.txt',
        "perl -ni -e 'print if $. == 1' a.txt b.txt",
        "perl -i -MO=Deparse -pe 1 a.txt",
        "gawk -i inplace '{print length($0)}' a.txt",
        "gawk -i inplace 'NR==1' a.txt b.txt",
        "awk '{print > \"out\"}' a.txt",
        "awk '{print >> \"b.txt\"}' a.txt",
        "awk '{print > $1 \".txt\"}' a.txt",
        "awk 'BEGIN {system(\"rm a.txt\")}'",
        "awk '{print | \"cat > out\"}' a.txt",
        "printf '1d\\nw\\nw copy\\nq\\n' | ed -s a.txt",
        "ex -s -c '1d|w copy' -c wq a.txt",
        "vim -es '+%s/a/b/' +wq a.txt b.txt",
        "sd 'a+' b a.txt",
    ],
)
def test_every_change_is_reported_and_nothing_false(trial, line):
    trial.assert_sound(line)


def test_a_perl_variable_that_is_set_twice_names_no_file(trial):
    assert not trial.changes("""perl -e 'my $f = "a.txt"; $f .= ".bak"; unlink $f'""")


def test_sd_replaces_plain_text(trial):
    (change,) = trial.forecast("sd -F a. X a.txt", "echo 'a. ab' > a.txt").changes
    assert (change.path, change.content, change.certain) == ("a.txt", "X ab\n", True)
    assert not trial.changes("sd --preview a X a.txt")


def test_ed_with_no_write_command_changes_nothing(trial):
    assert not trial.changes("echo ,p | ed -s a.txt")


@pytest.mark.parametrize(
    ("line", "opaque"),
    [
        ("awk '$1 > 2 {print $2}' f", False),
        ("awk '{n += $1} END {printf \"%d\\n\", n}' f", False),
        ('awk "NR == $n" f', False),
        ("awk '{print > \"g\"}' f", True),
        ("awk '{system(\"x \" $1)}' f", True),
        ("awk '{print | \"sort\"}' f", True),
        ("awk -l library 1 f", True),
        ('awk "$program" f', True),
        ("perl -pe s/a/b/ f", False),
        ("perl -pe s/a/b/e f", True),
        ("perl -MFoo -pe s/a/b/ f", True),
        ('perl -pe "$code" f', True),
    ],
)
def test_only_a_program_that_may_do_more_is_opaque(line, opaque):
    event = commandmod.parse(line)
    assert [each.kind for each in event.unknowns] == ["opaque"] * opaque
    assert [each.path for each in event.read_targets] == ["f"]


def test_awk_reads_its_files_but_not_its_assignments(trial):
    assert trial.reads("awk '{getline x < \"c.md\"}' n=1 a.txt") == {"a.txt", "c.md"}
    assert trial.reads("awk 'BEGIN {print 1}' a.txt") == set()
