"""A forecast is `complete` only if it holds all that the line does. No line here is run."""

import pytest

import commandmod
import filemod


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "project"
    (root / "bin").mkdir(parents=True)
    (root / "src").mkdir()
    for name, text in {"a.txt": "alpha\n", "b.json": "{}\n", "src/c.py": "x = 1\n", "ok.sh": "#!/bin/sh\nls\n"}.items():
        (root / name).write_text(text)
    (root / "odd.sh").write_text("#!./bin/sh\nls\n")
    (root / "bin/ls").write_bytes(b"\x7fELF\0")
    for name in ("ok.sh", "odd.sh", "bin/ls"):
        (root / name).chmod(0o755)
    return root


def forecast(line, project, path="/usr/bin:/bin"):
    found = filemod.resolve(commandmod.parse(line), project, root=project, env={"PATH": path, "HOME": "/nowhere"})
    assert not [each.reason for each in found.unknowns if each.kind == "internal"]
    return found


def cases(text):
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]


# Each line stands beside a twin that does no more than we report.
TWINS = r"""
ls --frobnicate                                  ⇔ ls -lah src
cat --frobnicate a.txt                           ⇔ cat -n a.txt
install --strip a.txt x                          ⇔ install -m 644 a.txt x
declare -A m; k='$(x)'; unset "m[$k]"            ⇔ declare -A m; k=x; unset "m[$k]"
echo $((1$RANDOM + X))                           ⇔ echo $((RANDOM % 5 + $RANDOM))
grep "$WORD" a.txt                               ⇔ grep -e "$WORD" a.txt
grep -e $WORD a.txt                              ⇔ grep -- "$WORD" a.txt
grep x$WORD a.txt                                ⇔ grep "x$WORD" a.txt
head -n $N a.txt                                 ⇔ head -n $RANDOM a.txt
timeout "$T" ls                                  ⇔ timeout 5 ls "$DIR"
find . $TESTS                                    ⇔ find . -name '*.py' | xargs wc -l
find . -type f | xargs grep                      ⇔ find src -type f | xargs grep x
for w in a$X; do grep "$w" a.txt; done           ⇔ echo a$X "$(date)"
PATH=.:$PATH ls                                  ⇔ LC_ALL=C TZ=UTC ls
PATH=bin; ls                                     ⇔ DIR=src; ls $DIR
unset PATH; ls                                   ⇔ unset LD_PRELOAD; ls
env LD_PRELOAD=x.so ls                           ⇔ env -u LD_PRELOAD NO_COLOR=1 ls
export LD_AUDIT=x.so                             ⇔ export LANG=C
for PATH in bin; do ls; done                     ⇔ for p in bin; do ls $p; done
RIPGREP_CONFIG_PATH=a.txt rg x                   ⇔ rg x
TAR_OPTIONS=--to-command=sh tar cf x.tar src     ⇔ tar czf x.tgz src
SOME_NEW_SWITCH=1 sort a.txt                     ⇔ name=1 sort a.txt
PAGER=./x less a.txt                             ⇔ PAGER=cat less a.txt
https_proxy=x ls                                 ⇔ CI=1 ls
export "$SETTING"; ls                            ⇔ x="$SETTING"; ls
BASH_CMDS[ls]=bin/x; ls                          ⇔ a[1]=x; ls
hash -p bin/x ls; ls                             ⇔ hash -r; type -a ls
set -x; (PS4='$(x)'; y=1)                        ⇔ set -eux; ls
f() { :; }; export -f f; zgrep x a.txt           ⇔ f() { ls; }; f
ls() { :; }                                      ⇔ (ls() { :; }; ls)
command_not_found_handle() { :; }; tree          ⇔ tree -L 2
bin/ls                                           ⇔ /bin/ls
"$DIR/ls"                                        ⇔ command ls
./odd.sh                                         ⇔ ./ok.sh
bash -lc ls                                      ⇔ bash -c ls
ksh -c ls                                        ⇔ sh -c ls
sudo ls                                          ⇔ nice ls
exec -a rm ls                                    ⇔ exec ls
alias ls=x                                       ⇔ alias
trap ls DEBUG                                    ⇔ trap - INT
echo $((X + 1))                                  ⇔ n=$(ps | wc -l); echo $((n + 1))
[[ $X -gt 1 ]]                                   ⇔ [ "$X" -gt 1 ]
[ $X ]                                           ⇔ [ -n "$X" ]
[ "$X" "$Y" ]                                    ⇔ [ "$X" = "$Y" ]
[[ -v $X ]]                                      ⇔ [[ -v X ]]
echo ${!X}                                       ⇔ echo ${#X}
echo ${a[$X]}                                    ⇔ echo ${a[1]}
echo ${X@P}                                      ⇔ echo ${X@Q}
declare -a a="$X"                                ⇔ declare a="$X"
declare -n r='a[$(x)]'; echo $r                  ⇔ declare -n r=a; echo $r
OPTIND=$X                                        ⇔ OPTIND=1
printf "$X"                                      ⇔ printf '%s\n' "$X"
cat "$FILE"                                      ⇔ cat a.txt
env                                              ⇔ printenv PATH
export -p                                        ⇔ export n=1
echo x > /dev/pts/3                              ⇔ echo x > /dev/stderr
date -s tomorrow                                 ⇔ date -d tomorrow +%F
date 01011200                                    ⇔ date -u
hostname other                                   ⇔ hostname -s
ss -K                                            ⇔ ss -tlnp
ps axe                                           ⇔ ps -eo pid,etime
du --files0-from=a.txt                           ⇔ du -sh src
md5sum -c a.txt                                  ⇔ md5sum a.txt
strings @a.txt                                   ⇔ strings a.txt
less '+!x' a.txt                                 ⇔ less a.txt
sort -R --random-source=b.json a.txt             ⇔ sort -R a.txt
rg -z x                                          ⇔ rg -n x src
jq -n env                                        ⇔ jq .env b.json
jq -n '"\($ENV.X)"'                              ⇔ jq -r '.a.environment' b.json
jq 'import "b" as $b; .' b.json                  ⇔ jq '.imports' b.json
jq ".$KEY" b.json                                ⇔ jq --arg k "$KEY" '.[$k]' b.json
yq 'load_str("a.txt")' b.json                    ⇔ yq '.payload' b.json
sed -n "${X}p" a.txt                             ⇔ sed -n "$(ps | wc -l)p" a.txt
sed "s/a/$X/" a.txt                              ⇔ sed -i s/a/b/ a.txt
awk "{ print $X }" a.txt                         ⇔ awk -v x="$X" '{ print x }' a.txt
awk 'BEGIN { print ENVIRON["X"] }'               ⇔ awk '/a|b/ { n++ } END { print n / 2 }' a.txt
awk '{ getline x < "a.txt" "b" }' b.json         ⇔ awk '$1 > 2' a.txt
perl -ne print 'x|'                              ⇔ perl -ne print a.txt
perl -pe "s/a/$X/" a.txt                         ⇔ perl -pi -e s/a/b/ a.txt
tar cf x.tar -I 'gzip -c; x' src                 ⇔ tar cf x.tar src
tar cf host:x.tar src                            ⇔ tar cf ./x.tar src
zip -T -TT x a.zip a.txt                         ⇔ zip a.zip a.txt
gofmt -w src --help                              ⇔ gofmt --help
uniq a.txt x -f                                  ⇔ uniq a.txt x -f 1
rg --files --hostname-bin=bin/ls                 ⇔ rg --files
sort -c --compress-program=bin/ls a.txt          ⇔ sort -c a.txt
env -C / -S 'cat a.txt'                          ⇔ env -S 'cat a.txt'
umask 0                                          ⇔ umask -S
curl -w '%output{x}' localhost                   ⇔ curl -w '%{http_code}' localhost
curl --etag-compare a.txt localhost              ⇔ curl -u a:b localhost
curl -H "$X" localhost                           ⇔ curl -H "Accept: $X" localhost
curl -F 'a=b;headers=@a.txt' localhost           ⇔ curl -F a=@a.txt localhost
curl "localhost:$PORT"                           ⇔ curl "localhost:$RANDOM/$X"
wget -qO- -r localhost                           ⇔ wget -qO- localhost
ssh-keyscan example.com                          ⇔ nc -z localhost 80
gh pr merge 1 --new-option --help                ⇔ gh pr merge --help
gh api "$X"                                      ⇔ gh api "repos/$X"
kubectl get pods -o go-template-file=a.txt       ⇔ kubectl get pods -o yaml
kubectl get -f https://example.com/x             ⇔ kubectl get -f a.txt
docker compose -f oci://example.com/x ps         ⇔ docker compose -f a.txt ps
go list -m example.com/x@latest                  ⇔ go list -m all
npx -p other -c ls                               ⇔ npm ls
curl 'file:///etc/pass[w-w]d'                    ⇔ curl file:///etc/passwd
curl '{file:///etc/passwd,localhost}'            ⇔ curl '{localhost,127.0.0.1}'
curl localhost/graphql -d '{"query":"{a}"}' -d x ⇔ curl localhost/graphql -d '{"query":"{a}"}'
gh pr list -R git@example.com:a/b                ⇔ gh pr list -R github.com/a/b
gh auth status -h example.com                    ⇔ gh repo view a/b.js
echo x 3</dev/tcp/localhost/80 >&3               ⇔ echo x > /dev/tcp/localhost/80
tar tf x.tar -T a.txt                            ⇔ tar tf x.tar
fd --ignore-file a.txt                           ⇔ fd -e py
clang-format @a.txt                              ⇔ clang-format a.txt
tmux ls -F '#(bin/ls)'                           ⇔ tmux ls -F '#{session_name}'
tmux ls ';' kill-server                          ⇔ tmux display -pt a:0 '#{pane_current_path}'
GOCACHE=x go list                                ⇔ GOCACHE=x go version
mise exec npm:other -c ls                        ⇔ just --list
"""


