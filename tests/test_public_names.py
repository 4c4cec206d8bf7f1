"""What is exported must keep working, so it is listed here."""

import importlib

import attrs
import pytest

from guardcheck import Guard

EXPORTS = {
    "grounding": "Citation FileCommand GrammarError parse",
    "commandmod": "Action ActionKind CommandEvent Does Effect FileTarget Invocation Payload PayloadKind Program "
    "ReadTarget Unknown UnknownKind parse",
    "filemod": "Change ChangeKind FileType Forecast LimitExceeded Read resolve resolve_targets",
    "guardcheck": "Finding Guard PolicyError Report Verdict",
}
LEADING_FIELDS = {
    "grounding.Citation": "quote sources",
    "grounding.FileCommand": "verb path content old_string new_string replace_all citations",
    "commandmod.CommandEvent": "raw invocations file_targets read_targets unknowns",
    "commandmod.Invocation": "bin argv gaps flags cwd env stdin span",
    "commandmod.FileTarget": "path cwd effect payload mtime_only into recursive grounded span",
    "commandmod.Payload": "kind text sources",
    "commandmod.ReadTarget": "path cwd recursive span",
    "commandmod.Unknown": "kind reason span",
    "filemod.Change": "path kind type existed certain span grounded",
    "filemod.Read": "path recursive span",
    "guardcheck.Finding": "rule verdict message paths span decision",
}


@pytest.mark.parametrize(("name", "exports"), EXPORTS.items())
def test_a_package_exports_these_names(name, exports):
    package = importlib.import_module(name)
    assert [getattr(package, each).__name__ for each in package.__all__] == exports.split()
    assert set(package.__all__) <= set(dir(package))
    assert not hasattr(package, "missing")


@pytest.mark.parametrize(("name", "fields"), LEADING_FIELDS.items())
def test_a_value_is_frozen_and_slotted_and_starts_with_these_fields(name, fields):
    package, _, attribute = name.partition(".")
    value, expected = getattr(importlib.import_module(package), attribute), fields.split()
    assert [each.name for each in attrs.fields(value)][: len(expected)] == expected
    blank = value.__new__(value)
    assert not hasattr(blank, "__dict__")
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        setattr(blank, expected[0], None)


def test_guard_has_only_its_documented_members():
    members = [name for name in dir(Guard) if not name.startswith("_")]
    assert members == ["check", "check_tool", "load", "remote", "root", "saving", "session", "undo"]
