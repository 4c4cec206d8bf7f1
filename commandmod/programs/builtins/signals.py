"""kill, whose model is with those of pkill and killall."""

from commandmod.programs.declaration import Program
from commandmod.programs.system.processes import kill

PROGRAMS = (Program("kill", run=kill, lenient=True, summary="Signals processes."),)
