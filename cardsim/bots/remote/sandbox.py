"""Confines an isolated bot's process. On Linux, Landlock guards files and seccomp the rest."""

import contextlib
import errno
import importlib
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from cardsim.bots.remote import libraries, mounts
from cardsim.bots.remote.processes import ONE_THREAD
from cardsim.usercode.installed import installed_folders

MOST_TASKS = 500  # Threads and processes that a bot may add to those of the machine.

# What libraries and runtimes read as they start. None of it belongs to the user.
_SYSTEM_FILES = """
/dev/random /dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
/proc/self/stat /proc/self/statm
/etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/ssl/openssl.cnf
"""
_KEPT_VARIABLES = (
    *("PATH", "LANG", "LC_", "TZ", "PYTHON", "LD_LIBRARY_PATH", "DYLD_", "JAVA_HOME", "NODE_PATH"),
    *("VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC"),
)

# The network; what other processes could share with it; and leaving the group that we will kill.
_REFUSED = """
socket connect bind io_uring_setup shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd
msgrcv msgctl mq_open mq_unlink add_key keyctl request_key inotify_add_watch fanotify_init ptrace
process_vm_readv process_vm_writev pidfd_getfd perf_event_open bpf syslog setsid setpgid unshare
setpriority ioprio_set sched_setscheduler sched_setparam sched_setattr mount_setattr file_setattr
mincore cachestat
"""
_SIGNALS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal"
# Landlock does not guard a file's modes and dates. Copying a file sets them, so these pretend.
_IGNORED = """
chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat futimesat
setxattr fsetxattr lsetxattr setxattrat removexattr fremovexattr lremovexattr removexattrat
"""
# A lock on a file that all can read is a signal, and seccomp cannot tell which file a call means.
# So taking any lock pretends too: by flock, and by fcntl's SETLK and SETLKW in their three forms.
_LOCKS = (6, 7, 13, 14, 37, 38)
# Other marks that a reader can leave on a file, or watch it by.
_MARKS = {
    "fcntl fcntl64": (1024, 1026, 1036, 1040),  # SETLEASE, NOTIFY, SET_RW_HINT and SETDELEG.
    # SETFLAGS, SETVERSION, ext4's own SETVERSION and FSSETXATTR.
    "ioctl": (0x40086602, 0x40087602, 0x40086604, 0x401C5820),
}
_SET_OWNER = (8, 15)  # Both forms of the fcntl that has signals sent to a process.
_SET_DUMPABLE = 4  # The prctl by which a process could hide from the watchdog.


def gaps() -> list[str]:
    """What this system cannot keep an isolated bot from doing."""
    files, calls = _landlock_version() > 0, _call_filter() is not None
    enforced = {
        "read and write your files": files,
        "change the dates and modes of your files": calls or not files,
        "use the network": calls,
        "reach other processes": files and calls,
        "pass notes through the access times of files": not files or _has_mounts(),
    }
    return [what for what, holds in enforced.items() if not holds]


def scrubbed(environment: dict[str, str]) -> dict[str, str]:
    """An environment without the user's secrets."""
    kept = {n: value for n, value in environment.items() if n.upper().startswith(_KEPT_VARIABLES)}
    return kept | ONE_THREAD


def prepare() -> None:
    """Does beforehand the part of `confine` that is the same for every bot."""
    gaps()
    _always_readable()
    if sys.platform == "linux":
        importlib.import_module("resource")
        _semaphores_without_files()


def confine(scratch: str, readable: list[str], megabytes: int, is_python: bool) -> None:
    """From now on this process and its children write only in `scratch`, and read little more."""
    if sys.platform == "win32":
        return
    import resource

    def limit(which: int, most: int) -> None:
        with contextlib.suppress(ValueError, OSError):  # It is lower already.
            resource.setrlimit(which, (most, most))

    limit(resource.RLIMIT_CORE, 0)
    limit(resource.RLIMIT_FSIZE, megabytes << 20)
    if sys.platform == "linux":
        prepare()
        if is_python:  # Other runtimes reserve far more than they use. The watchdog limits them.
            limit(resource.RLIMIT_DATA, megabytes << 20)
        with contextlib.suppress(OSError):
            tasks = int(Path("/proc/loadavg").read_bytes().split()[3].partition(b"/")[2])
            limit(resource.RLIMIT_NPROC, tasks + MOST_TASKS if tasks else resource.RLIM_INFINITY)
            Path("/proc/self/oom_score_adj").write_bytes(b"1000")
        if _landlock_version():
            libraries.link_into(Path(scratch, ".libraries"), readable)
            if _has_mounts():
                with contextlib.suppress(OSError):  # A user's game may have started a thread.
                    mounts.freeze_all_but(scratch)
            _restrict_files(scratch, readable)
        if calls := _call_filter():
            calls.load()
        _drop_capabilities()


