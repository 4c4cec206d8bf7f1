"""`guard-check hook`: answer one event of an agent's harness."""

import gc

_HELP = """\
usage: guard-check hook [--harness NAME] [--root DIR] [--policy FILE] [--policy-ref REF] [--approve LEVEL]

Answer one event of an agent's harness, given as JSON on standard input. `guard-check install` registers it.

  --harness NAME    as for `install`; by default it is told from the payload
  --root DIR        the project whose policy applies even when a call starts outside it
  --policy FILE     use this in place of the project's .guard-check.toml
  --policy-ref REF  read the policy from this commit, not the work tree
  --approve LEVEL   spare the user the prompt for reads, edits or builds
  --scope KIND      written by `install`, so that two entries answer a call only once"""


def run(arguments: list[str]) -> int:
    if arguments not in (["-h"], ["--help"]):
        gc.set_threshold(200_000)  # importing makes many objects and no garbage
        from guardcheck.hooks.runner import print_and_exit, read_input, run_hook

        run_hook(arguments, read_input, print_and_exit)
    print(_HELP)
    return 0
