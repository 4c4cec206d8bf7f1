"""A small repository, and random uncommitted work and git lines for it. All stay inside the repository."""

HISTORY = """
git config user.email sam@example.com; mkdir -p lib/deep notes
printf '*.tmp\\ncache/\\n!keep.tmp\\n' > .gitignore; echo '/local*' > lib/.gitignore
for f in one.txt two.txt gone.txt 'sp ace.txt' naïve.txt lib/a.py lib/b.py lib/deep/c.py notes/n.txt; do
  echo "$f 1" > "$f"
done
ln -s one.txt link; echo 'true' > run.sh; chmod +x run.sh
git add -A; git commit -qm first; git branch old
git rm -q gone.txt; echo 'one 2' > one.txt; echo 'd 2' > lib/d.py; git add -A; git commit -qm second
"""

_WORK = (
    "echo edit >> one.txt",
    "echo edit > lib/a.py",
    "echo edit >> lib/deep/c.py",
    "echo edit >> naïve.txt",
    "echo staged > two.txt; git add two.txt",
    "echo staged > lib/b.py; git add lib/b.py; echo more >> lib/b.py",
    "echo added > lib/new.py; git add lib/new.py",
    "rm lib/d.py",
    "rm -r notes",
    "git rm -q --cached two.txt",
    "git rm -q 'sp ace.txt'",
    "git mv lib/a.py lib/z.py",
    "rm link; echo file > link",
    "ln -sf two.txt link",
    "chmod -x run.sh",
    "echo loose > loose.txt",
    "echo loose > gone.txt",
    "echo loose > lib/loose.py",
    "echo x > x.tmp; echo k > keep.tmp",
    "echo x > lib/local.py",
    "mkdir -p cache/sub; echo x > cache/sub/x; echo y > cache/y.txt",
    "mkdir -p extra/sub; echo e > extra/e.txt; echo f > extra/sub/f.py",
    "mkdir -p extra/sub; echo x > extra/sub/x.tmp",
    "mkdir -p extra/cache; echo x > extra/cache/x",
    "mkdir -p junk; echo x > junk/x.tmp",
    "mkdir -p void/void",
    "mkdir -p lib/extra; echo e > lib/extra/e.py",
    "git init -q --template= extra/inner; echo i > extra/inner/i.txt",
    "echo earlier > notes/n.txt; git stash -q",
)
_RARE_WORK = (
    "rm -f two.txt; mkdir two.txt; echo in > two.txt/in",
    "rm -r notes; echo file > notes",
    "rm -r notes; ln -s lib notes",
    "echo soon > soon.txt; git add -N soon.txt",
    "git update-index --assume-unchanged lib/d.py; echo hidden > lib/d.py",
    "git update-index --skip-worktree lib/d.py; echo hidden > lib/d.py",
    "git checkout -qb clash old; echo clash > one.txt; git commit -qam clash; git merge -q main",
)
_PATHS = (
    *(".", ".", "lib", "lib/", "lib/deep", "notes", "extra", "extra/sub", "cache", "junk/", "one.txt", "two.txt"),
    *("gone.txt", "lib/a.py", "lib/b.py", "lib/new.py", "loose.txt", "link", "x.tmp", "nothing", "'*.py'", "'*.txt'"),
    *("'lib/*'", "'e*'", "':!lib'", "':!*.txt'", ":/", "':(glob)*.txt'", "':(icase)LIB'", "./lib/../two.txt"),
    *('"$PWD/lib"', "*.txt"),
)
_PATHS_IN_LIB = (".", "..", "a.py", "deep", "extra", "../one.txt", ":/", "':!deep'", "'*.py'", "b.py")
_COMMANDS = (
    "checkout -- PATH",
    "checkout PATH",
    "checkout REV [--] PATH",
    "checkout [--no-overlay] REV -- PATH",
    "checkout -f [REV]",
    "checkout [-f] -b topic",
    "checkout --theirs|--ours|-f -- PATH",
    "switch --discard-changes old|main",
    "restore [--staged] [--worktree] [--source=REV] PATH",
    "restore PATH",
    "reset --hard [REV]",
    "reset [--soft|--merge|--keep] [REV]",
    "reset [REV] -- PATH",
    "clean -f|-f|-ff [-d] [-x|-X] [PATH]",
    "clean -fd [-x|-X]",
    "clean -f [-d] [-x|-X] -e '*.py'|extra|'!x.tmp'",
    "rm [-r] [-f] [--cached] [--ignore-unmatch] PATH",
    "rm -rf PATH",
    "mv [-f] [-k] one.txt|lib|lib/a.py|notes|loose.txt|link|deep|a.py moved|two.txt|lib|notes/|extra|no/where|moved/",
    "stash [-u|-a] [-k]",
    "stash push [-u|-a] [-k] -- PATH",
    "stash --staged",
    "stash pop|apply|drop [--index]",
    "add -A|-u|PATH",
    "add [-f] PATH",
    "commit -m x [-a|--amend|PATH]",
    "ls-files [-m|-d|-o] [--exclude-standard] [PATH] > ../home/listed",
    "ls-files -oi --exclude-standard [PATH] > ../home/listed",
    "diff --name-only [--cached] [REV] -- [PATH] > ../home/names",
    "grep -l [-i] edit|LOOSE|'[12]$' -- [PATH] > ../home/found",
    "show HEAD:one.txt|old:gone.txt|:two.txt|HEAD~1:./a.py > ../home/shown",
)
_SHELL = ("echo line >> two.txt", "echo line > fresh.txt", "rm -f one.txt", "mv lib/deep deep", "cp -r lib lib2")
_REVISIONS = ("HEAD", "HEAD", "HEAD~1", "old", "main", "@^", "nowhere")


def random_work(chance):
    steps = chance.sample(_WORK, chance.randint(2, 8))
    if chance.random() < 0.2:
        steps.insert(0, chance.choice(_RARE_WORK))
    return "; ".join(steps)


def random_line(chance):
    steps = [chance.choice(_SHELL) if chance.random() < 0.15 else _command(chance) for _ in range(chance.randint(1, 3))]
    return chance.choice(["; ", "; ", " && "]).join(steps)


def _command(chance):
    in_lib = chance.random() < 0.15
    words = ["git -C lib" if in_lib else "git"]
    for word in chance.choice(_COMMANDS).split():
        if word.startswith("[") and chance.random() < 0.5:
            continue
        word = chance.choice((word[1:-1] if word.startswith("[") else word).split("|"))
        paths = chance.sample(_PATHS_IN_LIB if in_lib else _PATHS, chance.choice([1, 1, 2]))
        words.append(word.replace("PATH", " ".join(paths)).replace("REV", chance.choice(_REVISIONS)))
    return " ".join(words)
