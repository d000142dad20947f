"""Gives a process on Linux a read-only view of every disk, in which reading leaves no trace.

Otherwise one process could tell another something by which files it reads, for all can see when a
file was last read. As a script this tries that out, and so it imports nothing of ours.
"""

import os
import sys

_NEW_USERS_AND_MOUNTS = 0x10020000
_BIND = 0x1000
_MOUNT_SETATTR = 442  # On every processor that Python supports.
_HERE, _AND_BELOW, _READ_ONLY = -100, 0x8000, 1


def are_allowed() -> bool:
    """Whether the system lets us. Some refuse half way, so another process finds out."""
    import subprocess

    command = [sys.executable, "-I", "-S", __file__]
    return not subprocess.run(command, input=b"", capture_output=True, check=False).returncode


def freeze_all_but(folder: str) -> None:
    """Leaves only that folder writable. Raises OSError if the system refuses."""
    import ctypes

    if sys.platform != "linux":
        return
    libc, long = ctypes.CDLL(None, use_errno=True), ctypes.c_long

    def check(result: int) -> None:
        if result:
            raise OSError(ctypes.get_errno(), "No mount namespace")

    def change(path: bytes, reach: int, add: int, clear: int) -> None:
        attributes = (ctypes.c_uint64 * 4)(add, clear)
        arguments = long(_HERE), path, long(reach), attributes, long(ctypes.sizeof(attributes))
        check(libc.syscall(long(_MOUNT_SETATTR), *arguments))

    user, group, writable = os.geteuid(), os.getegid(), os.fsencode(folder)
    check(libc.unshare(_NEW_USERS_AND_MOUNTS))
    same = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in same.items():
        with open(f"/proc/self/{name}", "wb") as file:  # noqa: PTH123
            file.write(text.encode())
    check(libc.mount(writable, writable, None, long(_BIND), None))
    change(b"/", _AND_BELOW, _READ_ONLY, 0)
    change(writable, 0, 0, _READ_ONLY)
    os.chdir(os.getcwd())  # noqa: PTH109  # It still stood in what the new mount covers.


if __name__ == "__main__":
    os.chdir("/")
    freeze_all_but("/dev/null")
