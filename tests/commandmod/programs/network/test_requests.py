"""The real clients ask a server on loopback, and the forecast must agree with what arrives there."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import commandmod
import filemod
from tests.support.projects import Project

LINES = """
curl -s URL
curl -sI URL
curl -s -G -d a=1 URL
curl -s -G --data-urlencode a@note.txt URL
curl -s -d a=1 URL
curl -s --json {} URL
curl -s -F file=@note.txt URL
curl -s -F 'text=<note.txt' URL
curl -s --form-string a=@note.txt URL
curl -s --data-raw @note.txt URL
curl -s -T note.txt URL
curl -s -H @header.txt URL
curl -s -X GET -d a=1 URL
curl -s -X PUT URL
curl -sXDELETE URL
curl -s URL --request DELETE
curl -s -X DELETE -X GET URL
curl -s URL --next -X DELETE URL
curl -s -X DELETE URL --help
cat note.txt | curl -s --data-binary @- URL
cat note.txt | curl -s URL
wget -qO- URL
wget -q --spider URL
wget -qO- --post-data a=1 URL
wget -qO- --post-file=note.txt URL
wget -qO- --method=PUT --body-file note.txt URL
wget -qO- --method delete URL
wget -qO- --meth=DELETE URL
http -I URL
http -I URL a==1 Accept:text/plain
http -I URL a=1
http -I URL a=@note.txt
http -I -f URL file@note.txt
http -I URL a==@note.txt
http -I URL Note:@note.txt
http -I --raw a URL
http -I delete URL
http -I --offline DELETE URL
http URL < note.txt
""".strip().splitlines()


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        uploaded = "cargo" in f"{self.path}{self.headers}{body}"
        asks = self.command in ("GET", "HEAD") and not body and not uploaded
        self.server.arrived.append(("delete" if self.command == "DELETE" else "read" if asks else "modify", uploaded))
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("line", LINES)
def test_the_actions_are_the_requests_that_arrive(server, tmp_path, line):
    client = line.rpartition("| ")[2].split()[0]
    if not shutil.which(client):
        pytest.skip(f"{client} is not installed")
    project = Project(tmp_path).write({"note.txt": "cargo", "header.txt": "Note: cargo\n"})
    project.write({"../home/httpie/config.json": '{"disable_update_warnings": true}'})  # or it would look for a release
    line, server.arrived = line.replace("URL", f"http://127.0.0.1:{server.server_port}/items/1"), []
    found = filemod.resolve(commandmod.parse(line), project.root, root=project.root, env=project.env)

    done = project.run("bash", "-c", line, HTTPIE_CONFIG_DIR=str(project.home / "httpie"))

    assert done.returncode == 0, done.stderr
    assert {(each.kind, each.does, each.target) for each in found.actions} == {
        ("network", does, "127.0.0.1") for does, _ in server.arrived
    }
    assert found.reads or not any(uploaded for _, uploaded in server.arrived)