_has_mounts = cache(mounts.are_allowed)


@cache
def _landlock_version() -> int:
    if sys.platform != "linux":
        return 0
    from py_landlock import LandlockError, landlock_sys

    try:
        return int(landlock_sys.get_abi_version())
    except LandlockError, OSError:
        return 0


@cache
def _always_readable() -> list[str]:
    settings = Path(sys.prefix, "pyvenv.cfg"), *Path("/etc").glob("java*")
    return [*map(str, (*installed_folders(), *settings)), *_SYSTEM_FILES.split()]


def _restrict_files(scratch: str, readable: list[str]) -> None:
    from py_landlock import AccessFs, abi, landlock_sys, prctl

    version: Any = _landlock_version()
    everything = abi.get_supported_fs(version)
    scopes = abi.get_supported_net(version), abi.get_supported_scope(version)
    ruleset = landlock_sys.create_ruleset(landlock_sys.RulesetAttr(everything, *scopes))

    def rules() -> Iterator[tuple[str, int]]:
        read = AccessFs.READ_FILE | AccessFs.EXECUTE
        for path in (*_always_readable(), *readable):
            yield path, read | AccessFs.READ_DIR if os.path.isdir(path) else read  # noqa: PTH112
        yield os.devnull, everything & (read | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
        yield scratch, everything & ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK)

    for path, access in rules():
        with contextlib.suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            handle = os.open(path, os.O_PATH)
            landlock_sys.add_rule(ruleset, landlock_sys.PathBeneathAttr(access, handle))
            os.close(handle)
    prctl.set_no_new_privs()
    landlock_sys.restrict_self(ruleset, None)
    os.close(ruleset)


@cache
def _call_filter() -> Any:
    """The seccomp filter, ready to load, or None if there can be none."""
    if sys.platform != "linux":
        return None
    import socket

    try:
        import pyseccomp as seccomp

        if seccomp.get_api() < 2:  # The kernel has no seccomp.
            return None
    except RuntimeError, OSError:  # The system has no libseccomp, or a very old one.
        return None
    calls, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)

    def rule(action: int, names: str, *conditions: Any) -> None:
        for name in names.split():
            with contextlib.suppress(OSError):  # This processor or library has no such call.
                calls.add_rule(action, name, *conditions)

    def commands(action: int, names: str, numbers: tuple[int, ...], place: int = 1) -> None:
        for number in numbers:  # The kernel ignores the upper half of a command.
            rule(action, names, seccomp.Arg(place, seccomp.MASKED_EQ, 0xFFFFFFFF, number))

    rule(refuse, _REFUSED)
    rule(pretend := seccomp.ERRNO(0), f"{_IGNORED} flock")
    commands(pretend, "fcntl fcntl64", _LOCKS)
    commands(pretend, "prctl", (_SET_DUMPABLE,), place=0)
    for names, numbers in _MARKS.items():
        commands(refuse, names, numbers)
    rule(seccomp.ERRNO(errno.ENOSYS), "memfd_create memfd_secret")  # No limit would count them.
    rule(refuse, "prlimit64 sched_setaffinity", seccomp.Arg(0, seccomp.NE, 0))
    # A datagram can be sent to any address, even from one of a pair. A raw pair is the same.
    rule(refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xE, socket.SOCK_DGRAM))
    if _landlock_version() < 3:
        rule(refuse, "truncate")
        for name, flags in (("open", 1), ("openat", 2)):
            reading = seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC)
            rule(refuse, name, reading)
        rule(seccomp.ERRNO(errno.ENOSYS), "openat2")
    if _landlock_version() < 6:  # Later ones let it signal its own children, and nobody else.
        rule(refuse, _SIGNALS)
        commands(refuse, "fcntl fcntl64", _SET_OWNER)
    return calls


def _drop_capabilities() -> None:
    """Those of root, under whose name containers often run."""
    import ctypes

    version_3, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    ctypes.pythonapi.capset(version_3, none)


@cache
def _semaphores_without_files() -> None:
    """multiprocessing keeps locks and values in /dev/shm, where bots could leave notes."""
    import _multiprocessing
    import ctypes
    import mmap
    from multiprocessing.heap import Arena

    original: Any = _multiprocessing.SemLock
    pages = []

    class SemLock(original):  # type: ignore[misc]
        def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
            pages.append(page := mmap.mmap(-1, 64))
            address = ctypes.addressof(ctypes.c_char.from_buffer(page))
            ctypes.pythonapi.sem_init(ctypes.c_void_p(address), 1, value)
            return original._rebuild(address, kind, most, None)

    _multiprocessing.SemLock = SemLock
    Arena._dir_candidates = []  # type: ignore[attr-defined]
