"""The real agent programs, each in a scratch project with an empty environment and home folder."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from e2e.model import Call, Model
from guardcheck.harnesses.codex import listed_hooks
from tests.support.environment import RUNTIME

PACKAGES = Path(__file__).parent.parent / ".scratch/e2e-clis/node_modules"
CACHE = PACKAGES.parent / "cache"  # Copilot CLI unpacks itself there
SCRIPTS = Path(sys.executable).parent
SECONDS = 240


def _update(path, change):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(change(json.loads(path.read_text()) if path.exists() else {})))


def _program(pattern):
    """Of the builds that npm fetches, the plain one."""
    return min(PACKAGES.glob(pattern), key=lambda path: len(str(path)))


class Agent:
    name: str

    def __init__(self, folder):
        # The space and the `$` try the quoting of what `install` writes.
        self.project, self.home, self.temporary = folder / "my $HOME project", folder / "home", folder / "tmp"
        for each in (self.project, self.home, self.temporary):
            each.mkdir()
        path = [SCRIPTS, PACKAGES / ".bin", Path(shutil.which("node")).parent, "/usr/bin", "/bin"]
        self.environment = {
            "PATH": os.pathsep.join(map(str, path)),
            "SHELL": "/bin/bash",
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "XDG_RUNTIME_DIR": RUNTIME.name,
        }
        self.folder = self.project  # where it is started
        self.execute("git", "init", "--quiet")
        self.configure()
        self.trust(self.project)

    def configure(self):
        """Settings of the user's own, which point it at the mock."""

    def trust(self, folder):
        """Record what it records when the user accepts a folder."""

    def write(self, files):
        for name, text in files.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_text(text)

    def read(self, name):
        """None if there is no such file."""
        return (self.project / name).read_bytes().decode() if (self.project / name).exists() else None

    def commit(self):
        self.execute("git", "add", "--all")
        self.execute("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Save")

    def cloned(self):
        clone = self.project.parent / "clone"
        self.execute("git", "clone", "--quiet", self.project, clone)
        self.trust(clone)
        return clone

    def install(self, *options, trust=True):
        self.execute("guard-check", "install", self.name, *options)
        if trust:
            self.trust_hooks()

    def trust_hooks(self):
        """Record what it records when the user accepts the hooks."""

    def add_plugin(self, repository):
        self.execute(self.program, "plugin", "marketplace", "add", repository)
        self.execute(self.program, "plugin", "add" if self.name == "codex" else "install", "guard-check@guard-check")
        self.trust_hooks()

    def execute(self, *command, check=True, **variables):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={**self.environment, "PWD": str(self.folder), **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=SECONDS,
        )
        assert not (check and done.returncode), f"{command} exits {done.returncode}:\n{done.stdout}{done.stderr}"
        return done

    def run(self, *steps, prompt="go", subagents=None, options=()):
        """One headless session, in which the model takes these steps. Returns the model, with all that it heard."""
        model = Model(steps, subagents)
        with model.serving() as url:
            done = self.start(url, prompt, options)
        assert not model.steps, f"the session ended early:\n{done.stdout}{done.stderr}"
        return model


class Claude(Agent):
    name = "claude"
    program = _program("@anthropic-ai/claude-code-linux-*/claude")
    allowed_tools = "Bash,Write,Edit,NotebookEdit,Read,Grep,Agent,EnterWorktree,ExitWorktree,mcp__my-fs"

    def add_server(self, name, command):
        """Returns how the names of its tools start."""
        self.execute(self.program, "mcp", "add", name, "--", *command)
        return f"mcp__{name}__"

    def shell(self, line):
        return Call("Bash", {"command": line})

    def create(self, name, text):
        return Call("Write", {"file_path": str(self.project / name), "content": text})

    def view(self, name):
        """Claude Code edits only a file that it has read."""
        return Call("Read", {"file_path": str(self.project / name)})

    def edit(self, name, old, new):
        return Call("Edit", {"file_path": str(self.project / name), "old_string": old, "new_string": new})

    def delegate(self, task):
        arguments = {"description": "Help", "prompt": task, "subagent_type": "general-purpose"}
        return Call("Agent", {**arguments, "run_in_background": False})

    def start(self, url, prompt, options):
        tools = self.allowed_tools
        return self.connected(
            url, self.program, "-p", prompt, "--permission-mode", "manual", "--allowedTools", tools, *options
        )

    def connected(self, url, *command):
        return self.execute(
            *command,
            ANTHROPIC_BASE_URL=url,
            ANTHROPIC_API_KEY="dummy",
            CLAUDE_CODE_TMPDIR=str(self.temporary),
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            DISABLE_AUTOUPDATER="1",
            DISABLE_TELEMETRY="1",
        )


