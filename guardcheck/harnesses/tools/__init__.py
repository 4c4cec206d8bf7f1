"""An agent's pending tool call, whatever the harness, as a shell line or as changes and reads."""

from __future__ import annotations

from collections.abc import Mapping

from guardcheck.harnesses.tools.calls import Arguments, FileCall, ShellCall, ToolError
from guardcheck.harnesses.tools.shell import SHELL_TOOLS, shell_call

__all__ = ["FileCall", "ShellCall", "ToolError", "is_known", "pending"]

# Each name in lower case, with the function in `files` that reads its arguments.
_FILE_TOOLS = {
    **dict.fromkeys(("write", "write_file", "create"), "write"),
    **dict.fromkeys(("edit", "multiedit", "replace", "edit_file", "strreplace", "str_replace"), "edit"),
    **dict.fromkeys(("str_replace_editor", "str_replace_based_edit_tool"), "text_editor"),
    **dict.fromkeys(("read", "read_file", "view", "notebookread"), "read"),
    **dict.fromkeys(("grep", "rg", "grep_search", "search_file_content"), "search"),
    **dict.fromkeys(("delete", "delete_file"), "delete"),
    "notebookedit": "edit_notebook",
    "read_many_files": "read_many",
    "apply_patch": "apply_patch",
    "powershell": "other_shell",
}


def is_known(name: str) -> bool:
    return name.lower() in SHELL_TOOLS or name.lower() in _FILE_TOOLS


def pending(name: str, arguments: Mapping[str, object] | str | None) -> ShellCall | FileCall | None:
    """What the call asks for, or None if the tool neither runs commands nor touches files.

    Raises `ToolError` if it is such a tool and its arguments can't be understood.
    """
    if name.lower() in SHELL_TOOLS:
        return shell_call(Arguments(name, arguments))
    if name.lower() not in _FILE_TOOLS:
        return None
    from guardcheck.harnesses.tools import files

    call: FileCall = getattr(files, _FILE_TOOLS[name.lower()])(Arguments(name, arguments))
    return call
