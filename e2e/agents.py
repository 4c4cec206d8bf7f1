"""The real agent programs, each in a scratch project with an empty environment and home folder."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from e2e.model import Call, Model
from guardcheck.harnesses.codex import listed_hooks

PACKAGES = Path(__file__).parent.parent / ".scratch/e2e-clis/node_modules"
SCRIPTS = Path(sys.executable).parent
SECONDS = 240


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
        }
        self.execute("git", "init", "--quiet")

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

    def install(self, *options):
        self.execute("guard-check", "install", self.name, *options)

    def execute(self, *command, check=True, **variables):
        done = subprocess.run(
            command,
            cwd=self.project,
            env={**self.environment, **variables},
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
        program = min(PACKAGES.glob("@anthropic-ai/claude-code-linux-*/claude"), key=lambda path: "musl" in str(path))
        tools = "Bash,Write,Edit,NotebookEdit,Read,Grep,Agent"
        return self.connected(
            url, program, "-p", prompt, "--permission-mode", "manual", "--allowedTools", tools, *options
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
    name = "codex"

    def __init__(self, folder):
        super().__init__(folder)
        self.config = self.home / ".codex/config.toml"
        self.config.parent.mkdir()
        self.config.write_text(
            'model_provider = "mock"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n'
            '[model_providers.mock]\nname = "mock"\nenv_key = "MOCK_API_KEY"\nwire_api = "responses"\n'
            f'[projects.{json.dumps(str(self.project))}]\ntrust_level = "trusted"\n'
        )

    def install(self, *options, trust=True):
        super().install(*options)
        if trust:
            self.trust_hooks()

    def trust_hooks(self):
        """Record what Codex records when the user accepts the hooks."""
        with self.config.open("a") as config:
            for hook in listed_hooks(str(self.project), self.environment):
                print(f"[hooks.state.{json.dumps(hook['key'])}]\ntrusted_hash = {hook['currentHash']!r}", file=config)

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

    def __init__(self, folder):
        super().__init__(folder)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False},
        }
        (self.home / ".gemini").mkdir()
        (self.home / ".gemini/settings.json").write_text(json.dumps(settings))
        (self.home / ".gemini/trustedFolders.json").write_text(json.dumps({str(self.project): "TRUST_FOLDER"}))

    def shell(self, line, **more):
        return Call("run_shell_command", {"command": line, **more})

    def create(self, name, text):
        return Call("write_file", {"file_path": name, "content": text})

    def start(self, url, prompt, options):
        return self.execute(
            *("gemini", "--model", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", prompt, *options),
            GEMINI_API_KEY="dummy",
            GOOGLE_GEMINI_BASE_URL=url,
        )
