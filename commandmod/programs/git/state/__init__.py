"""A repository as one step of a line finds it: as it was before the line, with what the line has done since."""
