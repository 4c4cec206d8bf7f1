"""The stated limits. Each lies far above ordinary work; passing one is reported, never ignored."""

LINE_CHARACTERS = 4 * 1024 * 1024
NESTING = 64  # of constructs, and of functions and scripts that call each other
WORDS = 250_000  # that one command expands to
VALUE_CHARACTERS = 8 * 1024 * 1024  # in one variable, or in the words of one command
EXPANDED_CHARACTERS = 64 * 1024 * 1024  # in all the expansions of a line
STEPS = 50_000  # commands walked
SCRIPT_STEPS = 5_000  # of those in one vetted script; past it, the script is opaque
RECIPE_STEPS = 2_000  # of those in one run of make or its like, with its scripts; past it, the rest is opaque
RECIPE_BYTES = 512 * 1024  # of the files that one run of make or its like reads; past it, that run is opaque
FILES = 500_000  # directory entries visited
CONTENT_BYTES = 16 * 1024 * 1024  # of one file or stream; past it the content is unknown
BYTES_READ = 96 * 1024 * 1024  # from all files
SECONDS = 5.0

# Past these the walk goes on with less precision.
LOOP_ROUNDS = 2_000
ALTERNATIVES = 4  # values that a variable, a directory or a file's content may have
CHOICES = 64  # of such values that one command is walked for


class LimitExceeded(Exception):
    """Ends the walk. Its message names the limit, and what was found so far still counts."""

    def __init__(self, what: str, limit: float) -> None:
        super().__init__(f"passed the limit of {limit:,} {what}")
