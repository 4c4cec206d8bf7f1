"""Programs that run the named commands of a project. Each command is walked as a run inside its tool's."""
