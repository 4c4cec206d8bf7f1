"""tar, zip and the compressors, against the real ones."""

import gzip
import io
import tarfile
import zipfile

import pytest

import commandmod
import filemod

LINKED = "mkdir -p s/d && echo x > s/d/f && ln s/d/f s/h && ln -s d/f s/l && tar cf links.tar -C s . && rm -r s"
# Each line, with how many of the files that it leaves are archives, whose bytes are not claimed.
EXACT = [
    *[
        (line, 0)
        for line in (
            *(
                "tar xzf pack.tgz",
                "tar -xf pack.tgz -C other",
                "tar xf pack.tgz -C nope",
                "tar xf nope.tar",
                "tar xf a.txt",
            ),
            *("tar -xf pack.tgz --strip-components 1", "tar xf pack.tgz sub", "tar xf pack.tgz nope || rm b.txt"),
            *(
                "tar xf pack.tgz --wildcards '*.txt'",
                "tar xf pack.tgz --exclude=sub --exclude '*.md'",
                "tar xkf pack.tgz",
            ),
            *(
                "tar xf pack.tgz --skip-old-files",
                "tar xOf pack.tgz a.txt > out",
                "tar tf pack.tgz > out",
                "tar tvf pack.tgz",
            ),
            *("tar xf pack.tgz --one-top-level", "tar xf pack.tgz -C away", "tar xfC pack.tgz other", "tar cf out.tar"),
            *("cat pack.tgz | tar xz", "gzip -dc pack.tgz | tar x -C hollow", "tar c sub | tar x -C other"),
            *("tar -C sub -cf - . | (cd hollow && tar xf -)", "tar c --exclude='*.log' sub link | tar x -C hollow"),
            *(
                "tar ch link dlink | tar x -C hollow",
                "mkdir dlink2; tar c -C sub deep | tar x -C other --strip-components=1",
            ),
            "tar cf t.tar sub && rm -r sub && tar xf t.tar && rm t.tar",
            "tar czf t.tgz a.txt; echo new > a.txt; tar xf t.tgz; rm t.tgz",
            "tar cf t.tar a.txt; tar rf t.tar b.txt; tar xf t.tar -C hollow; rm t.tar",
            "printf 'a.txt\\nother\\n' | tar c -T - | tar x -C hollow",
            "ln -sf b.txt a.txt; tar xf pack.tgz",
            "mkdir -p s/dlink; echo x > s/dlink/f; tar c -C s dlink | tar x",
            *(
                "unzip -o pack.zip",
                "unzip -n pack",
                "unzip -q pack.zip -d new",
                "unzip pack.zip -d no/pe",
                "unzip nope.zip",
            ),
            *("unzip -oj pack.zip", "unzip -o pack.zip 'sub/*'", "unzip -o pack.zip -x a.txt '*.md'", "unzip a.txt"),
            *("unzip -p pack.zip a.txt > out", "unzip -l pack.zip", "unzip pack.zip < /dev/null", "zip out nope"),
            "zip -qr t.zip sub && unzip -q t.zip -d hollow && rm t.zip",
            "zip -j t sub/d.log other/f.md; unzip t -d hollow; rm t.zip",
            *("gunzip z.txt.gz", "gzip -dk z.txt.gz", "gunzip z.txt", "zcat z.txt.gz > out", "gzip link", "gzip sub"),
            *(
                "gzip z.txt.gz",
                "gzip nope",
                "gzip a.txt; gunzip a.txt.gz",
                "cp a.txt n.gz; gunzip n.gz",
                "gzip -t z.txt.gz",
            ),
            *("touch z.txt; gunzip z.txt.gz", "touch z.txt; gunzip -f z.txt.gz", "gzip < a.txt | gunzip > out"),
            *("bzip2 a.txt && bunzip2 a.txt.bz2", "xz -k a.txt; xzcat a.txt.xz > out; rm a.txt.xz", "gunzip pack.tgz"),
        )
    ],
    *[
        (line, 1)
        for line in (
            *("tar cf out.tar sub", "tar -czf out.tgz -C sub deep", "tar cf out.tar nope", "tar cf - sub > out.tar"),
            *("tar cf out.tar --remove-files sub a.txt", "tar cf out.tar --remove-files --exclude=d.log sub"),
            *(
                "tar cf a.txt b.txt",
                "zip -r out sub",
                "zip pack.zip b.txt",
                "zip out.x a.txt",
            ),
            *("zip -rm out sub a.txt", "zip -r out.zip . -x 'sub/*' '*.txt'", "zip -rm out sub -x '*.log'"),
            *(
                "gzip a.txt",
                "gzip -9k a.txt",
                "gzip -c a.txt > out",
                "gzip -S .z a.txt",
                "gzip -r other",
                "gzip -f link",
            ),
            *("bzip2 a.txt", "xz a.txt", "zstd -q a.txt", "zstd --rm a.txt -o out"),
        )
    ],
]
BOUNDED = [
    "zip -rm t sub/.",
    *("unzip pack.zip", "yes | unzip pack.zip", "tar xf pack.tgz --transform s/a/b/", "tar xf pack.tgz '*.txt'"),
    *("tar xf pack.tgz --keep-newer-files", "tar x < pack.tgz", "tar xjf pack.tgz", "tar xf pack.tgz --backup"),
    *("unzip -uo pack.zip", "unzip -oL pack.zip", "gunzip -N z.txt.gz", "zip -d pack.zip a.txt", "unzip -o '*.zip'"),
    *(
        "head -c 60 pack.tgz > cut.tgz; tar xf cut.tgz",
        "zip -r t sub -x '*.log'; unzip t -d hollow",
        "zstd --rm a.txt; unzstd a.txt.zst -o out",
    ),
    "echo a.txt | cpio -pd hollow",
    *(
        "ln a.txt again; gzip a.txt",
        "bunzip2 -f a.txt",
        "tar xf pack.tgz -k --overwrite",
        "zip -j t sub/a.txt -x 'deep/*'",
    ),
    *("zip -rm t dlink dangling", "tar c dlink/ | tar x -C hollow"),
]


