"""`[[file]]`: rules on the files that a line changes or reads.

`changes`, `reads`, `wipes`, `unsaved` and `only_copy` judge known paths, and `targets` the `shapes` of unknown ones.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filemod.model import Forecast
    from guardcheck.rules.judgement import Judgement, Part


def parts(forecast: Forecast) -> Iterator[Part]:
    yield _visit_steps
    sweeps = any(step.sweep for step in forecast.steps)
    if sweeps or any(each.bin == "rm" for each in forecast.invocations):
        from guardcheck.rules.files.wipes import judge_wipes

        yield judge_wipes
    if forecast.steps:
        from guardcheck.rules.files.changes import judge_changes

        yield judge_changes
    if sweeps:
        from guardcheck.rules.files.unsaved import judge_unsaved

        yield judge_unsaved
    if any(step.kind in ("delete", "modify") and not (step.sweep or step.moved_to) for step in forecast.steps):
        from guardcheck.rules.files.only_copy import judge_only_copies

        yield judge_only_copies
    if any(unknown.target for unknown in forecast.unknowns):
        from guardcheck.rules.files.targets import judge_targets

        yield judge_targets
    described = any(each.run.described for each in forecast.invocations)
    if forecast.reads or forecast.unknowns or described or any(step.moved_to for step in forecast.steps):
        from guardcheck.rules.files import reads

        yield from (reads.judge_moves, reads.judge_reads, reads.judge_operands)


def _visit_steps(judgement: Judgement) -> None:
    for step in judgement.forecast.steps:
        if step.subtree and step.kind == "delete":
            from guardcheck.rules.files.checkouts import is_spare_checkout

            judgement.checkouts.update([step.location] if is_spare_checkout(judgement, step.location) else [])
        whole = step.subtree and step.location not in judgement.checkouts
        judgement.book.visit(step.location if whole else step.location.rpartition("/")[0])
