"""Writes the plugin and the Gemini extension in plugins/, from the entries that `install --shared` would write."""

import json
from pathlib import Path

from guardcheck import __version__
from guardcheck.cli.entries import Entry
from guardcheck.harnesses.base import PLUGIN as NAME
from guardcheck.harnesses.claude import Claude
from guardcheck.harnesses.gemini import Gemini
from guardcheck.hooks.options import PLUGIN, Options

ROOT = Path(__file__).parent.parent
ABOUT = {"name": NAME, "description": "Checks what each command and edit will do, before it runs."}


class AnyOfThree(Claude):
    """Claude Code, Codex and Copilot CLI read one plugin, and each has other names for its tools."""

    matchers = dict.fromkeys(Claude.matchers, "")


def files():
    def hooks(harness):
        entries = Entry(Options(harness.name, scope=PLUGIN)).for_events(harness)
        return {"hooks": {event: [entry] for event, entry in entries.items()}}

    market = {"name": NAME, "owner": {"name": NAME}, "plugins": [{**ABOUT, "source": "./plugins/claude"}]}
    contents = {
        ".claude-plugin/marketplace.json": market,
        "plugins/claude/.claude-plugin/plugin.json": {**ABOUT, "version": __version__},
        "plugins/claude/hooks/hooks.json": hooks(AnyOfThree),
        "plugins/gemini/gemini-extension.json": {**ABOUT, "version": __version__},
        "plugins/gemini/hooks/hooks.json": hooks(Gemini),
    }
    return {ROOT / name: json.dumps(content, indent=2) + "\n" for name, content in contents.items()}


if __name__ == "__main__":
    for path, text in files().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
