"""`guard-check hook`: answer one event of an agent's harness."""

RESIDENT = "--resident"
_HELP = """\
usage: guard-check hook [--harness NAME] [--root DIR] [--policy FILE] [--policy-ref REF] [--approve LEVEL]

Answer one event of an agent's harness, given as JSON on standard input. `guard-check install` registers it.

  --harness NAME    as for `install`; by default it is told from the payload
  --root DIR        the project whose policy applies even when a call starts outside it
  --policy FILE     use this in place of the project's .guard-check.toml
  --policy-ref REF  read the policy from this commit, not the work tree
  --approve LEVEL   spare the user the prompt for reads, edits or builds
  --resident        hand the event to a process that stays loaded
  --scope KIND      written by `install`, so that two entries answer a call only once"""


def run(arguments: list[str]) -> int:
    if arguments in (["-h"], ["--help"]):
        print(_HELP)
    elif RESIDENT in arguments:
        from guardcheck.resident.client import main

        main(["hook", *(word for word in arguments if word != RESIDENT)])
    else:
        from guardcheck.hooks.runner import read_input, run_hook

        run_hook(arguments, read_input)
    return 0