class Codex(Agent):
    name = program = "codex"

    def configure(self):
        self.config = self.home / ".codex/config.toml"
        self.config.parent.mkdir()
        self.config.write_text(
            'model_provider = "mock"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n'
            '[model_providers.mock]\nname = "mock"\nenv_key = "MOCK_API_KEY"\nwire_api = "responses"\n'
        )

    def trust(self, folder):
        with self.config.open("a") as config:
            print(f'[projects.{json.dumps(str(folder))}]\ntrust_level = "trusted"', file=config)

    def trust_hooks(self):
        with self.config.open("a") as config:
            for hook in listed_hooks(str(self.folder), self.environment):
                if hook["trustStatus"] == "untrusted":
                    entry, _, plugin = hook["currentHash"].partition("/")
                    print(f"[hooks.state.{json.dumps(hook['key'])}]\ntrusted_hash = {entry!r}", file=config)
                    print(f"trusted_content_hash = {plugin!r}" if plugin else "", file=config)

    def add_server(self, name, command):
        server = f"command = {json.dumps(command[0])}\nargs = {json.dumps(command[1:])}\nrequired = true"
        with self.config.open("a") as config:
            print(f'[mcp_servers.{name}]\n{server}\ndefault_tools_approval_mode = "approve"', file=config)
        return f"mcp__{name.replace('-', '_')}/"

    def shell(self, line, **more):
        return Call("exec_command", {"cmd": line, "yield_time_ms": 30_000, **more})

    def create(self, name, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {name}\n{lines}*** End Patch\n")

    def start(self, url, prompt, options):
        # Codex's own sandbox is off, so that only the hook can be what stops a command.
        settings = ("--sandbox", "danger-full-access", "-c", f'model_providers.mock.base_url="{url}/v1"')
        return self.execute("codex", "exec", *settings, *options, prompt, MOCK_API_KEY="dummy")


class Gemini(Agent):
    name = "gemini"

    def configure(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False},
        }
        (self.home / ".gemini").mkdir()
        (self.home / ".gemini/settings.json").write_text(json.dumps(settings))

    def trust(self, folder):
        _update(self.home / ".gemini/trustedFolders.json", lambda old: {**old, str(folder): "TRUST_FOLDER"})

    def add_plugin(self, repository):
        self.trust(repository)
        self.execute("gemini", "extensions", "install", repository / "plugins/gemini", "--consent")

    def add_server(self, name, command):
        servers = {name: {"command": command[0], "args": command[1:]}}
        _update(self.home / ".gemini/settings.json", lambda old: {**old, "mcpServers": servers})
        return f"mcp_{name}_"

    def shell(self, line, **more):
        return Call("run_shell_command", {"command": line, **more})

    def create(self, name, text):
        return Call("write_file", {"file_path": name, "content": text})

    def delegate(self, task):
        return Call("invoke_agent", {"agent_name": "generalist", "prompt": task})

    def start(self, url, prompt, options):
        return self.execute(
            *("gemini", "--model", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", prompt, *options),
            GEMINI_API_KEY="dummy",
            GOOGLE_GEMINI_BASE_URL=url,
        )


class Copilot(Agent):
    name = "copilot"
    program = _program("@github/copilot-linux-*/copilot")
    provider = ("anthropic", "claude-sonnet-4.5")

    def configure(self):
        self.environment |= {"XDG_CACHE_HOME": str(CACHE), "COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}

    def trust(self, folder):
        path = self.home / ".copilot/config.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"trustedFolders": [str(self.project), str(folder)]}))

    def add_server(self, name, command):
        servers = {name: {"type": "local", "command": command[0], "args": command[1:], "tools": ["*"]}}
        _update(self.home / ".copilot/mcp-config.json", lambda _: {"mcpServers": servers})
        return f"{name}-"

    def shell(self, line):
        return Call("bash", {"command": line, "description": "A step"})

    def create(self, name, text):
        return Call("create", {"path": str(self.project / name), "file_text": text})

    def delegate(self, task):
        return Call("task", {"name": "help", "description": "Help", "prompt": task, "agent_type": "general-purpose"})

    def start(self, url, prompt, options):
        kind, model = self.provider
        return self.execute(
            *(self.program, "-p", prompt, "--allow-all-tools", "--allow-all-paths", *options),
            COPILOT_PROVIDER_BASE_URL=url,
            COPILOT_PROVIDER_TYPE=kind,
            COPILOT_PROVIDER_API_KEY="dummy",
            COPILOT_MODEL=model,
            **({"COPILOT_PROVIDER_WIRE_API": "responses"} if kind == "openai" else {}),
        )


class OpenCode(Agent):
    name = "opencode"
    program = _program("opencode-linux-*/bin/opencode")

    def add_server(self, name, command):
        servers = {name: {"type": "local", "command": command}}
        _update(self.home / ".config/opencode/opencode.json", lambda old: {**old, "mcp": servers})
        return f"{name}_"

    def shell(self, line, **more):
        return Call("bash", {"command": line, "description": "A step", **more})

    def create(self, name, text):
        return Call("write", {"filePath": name, "content": text})

    def delegate(self, task):
        return Call("task", {"description": "Help", "prompt": task, "subagent_type": "general"})

    def start(self, url, prompt, options):
        settings = {
            "provider": {"anthropic": {"options": {"baseURL": f"{url}/v1", "apiKey": "dummy"}}},
            "model": "anthropic/claude-sonnet-4-5",
            "permission": "allow",
        }
        _update(self.home / ".config/opencode/opencode.json", lambda old: {**old, **settings})
        return self.execute(
            *(self.program, "run", prompt, *options),
            OPENCODE_DISABLE_MODELS_FETCH="1",
            OPENCODE_DISABLE_DEFAULT_PLUGINS="1",
            OPENCODE_DISABLE_AUTOUPDATE="1",
            npm_config_offline="true",
        )


class Pi(Agent):
    name = "pi"
    answers = None  # what the user says to each question; with None there is no user

    def trust(self, folder):
        _update(self.home / ".pi/agent/trust.json", lambda old: {**old, str(folder): True})

    def add_server(self, name, command):
        servers = {name: {"command": command[0], "args": command[1:], "exposure": "direct"}}
        _update(self.home / ".pi/agent/mcp.json", lambda _: {"mcpServers": servers})
        return f"mcp__{name.replace('-', '_')}__"

    def shell(self, line):
        return Call("bash", {"command": line})

    def create(self, name, text):
        return Call("write", {"path": name, "content": text})

    def start(self, url, prompt, options):
        provider = {"baseUrl": url, "api": "anthropic-messages", "apiKey": "dummy", "models": [{"id": "m"}]}
        _update(self.home / ".pi/agent/models.json", lambda _: {"providers": {"mock": provider}})
        self.environment["PI_OFFLINE"] = "1"
        command = ("pi", "--provider", "mock", "--model", "m", *options)
        return self.execute(*command, "-p", prompt) if self.answers is None else self._attended(command, prompt)

    def _attended(self, command, prompt):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        command = ("timeout", str(SECONDS), *command, "--mode", "rpc")
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes) as program:
            print(json.dumps({"type": "prompt", "message": prompt}), file=program.stdin)
            for event in map(json.loads, program.stdout):
                if event.get("method") == "confirm":
                    answer = {"type": "extension_ui_response", "id": event["id"], "confirmed": self.answers.pop(0)}
                    print(json.dumps(answer), file=program.stdin)
                elif event["type"] == "agent_settled":
                    program.stdin.close()
        return subprocess.CompletedProcess(command, program.returncode, "", "")


AGENTS = (Claude, Codex, Gemini, Copilot, OpenCode, Pi)
