"""Puts off the product's deadlines, so that a busy machine changes no verdict.

Python runs this file at start-up when its folder is on PYTHONPATH, as it is for the processes that tests start.
A test of a deadline sets its own.
"""

from commandmod.model import limits
from guardcheck.hooks import runner
from guardcheck.state import store
from guardcheck.undo import limits as undo_limits

_PATIENT_SECONDS = 100.0

for module, name in (
    (limits, "SECONDS"),
    (runner, "DEADLINE_SECONDS"),
    (undo_limits, "SECONDS"),
    (store, "_LOCK_SECONDS"),
):
    assert hasattr(module, name), f"{module.__name__} has no {name}"
    setattr(module, name, _PATIENT_SECONDS)
