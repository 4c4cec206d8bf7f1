"""curl and wget against a server of the test's own, and ssh by its forecast alone."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if "missing" in self.path else 200)
        self.send_header("Content-Length", "7")
        self.end_headers()
        self.wfile.write(b"served\n")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("curl -s URL/x", set()),
        ("curl -so /dev/null -w '%{http_code}' URL/x", set()),
        ("curl -fsSLo a.txt URL/x", {"modify a.txt"}),
        ("curl -f -o a.txt URL/missing", {"modify a.txt"}),
        ("curl -O 'URL/d/b.txt?v=1'", {"modify b.txt"}),
        ("curl -O URL/one -o two URL/x URL/three", {"create one", "create two"}),
        ("curl --output-dir sub -O 'URL/{a.txt,n}'", {"modify sub/a.txt", "create sub/n"}),
        ("curl --create-dirs -o new/x URL/x", {"create new", "create new/x"}),
        ("curl -D head -c jar URL/x", {"create head", "create jar"}),
        ("wget --no-hsts -q URL/d/new.bin", {"create new.bin"}),
        ("wget --no-hsts URL/a.txt", {"create a.txt.1"}),
        ("wget --no-hsts -nc URL/a.txt", set()),
        ("wget --no-hsts -P new 'URL/my%20x?v=1' URL/", {"create new", "create new/my x?v=1", "create new/index.html"}),
        ("wget --no-hsts -O a.txt URL/missing", {"modify a.txt"}),
        ("wget --no-hsts -qO- URL/x", set()),
        ("wget --no-hsts -o log --spider URL/x", {"create log"}),
    ],
)
def test_downloads(trial, site, line, changes):
    line = line.replace("URL", site)
    assert trial.changes(line) == changes
    assert trial.unknown_targets(line) == set()
    trial.assert_sound(line)


@pytest.mark.parametrize(
    "line", ["curl -o 'sub/#1.x' 'URL/[1-2]'", "curl --no-clobber -o a.txt URL/x", "wget --no-hsts -r URL/x"]
)
def test_names_that_are_not_worked_out_are_still_covered(trial, site, line):
    assert trial.assert_sound(line.replace("URL", site)).grade == "hedged"


def test_a_file_url_is_a_copy(trial):
    trial.assert_exact('curl -s -o out "file://$PWD/a.txt"')


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("curl -d @a.txt --data-binary @b.txt -d c.md URL", {"a.txt", "b.txt"}),
        ("curl -sd@a.txt --data-raw @b.txt URL", {"a.txt"}),
        ("curl -F 'f=@a.txt;type=text/plain' -F 'g=<b.txt' -F h=c.md URL", {"a.txt", "b.txt"}),
        ("curl --data-urlencode n@a.txt --data-urlencode n=x@b.txt URL", {"a.txt"}),
        ("curl -T '{a,b}.txt' -H @c.md URL", {"a.txt", "b.txt", "c.md"}),
        ("wget -O- --post-file=a.txt URL", {"a.txt"}),
        ("scp -i c.md -P 2 a.txt b.txt example.com:", {"a.txt", "b.txt"}),
        ("scp -r other me@example.com:/srv", {"other/f.md"}),
        ("ssh -i c.md example.com rm a.txt", set()),
    ],
)
def test_uploads_are_reads(trial, line, read):
    line = line.replace("URL", "https://example.com")
    assert trial.reads(line) == read
    assert trial.changes(line) == set()


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("scp example.com:/srv/a.txt sub", {"modify sub/a.txt"}),
        ("scp example.com:x b.txt", {"modify b.txt"}),
        ("scp a.txt b.txt", {"modify b.txt"}),
        ("ssh -o 'ProxyCommand=rm a.txt' example.com", {"delete a.txt"}),
        ("ssh-keygen -t ed25519 -N '' -f key", {"create key", "create key.pub"}),
        ("ssh-keygen -lf a.txt", set()),
    ],
)
def test_ssh_and_local_files(trial, line, changes):
    assert trial.changes(line) == changes
