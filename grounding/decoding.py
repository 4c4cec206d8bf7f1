"""The one place where a file that someone saved becomes text."""

import webencodings


def text_of(data: bytes, errors: str = "strict") -> str:
    """UTF-8, or UTF-16 if a byte order mark says so. The mark is dropped. Raises `UnicodeDecodeError`."""
    text: str = webencodings.decode(data, webencodings.UTF8, errors)[0]
    return text


def without_mark(text: str) -> str:
    """For a file as another program reads it: git, make and their like skip the mark of UTF-8, and know no UTF-16."""
    return text.removeprefix("\ufeff")


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
