"""The files as a line sees them: the disk, read lazily, under a copy-on-write overlay."""
