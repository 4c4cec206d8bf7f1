"""Helpers for the tests of the state folder and of what is built on it."""

import uuid

from guardcheck.report import Finding, Report
from guardcheck.state import decisions, log, moments, state_folder
from guardcheck.state.record import Decision


def bare_project(folder):
    """A folder that passes for a repository, as far as finding the state goes."""
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
    return str(folder.resolve())


def decide(root, rule="frozen", **fields):
    decision = Decision(str(uuid.uuid4()), "active", moments.now(), rule, text="\n# Why\n\nBecause.\n")
    return decisions.add(state_folder(root), decision._replace(**fields))


def standings(root):
    return {decision.id: decision.standing for decision in decisions.load(state_folder(root)).valid}


def finding(*paths, rule="frozen", verdict="deny", action="deletes"):
    return Finding(rule, verdict, "Leave it.", paths, action=action)


def refusal(command, *paths, **fields):
    return Report(command, (finding(*paths, **fields),))


def logged(root):
    return list(log.newest_first(state_folder(root)))[::-1]
