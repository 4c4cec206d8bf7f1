"""kill, whose model is with those of pkill and killall."""

from commandmod.programs.declaration import Program
from commandmod.programs.system.processes import kill

# Bash signals the processes before it comes to a trailing `--help`.
PROGRAMS = (Program("kill", order="none", run=kill, inert=True, summary="Signals processes."),)
