"""An agent's pending tool call, whatever the harness, as a shell line or as changes and reads."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from guardcheck.harnesses.tools.calls import Arguments, FileCall, ShellCall, ToolError
from guardcheck.harnesses.tools.shell import SHELL_TOOLS, shell_call

__all__ = ["FileCall", "ShellCall", "ToolError", "checked_aliases", "is_harmless", "is_known", "may_judge", "pending"]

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
    "move_file": "move",
    "create_directory": "make_directory",
    "read_multiple_files": "read_several",
}
# Tools that are known to touch no file, and that pass even while the policy is broken.
_HARMLESS = frozenset(
    """agent ask_user askuserquestion exitplanmode exitworktree find glob ls question report_intent task task_complete
    todowrite wait_agent web_fetch webfetch websearch""".split()
)

Aliases: TypeAlias = Iterable[tuple[str, str]]  # a policy's [tools]: a name or glob, and the tool that it behaves as


def is_known(name: str) -> bool:
    return name.lower() in SHELL_TOOLS or name.lower() in _FILE_TOOLS


def is_harmless(name: str) -> bool:
    return name.lower() in _HARMLESS


def may_judge(name: str, aliases: Aliases = ()) -> bool:
    """Whether `pending` may find something in a call of this tool. For an MCP tool, that depends on its arguments."""
    from guardcheck.harnesses.tools import mcp

    return is_known(name) or (not is_harmless(name) and bool(mcp.candidates(name) or _alias(name, aliases)))


def _alias(name: str, aliases: Aliases) -> str | None:
    from fnmatch import fnmatchcase

    return next((like for glob, like in aliases if fnmatchcase(name.lower(), glob.lower())), None)


def checked_aliases(table: object) -> Aliases:
    """Raises `ValueError` with the rest of a sentence that starts with the policy's key."""
    if not isinstance(table, dict) or not all(isinstance(like, str) for like in table.values()):
        raise ValueError('must be a table of quoted names. Write [tools], and below it "run_in_terminal" = "Bash".')
    for name, like in table.items():
        if not is_known(like):
            raise ValueError(
                f'gives "{name}" as "{like}", which is no known tool. Use Bash, Write, Edit, Read or Grep.'
            )
        if is_known(name) or is_harmless(name):
            raise ValueError(f'names "{name}", which is known already. Remove it.')
    return tuple(table.items())


def pending(
    name: str, arguments: Mapping[str, object] | str | None, aliases: Aliases = ()
) -> ShellCall | FileCall | None:
    """What the call asks for, or None if the tool neither runs commands nor touches files.

    Raises `ToolError` if it is such a tool and its arguments can't be understood.
    """
    if is_known(name):
        return _call(name, Arguments(name, arguments))
    if is_harmless(name):
        return None
    from guardcheck.harnesses.tools import mcp

    if found := mcp.recognised(name, arguments):
        call = _call(*found)
        return call._replace(from_root=True) if isinstance(call, FileCall) else call
    # Last, so that no policy can make a tool that we know pass for a milder one.
    like = _alias(name, aliases)
    return _call(like, Arguments(name, arguments)) if like else None


def _call(like: str, arguments: Arguments) -> ShellCall | FileCall | None:
    if like.lower() in SHELL_TOOLS:
        return shell_call(arguments)
    from guardcheck.harnesses.tools import files

    call: FileCall = getattr(files, _FILE_TOOLS[like.lower()])(arguments)
    return call
