"""`$'…'` against bash."""

import os
import subprocess

import pytest

from commandmod.syntax.escapes import decode_ansi_c

ESCAPED = r"""\a\b\e\E\f\n\r\t\v \\\'\"\? \q \101\1011\777 \x41\x4g\xg \xc3\xa9 \xff \u41\u00e9\u \U0001F600 \ud800
\UFFFFFFF \cA\ca\c? \c\\x a\0b a\x00b é\é"""


@pytest.mark.parametrize("text", ESCAPED.split())
def test_it_gives_the_bytes_that_bash_does(text):
    argv = ["bash", "-c", f"printf %s $'{text}'"]
    printed = subprocess.run(argv, env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}, capture_output=True).stdout
    assert decode_ansi_c(text).encode("utf-8", "surrogateescape") == printed
