"""Unified and git diffs: reading them, and applying their hunks as GNU patch and `git apply` do."""

from commandmod.languages.diffs.applying import Patched, apply_like_git, apply_like_patch
from commandmod.languages.diffs.parser import FileDiff, Hunk, parse_diff

__all__ = ["FileDiff", "Hunk", "Patched", "apply_like_git", "apply_like_patch", "parse_diff"]
