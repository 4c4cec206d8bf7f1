"""The language of GNU sed. `parser` tells what a script touches; `evaluator`, imported only when needed, runs it."""
