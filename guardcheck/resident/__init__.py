"""Resident mode: a loaded process answers for the hook, which then needs to load almost nothing.

    client.pl, or client.py ──► server ──► worker ──► hooks.runner

On the socket, the worker first sends `+`. Nothing is sent before that, so a worker that wakes late has nothing to act
on. Then come one request and one reply, each ended by closing that direction:

    request   "WORDS BYTES\\n", then BYTES of fields, then the payload
              The fields are parted by NUL: the directory, WORDS options of the hook, and each variable as NAME=VALUE.
    reply     "STATUS OUT ERR\\n", then OUT bytes of standard output and ERR of standard error
"""
