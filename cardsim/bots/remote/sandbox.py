"""Confines an isolated bot's process. On Linux, Landlock guards files and seccomp the rest."""

import contextlib
import errno
import importlib
import os
import shutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from cardsim.usercode.installed import installed_folders, is_installed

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
# A bot has one core. Each further thread of these libraries would only use up its memory.
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

# The network; what other processes could share with it; and leaving the group that we will kill.
_REFUSED = """
socket connect bind io_uring_setup shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd
msgrcv msgctl mq_open mq_unlink add_key keyctl request_key inotify_add_watch fanotify_init ptrace
process_vm_readv process_vm_writev pidfd_getfd perf_event_open bpf syslog setsid setpgid unshare
setpriority ioprio_set sched_setscheduler sched_setparam sched_setattr
"""
_SIGNALS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal"
# Landlock does not guard a file's modes and dates. Copying a file sets them, so these pretend.
_IGNORED = """
chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat futimesat
setxattr fsetxattr lsetxattr setxattrat removexattr fremovexattr lremovexattr removexattrat
"""


def gaps() -> list[str]:
    """What this system cannot keep an isolated bot from doing."""
    files, calls = _landlock_version() > 0, _call_filter() is not None
    enforced = {
        "read and write your files": files,
        "change the dates and modes of your files": calls or not files,
        "use the network": calls,
        "reach other processes": files and calls,
    }
    return [what for what, holds in enforced.items() if not holds]


def scrubbed(environment: dict[str, str]) -> dict[str, str]:
    """An environment without the user's secrets."""
    kept = {n: value for n, value in environment.items() if n.upper().startswith(_KEPT_VARIABLES)}
    return kept | dict.fromkeys(_ONE_THREAD, "1")


def import_path() -> list[str]:
    """Our import path, less the folder of the user's script."""
    package = Path(__file__).parents[3]
    own = [] if sys.flags.safe_path else sys.path[:1]
    return [entry for entry in sys.path if entry and (entry not in own or Path(entry) == package)]


def libraries_for(root: Path, program: str | None) -> list[Path]:
    """What a bot must read outside the installed folders: PYTHONPATH, or its interpreter."""
    folders = {Path(entry).resolve() for entry in import_path()}
    if found := program and shutil.which(program):
        for path in (Path(found).absolute(), Path(found).resolve()):
            in_a_prefix = path.parent.name in ("bin", "shims") and not is_installed(path.parent)
            folders.add(path.parents[1] if in_a_prefix else path)
    home = Path.home()
    private = (root, Path.cwd(), home / ".local" / "share", Path(__file__), Path("/proc"))
    return [
        folder
        for folder in folders
        if not (any(each.is_relative_to(folder) for each in private) or is_installed(folder))
    ]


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
            _restrict_files(scratch, readable)
        if calls := _call_filter():
            calls.load()
        _drop_capabilities()


@cache
def _landlock_version() -> int:
    if sys.platform != "linux":
        return 0
    from py_landlock import LandlockError, landlock_sys

    try:
        return int(landlock_sys.get_abi_version())
    except (LandlockError, OSError):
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
    import fcntl
    import socket

    try:
        import pyseccomp as seccomp

        if seccomp.get_api() < 2:  # The kernel has no seccomp.
            return None
    except (RuntimeError, OSError):  # The system has no libseccomp, or a very old one.
        return None
    calls, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)

    def rule(action: int, names: str, *conditions: Any) -> None:
        for name in names.split():
            with contextlib.suppress(OSError):  # This processor or library has no such call.
                calls.add_rule(action, name, *conditions)

    rule(refuse, _REFUSED)
    rule(seccomp.ERRNO(0), _IGNORED)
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
        rule(refuse, "fcntl", seccomp.Arg(1, seccomp.EQ, fcntl.F_SETOWN))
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
