"""The near side of `Guard.remote`. `guardcheck/cli/serving.py` is the far side."""
