"""The agents must have nothing to reach but the mock model."""

import fcntl
import socket
import struct

_GET_FLAGS, _SET_FLAGS = 0x8913, 0x8914
_UP = 0x1
_INTERFACE = struct.Struct("16sH22x")


def raise_loopback():
    """False, and nothing is changed, if another interface is up."""
    with socket.socket() as probe:
        for _, name in socket.if_nameindex():
            flags = _INTERFACE.unpack(fcntl.ioctl(probe, _GET_FLAGS, _INTERFACE.pack(name.encode(), 0)))[1]
            if flags & _UP and name != "lo":
                return False
        fcntl.ioctl(probe, _SET_FLAGS, _INTERFACE.pack(b"lo", _UP))
    return True
