"""Tools that run a command line."""

from __future__ import annotations

from guardcheck.harnesses.tools.calls import Arguments, ShellCall

SHELL_TOOLS = frozenset(
    {
        "bash",
        "exec_command",
        "execute_command",
        "local_shell",
        "monitor",
        "run_command",
        "run_shell",
        "run_shell_command",
        "run_terminal_cmd",
        "sh",
        "shell",
        "shell_command",
        "terminal",
    }
)


def shell_call(arguments: Arguments) -> ShellCall | None:
    """None if it runs nothing: it restarts the shell, or it is Claude Code's Monitor on a WebSocket."""
    if arguments.get("command", "cmd", "commands") is None and arguments.get("restart", "ws"):
        return None
    directory = arguments.text("dir_path", "workdir", "working_directory", "directory", "cwd", default="")
    return ShellCall(_line(arguments), directory)


def _line(arguments: Arguments) -> str:
    command = arguments.get("command", "cmd")
    if isinstance(command, list | tuple):  # a program and its arguments
        import shlex

        return shlex.join(arguments.texts("command", "cmd"))
    if command is None and arguments.get("commands") is not None:  # lines that each get a shell of their own
        lines = arguments.texts("commands")
        return lines[0] if len(lines) == 1 else "\n".join(f"(\n{line}\n)" for line in lines if line.strip())
    return arguments.text("command", "cmd")
