"""The generator keeps to its scratch folder, and writes valid bash."""

import re

from hypothesis import given, settings

from commandmod.syntax import parse_script
from tests.referee.lines import MOST_CLIMBS, climbs, holes, lines, rules
from tests.referee.scratch import LINKS, PADDING

# Rules whose text is never a path: parts of expansions that are written into files, sed scripts and diffs.
NO_PATHS = {"bare", "pattern", "replace", "operator", "braces", "sed-script", "sed-printing", "sed-extended", "diff"}
NO_PATHS |= {"sed-reach", "perl-reach", "modifier", "bsd-sed"}
# What may stand before a slash, since it is never empty.
ANCHORED = r"""~/|\$HOME/|\$\{\w+:\?\}"?/|«dir»/|"\./\$\{d:\?\}"/|"\./\$\(dirname "\$f"\)/|\{[\w,]*\w\}/(?!a)"""
HARMLESS = r"/dev/null|/dev/stdout|#!/bin/sh|#!/usr/bin/env|\$\{f##\*/\}|\$\{f// /_\}|'s/[^']*'|\{x,y\}/"
HARMLESS += r"|\(\^?/\)|\./\$f:h/"


def templates():
    return [(rule, template) for rule, alternatives in rules("zsh").items() for template in alternatives]


def test_no_path_can_start_with_a_slash():
    for rule, template in templates():
        if rule not in NO_PATHS:
            rest = re.sub(f"{HARMLESS}|{ANCHORED}", "name/", template)
            assert not re.search(r"(?<![\w.*/])/|\$\w+/", rest), template


def test_nothing_replaces_home_or_takes_another_users():
    assert not [
        template for _, template in templates() if re.search(r"HOME=|unset HOME|env -[iu]|(?<!{)~[a-hj-z]", template)
    ]


def test_the_sample_lies_deeper_than_a_line_can_climb():
    assert not any(climbs(text) for text in rules()["link-text"])
    assert all(climbs(text) <= 1 and not text.startswith("/") for text in LINKS.values())
    assert 2 * MOST_CLIMBS + 1 < PADDING


def test_every_rule_is_defined_and_used():
    assert {hole for _, template in templates() for hole in holes(template)} == set(rules("zsh")) - {
        "line",
        "recipes",
        "reach",
        "bsd",
    }


@settings(max_examples=150, derandomize=True, deadline=None)
@given(lines())
def test_the_lines_are_valid_bash(line):
    assert parse_script(line.text).error is None
