"""The quick `NamedTuple` behaves as the standard one does."""

from __future__ import annotations

import pytest

from commandmod.model.tuples import NamedTuple


class Point(NamedTuple):
    """A place."""

    x: int
    y: int = 2

    @property
    def total(self):
        return self.x + self.y


def test_it_has_fields_defaults_and_methods():
    assert (Point(1), Point(1)._replace(y=5).total, repr(Point(1))) == ((1, 2), 6, "Point(x=1, y=2)")
    assert (Point.__doc__, Point.__module__) == ("A place.", __name__)


def test_a_default_cannot_slip_to_another_field():
    with pytest.raises(TypeError, match="without a default"):

        class Wrong(NamedTuple):
            x: int = 1
            y: int
