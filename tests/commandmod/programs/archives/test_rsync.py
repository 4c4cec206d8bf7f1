"""rsync, against the real one."""

import pytest

EXACT = [
    *("rsync -a sub/ new/", "rsync -a sub new", "rsync -a sub other", "rsync -a sub/ other", "rsync -a sub/. other"),
    *(
        "rsync -r sub/ new",
        "rsync sub new",
        "rsync a.txt new",
        "rsync a.txt new/",
        "rsync a.txt b.txt",
        "rsync a.txt sub",
    ),
    *("rsync a.txt b.txt new", "rsync -a sub/ no/pe/", "rsync -a --mkpath sub/ no/pe/", "rsync -a sub/ a.txt"),
    *("rsync -a nope new", "rsync -a link new", "rsync link new", "rsync -aL sub/ new", "rsync -a dlink/ new"),
    *("rsync -a --delete other/ sub/", "rsync -a --delete hollow/ sub", "rsync -an --delete hollow/ sub/"),
    *("rsync -a --delete other sub/", "rsync --delete a.txt sub/", "rsync -a --delete sub/deep/ other/ 'my dir'"),
    *("rsync -a --delete --exclude='*.txt' other/ sub/", "rsync -a --delete-excluded --exclude='*.txt' other/ sub/"),
    *("rsync -a --exclude deep --exclude '.*' sub/ new", "rsync -a --exclude /a.txt --exclude '*/' ./ hollow/"),
    *(
        "rsync -a --include '*/' --include '*.txt' --exclude '*' sub new",
        "rsync -am -f '+ */' -f '+ *.log' -f '- *' sub/ new",
    ),
    *("rsync -a --exclude=/sub/deep sub new", "rsync -a --exclude=deep/e.txt sub new", "rsync -a hollow new"),
    *("rsync -aR sub/deep/e.txt new/", "rsync -aR sub/./deep other", "rsync -a --ignore-existing sub/ ."),
    *("rsync -a --existing sub/ .", "rsync -ab a.txt sub/", "rsync -a --remove-source-files sub/ new"),
    *("rsync -ab --suffix=.old --delete other/ 'my dir'/", "rsync -d sub/ new", "rsync -a other/ away/"),
    *(
        "echo sub/d.log | rsync --files-from=- . hollow",
        "rsync -a a.txt link",
        "rsync -a --no-perms --no-links sub/ new",
    ),
    "echo '*.log' > skip; rsync -a --exclude-from=skip sub/ new",
    "mkdir -p new/dlink; echo x > new/dlink/f; rsync -a new/ .",
    "printf 'ALPHA\\nbeta\\ngamma\\n' > new; rsync -c new a.txt",
]
BOUNDED = [
    *("rsync -a hollow dangling", "rsync -a hollow loop"),
    *(
        "rsync -au sub/ .",
        "rsync -a --max-size=5 sub/ new",
        "rsync -aC --delete other/ sub/",
        "rsync -ak ./ ../outside",
    ),
    *("rsync -a --delete --backup --backup-dir=../old other/ sub/", "rsync -a --exclude='a**t' --delete other/ sub/"),
    "printf 'ALPHA\\nbeta\\ngamma\\n' > new; touch -r a.txt new; rsync new a.txt",
    *("rsync -a --delete nope/ other/ sub/", "rsync -a --delete sub/deep/ sub/", "rsync -d hollow/ no/pe"),
    *("rsync -R sub/a.txt b.txt", "rsync --inplace c.md link", "cp -a sub new; rsync -r --delete sub/ new"),
]


@pytest.mark.parametrize("line", EXACT)
def test_changes_are_exact(trial, line):
    trial.assert_exact(line)


@pytest.mark.parametrize("line", BOUNDED)
def test_what_is_not_worked_out_is_still_covered(trial, line):
    trial.assert_sound(line)


def test_an_upload_reads_what_is_not_excluded(trial):
    line = "rsync -az --exclude '.*' --exclude deep --exclude up -e 'ssh -p 2' sub/ example.com:/srv"
    assert trial.reads(line) == {"sub/a.txt", "sub/d.log"}
    assert trial.changes(line) == set()


def test_a_download_is_bounded_by_its_destination(trial):
    assert trial.unknown_targets("rsync -a example.com:/srv/site sub/") == {"sub/site"}
    assert trial.unknown_targets("rsync -a --delete example.com:/srv/site/ sub") == {"sub"}