@pytest.mark.parametrize(("line", "archives"), EXACT)
def test_changes_are_exact(trial, line, archives):
    trial.assert_exact(line, unknown_texts=archives)


@pytest.mark.parametrize("line", BOUNDED)
def test_what_is_not_worked_out_is_still_covered(trial, line):
    trial.assert_sound(line)


@pytest.mark.parametrize("line", ["tar xf links.tar -C hollow", "tar xf links.tar && echo more >> h"])
def test_links_in_an_archive(trial, line):
    trial.assert_exact(line, LINKED)


def test_members_cannot_climb_out(trial):
    trial.assert_exact("tar xf up.tar -C hollow", "cd sub && tar cPf ../up.tar ../b.txt a.txt")


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("tar cf /dev/null --exclude=deep --exclude '.d*' --exclude up -C sub .", {"sub/a.txt", "sub/d.log"}),
        ("tar cf /dev/null link", set()),
        ("zip -r out other 'my dir' -x '*.md'", {"my dir/g.txt"}),
        ("tar tf pack.tgz; zcat z.txt.gz", {"pack.tgz", "z.txt.gz"}),
    ],
)
def test_reads(trial, line, read):
    assert trial.reads(line) == read


def test_an_archive_that_is_not_known_is_bounded_by_its_directory(trial):
    assert trial.unknown_targets("curl -s https://example.com/x.tgz | tar xz -C sub") == {"sub/…"}


def test_a_command_that_tar_is_told_to_run_is_followed(trial):
    assert "delete b.txt" in trial.changes("tar cf /dev/null a.txt --checkpoint=1 --checkpoint-action='exec=rm b.txt'")


def huge_tar():
    member = tarfile.TarInfo("zeros")
    member.size = 4 << 30
    return gzip.compress(member.tobuf()) + gzip.compress(bytes(1 << 20)) * 4096


def huge_zip():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("zeros", b"0")
        archive.getinfo("zeros").file_size = 2 << 30
    return packed.getvalue()


@pytest.mark.parametrize(("line", "make"), [("tar xf big", huge_tar), ("unzip big", huge_zip)])
def test_an_archive_that_unpacks_to_gigabytes_passes_a_limit(tmp_path, line, make):
    (tmp_path / "big").write_bytes(make())
    assert [unknown.kind for unknown in filemod.resolve(commandmod.parse(line), tmp_path).unknowns] == ["limit"]
