"""When a file came into being. Python's `stat` does not report that on Linux, so ask `statx`."""

import ctypes
import os
import struct
import sys

_AT_FDCWD, _AT_SYMLINK_NOFOLLOW, _STATX_BTIME = -100, 0x100, 0x800
_STATX_SIZE, _BTIME_OFFSET = 256, 80
_statx = getattr(ctypes.CDLL(None), "statx", None)


def birth_time(path: str) -> float:
    """Seconds since the epoch, or 0 where the file system does not say."""
    if sys.platform != "linux" or _statx is None:
        return getattr(os.lstat(path), "st_birthtime", 0.0) if os.path.lexists(path) else 0.0
    answer = ctypes.create_string_buffer(_STATX_SIZE)
    failed = _statx(_AT_FDCWD, os.fsencode(path), _AT_SYMLINK_NOFOLLOW, _STATX_BTIME, answer)
    if failed or not struct.unpack_from("I", answer)[0] & _STATX_BTIME:
        return 0.0
    seconds, nanoseconds = struct.unpack_from("qI", answer, _BTIME_OFFSET)
    return float(seconds + nanoseconds / 1e9)
