"""Ends our processes and removes our temporary files, even after `kill -9`.

This file is also the script of the small process that does so, and so imports nothing of ours.
"""

import contextlib
import os
import signal
import sys

TYPE_CHECKING = False  # The script starts in half the time without `typing` and `subprocess`.
if TYPE_CHECKING:
    import subprocess
    from pathlib import Path
    from typing import Any

PREFIX = "cardsim-"  # Of a janitor's folder.


class Janitor:
    """Looks after families of processes, and one folder. Its own process starts when needed."""

    def __init__(self) -> None:
        import threading

        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._folder: Path | None = None

    def new_folder(self) -> Path:
        """An empty folder that lasts no longer than the janitor."""
        import tempfile
        from pathlib import Path

        with self._lock:
            if self._folder is None:
                folder = Path(tempfile.gettempdir(), PREFIX + os.urandom(8).hex()).resolve()
                self._tell(b"=" + os.fsencode(folder))  # First, or a kill could leave it behind.
                folder.mkdir(mode=0o700)
                self._folder = folder
        return Path(tempfile.mkdtemp(dir=self._folder))

    def watch(self, pid: int) -> None:
        """Takes on a process that leads a group."""
        self._tell(b"+%d" % pid)

    def end(self, pid: int) -> None:
        """Ends that process and all that it has started."""
        kill_family(pid)
        self._tell(b"-%d" % pid)

    def close(self) -> None:
        """Clears up whatever is left."""
        if (process := self._process) is not None:
            if self._folder:
                remove_folder(self._folder)
            self._tell(b".")  # A copy of this process may be holding the pipe open.
            self._process = self._folder = None
            process.communicate()

    def _tell(self, line: bytes) -> None:
        import subprocess

        with self._lock:
            process = self._process = self._process or subprocess.Popen(
                [sys.executable, "-I", "-S", __file__],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                **OWN_GROUP,
            )
        assert process.stdin
        with contextlib.suppress(OSError):
            process.stdin.write(line + b"\n")


# In a group of its own, a process ignores Ctrl-C and can be ended with all its children.
OWN_GROUP: dict[str, Any] = (
    {"creationflags": 0x200} if sys.platform == "win32" else {"start_new_session": True}
)


def kill_family(pid: int) -> None:
    """Ends the leader of a group, and every process that it has started."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/T", "/F", "/PID", str(pid)], capture_output=True, check=False)
    else:
        for kill in (os.kill, os.killpg):  # It may be too young to have made its group.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                kill(pid, signal.SIGKILL)


def remove_folder(folder: Path | str) -> None:
    """Removes a folder, even if a bot has made it very deep or hard to read."""
    import shutil
    import subprocess

    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and os.path.isdir(folder):  # noqa: PTH112
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True, check=False)


def _main() -> None:
    pids: set[int] = set()
    folder = ""
    for line in sys.stdin.buffer:
        sign, value = line[:1], line[1:-1]
        if sign == b".":
            break
        if sign == b"=":
            folder = os.fsdecode(value)
        else:
            (pids.add if sign == b"+" else pids.discard)(int(value))
    for pid in pids:
        kill_family(pid)
    if os.path.isdir(folder):  # noqa: PTH112
        remove_folder(folder)


if __name__ == "__main__":
    _main()
