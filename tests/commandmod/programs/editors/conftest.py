from tests.support.real_programs import trial

__all__ = ["trial"]
