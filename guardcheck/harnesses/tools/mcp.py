"""The tools of the common MCP servers for files and shells.

The user names the server, and each harness joins that name to the tool's in its own way: `mcp__fs__write_file`,
`mcp_fs_write_file`, `fs-write_file`, `fs_write_file`, `MCP:write_file`. So a tool is known by the end of its name
and by its arguments.
"""

from __future__ import annotations

import os

from guardcheck.harnesses.tools.calls import Arguments, ToolError

# The end of the name, the arguments that it must have, and the known tool that it behaves as.
_TOOLS = (
    # The reference file-system server
    ("write_file", "path content", "write"),
    ("edit_file", "path edits", "edit"),
    ("move_file", "source destination", "move_file"),
    ("create_directory", "path", "create_directory"),
    ("read_file", "path", "read"),
    ("read_text_file", "path", "read"),
    ("read_media_file", "path", "read"),
    ("read_multiple_files", "paths", "read_multiple_files"),
    # Desktop Commander
    ("start_process", "command", "bash"),
    ("execute_command", "command", "bash"),
    ("edit_block", "file_path", "edit"),
    ("start_search", "path searchType", "grep"),
    # Serena
    ("execute_shell_command", "command", "bash"),
    ("create_text_file", "relative_path content", "write"),
    ("read_file", "relative_path", "read"),
    # mcp-server-commands
    ("run_command", "command", "bash"),
)
# Servers for forges, drives and containers use the same names for files that are not on this machine.
_ELSEWHERE = "owner repo repository bucket host hostname container container_id pod sandbox_id drive_id isUrl".split()
_PATHS = ("path", "file_path", "relative_path", "source", "destination")


def candidates(name: str) -> list[tuple[str, str, str]]:
    return [row for row in _TOOLS if name == row[0] or name.endswith(tuple(mark + row[0] for mark in "_-:/."))]


def recognised(name: str, given: object) -> tuple[str, Arguments] | None:
    """The known tool that the call behaves as, and its arguments as the server takes them."""
    rows = candidates(name)
    if not rows:
        return None
    try:
        arguments = Arguments(name, given)
    except ToolError:  # the server refuses it too
        return None
    if any(map(arguments.get, _ELSEWHERE)) or arguments.get("searchType") == "files":
        return None
    for _, keys, like in rows:
        if all(arguments.get(key) is not None for key in keys.split()):
            paths = {key: _cleaned(path) for key in _PATHS if isinstance(path := arguments.get(key), str)}
            return "read" if arguments.switch("dryRun") else like, arguments.changed(paths)
    return None


def _cleaned(path: str) -> str:
    """`..` goes before any link is followed."""
    return os.path.normpath(path.strip().strip("\"'"))
