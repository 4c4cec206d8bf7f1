"""The middleware beside tools with virtual roots, on the real deepagents and langchain-anthropic."""

import pytest

pytest.importorskip("deepagents")

from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, LocalShellBackend, StateBackend
from deepagents.backends.sandbox import BaseSandbox
from langchain.agents import create_agent
from langchain.agents.middleware import FilesystemFileSearchMiddleware
from langchain_anthropic.middleware import FilesystemClaudeTextEditorMiddleware

from guardcheck.frameworks.langchain import GuardMiddleware
from tests.support.hooks import FORBIDDEN, HARMLESS
from tests.support.langchain import heard, model_calling

FROZEN = "/migrations/001.sql"


def outcomes(agent):
    """For each call, the rule that refused it."""
    return [text.partition("]")[0].split()[-1] if text.startswith("[guard") else None for text in heard(agent)]


def deep_agent(backend, *calls, guard=None):
    return create_deep_agent(model_calling(*calls), backend=backend, middleware=[guard or GuardMiddleware()])


def test_a_path_starts_at_the_backend_s_root(project):
    (project.root / "link").symlink_to("migrations")
    agent = deep_agent(
        LocalShellBackend(project.root),
        ("write_file", {"file_path": FROZEN, "content": ""}),
        ("edit_file", {"file_path": "migrations\\001.sql", "old_string": "a;", "new_string": "b;"}),
        ("delete", {"file_path": "/link"}),
        ("read_file", {"file_path": "/private/key.txt"}),
        ("grep", {"pattern": "hidden", "path": "/private"}),
        ("execute", {"command": FORBIDDEN}),
        ("write_file", {"file_path": "/etc/notes.txt", "content": "mine"}),
        ("execute", {"command": HARMLESS}),
    )
    assert outcomes(agent) == ["frozen", "frozen", "frozen", "private", "private", "frozen", None, None]
    assert (project.root / "migrations/001.sql").read_text() == "create table a;\n"
    assert ((project.root / "etc/notes.txt").read_text(), (project.root / "made.txt").exists()) == ("mine", True)


def test_routes_are_followed_and_files_in_memory_are_not_judged(project):
    routes = {
        "/db/": FilesystemBackend(project.root / "migrations"),
        "/real/": FilesystemBackend(project.root, virtual_mode=False),
    }
    paths = ("/db/001.sql", f"/real{project.root}{FROZEN}", FROZEN, f"{project.root}{FROZEN}")
    calls = (("write_file", {"file_path": path, "content": ""}) for path in paths)
    assert outcomes(deep_agent(CompositeBackend(StateBackend(), routes), *calls)) == ["frozen", "frozen", None, None]


def test_a_sub_agent_is_guarded_or_not_started(project):
    task = ("task", {"description": "tidy", "subagent_type": "general-purpose"})
    [refusal] = heard(deep_agent(LocalShellBackend(project.root), task))
    assert "middleware.subagents()" in refusal
    guard = GuardMiddleware()
    model = model_calling(task, ("execute", {"command": FORBIDDEN}), ("execute", {"command": HARMLESS}))
    backend = LocalShellBackend(project.root)
    heard(create_deep_agent(model, backend=backend, middleware=[guard], subagents=guard.subagents()))
    assert ((project.root / "migrations/001.sql").exists(), (project.root / "made.txt").exists()) == (True, True)


def test_a_sandbox_needs_a_remote_guard(project):
    class Sandbox(BaseSandbox):
        id, upload_files, download_files = "box", None, None
        execute = staticmethod(LocalShellBackend(project.root, inherit_env=True).execute)

    calls = [("execute", {"command": line}) for line in (FORBIDDEN, HARMLESS)]
    assert outcomes(deep_agent(Sandbox(), *calls)) == ["error", "error"]
    with project.remote() as remote:
        assert outcomes(deep_agent(Sandbox(), *calls, guard=GuardMiddleware(remote))) == ["frozen", None]
    assert "frozen" in project.cli("log").stdout


def test_the_text_editor_and_the_search_have_roots_too(project):
    calls = [
        {"command": "create", "path": FROZEN, "file_text": ""},
        {"command": "delete", "path": "/migrations"},
        {"command": "rename", "path": FROZEN, "new_path": "/old.sql"},
        {"command": "insert", "path": "/CHANGES.md", "insert_line": 0, "new_str": "zero"},
        {"command": "insert", "path": "/CHANGES.md", "insert_line": 1, "new_str": "two"},
    ]
    search = ("grep_search", {"pattern": "hidden", "path": "/private"})
    model = model_calling(*(("str_replace_based_edit_tool", each) for each in calls), search)
    tools = (
        each(root_path=str(project.root))
        for each in (FilesystemClaudeTextEditorMiddleware, FilesystemFileSearchMiddleware)
    )
    agent = create_agent(model, middleware=[*tools, GuardMiddleware()])
    assert outcomes(agent) == ["frozen", "frozen", "frozen", "history", None, "private"]
    assert (project.root / "CHANGES.md").read_text() == "one\ntwo\n"