@pytest.mark.parametrize("pair", cases(TWINS))
def test_what_may_do_more_is_not_complete(pair, project):
    bold, harmless = (each.strip() for each in pair.split("⇔"))
    assert not forecast(bold, project).complete
    found = forecast(harmless, project)
    assert found.complete, (found.unknowns, found.omissions)


@pytest.mark.parametrize("path", ["{}/bin:/usr/bin:/bin", "bin:/usr/bin:/bin"])
def test_a_program_that_the_path_finds_in_the_project_is_not_the_one_we_know(path, project):
    path = path.format(project)
    assert [each.reason for each in forecast("ls", project, path).omissions] == ["PATH leads to bin/ls"]
    assert forecast("cat a.txt", project, path).complete
    assert not forecast("echo x > bin/cat; cat a.txt", project, path).complete
    assert forecast("ls", project, f"/usr/bin:/bin:{path}").complete


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("curl file:$PWD/a.txt", "a.txt"),
        ("gofmt -d src", "src"),
        ("rtk grep -E x src", "src"),
        ("git diff --stat -U1 /dev/null a.txt", "a.txt"),
        ("grep -d rec x src", "src"),
        ("echo inputs > f; jq -n -f f b.json", "b.json"),
    ],
)
def test_a_file_that_is_shown_is_a_read(line, read, project):
    [found] = [each for each in forecast(line, project).reads if each.path == read]
    assert found.recursive == (read == "src")
