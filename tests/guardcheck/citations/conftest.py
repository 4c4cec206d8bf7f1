from tests.support.records import guarded  # noqa: F401
