"""Knowledge of programs: how each reads its arguments, and what it then does."""
