"""Tests of a policy: the examples in its rules, and case files."""
