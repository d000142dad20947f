"""Starts cardsim's processes for the tests, on Linux by forking one that has done its imports.

Imports would otherwise take most of the suite's time. A test with the mark `spawns` gets new
interpreters, as users do. As a script, this is the server that forks.
"""

import contextlib
import importlib
import marshal
import os
import select
import signal
import socket
import subprocess
import sys
from pathlib import Path

REAL_POPEN = subprocess.Popen
ENGINE = ["cardsim.runs.workers.main", "cardsim.bots.remote.starter", "cardsim.bots.remote.host"]
# What they import only when they need it, as most do.
LATE = """
cardsim.bots.remote.pool cardsim.display.watch.of_runs cloudpickle difflib multiprocessing.heap
multiprocessing.synchronize psutil py_landlock pyseccomp resource
"""
COMMAND = """
cardsim.api.highlights cardsim.api.tournament cardsim.cli cardsim.display.ranking
cardsim.display.report.charts cardsim.display.transcript filelock pydantic.plugin._loader tqdm
typer._adapters
"""
# Workers have a server, and so a hash seed, of their own. The closing check relies on that.
IMPORTS = {
    "command": [*COMMAND.split(), *LATE.split()],
    "worker": [*ENGINE, *LATE.split()],
    "starter": [*ENGINE, *LATE.split()],
}


class Popen(REAL_POPEN):
    """Forks a worker or a starter of bots, and starts anything else as usual."""

    folder = None  # Where the servers listen.
    server = None  # The one that this process came from.

    def __new__(cls, words, *arguments, **options):
        code = words[3] if cls.folder and list(words[1:3]) == ["-P", "-c"] else ""
        if f"from {ENGINE[0]} " in code:
            return Forked("worker", code, words[4:], **options)
        if f"from {ENGINE[1]} " in code:
            server = "worker" if cls.server == "worker" else "starter"
            return Forked(server, code, words[4:], **options)
        return super().__new__(cls)


class Forked:
    """As much of a Popen as cardsim uses. The process leads a session."""

    def __init__(self, server, code, words, stdin, stdout, stderr, env=None, **_):
        self.returncode = None
        with contextlib.ExitStack() as theirs:
            self.stdin, first = _ends(stdin, "wb", "rb", theirs)
            self.stdout, second = _ends(stdout, "rb", "wb", theirs)
            self.stderr, third = _ends(stderr, "rb", "wb", theirs)
            request = code, words, dict(os.environ) if env is None else env, str(Path.cwd())
            self._line = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            self._line.connect(f"{Popen.folder}/{server}")
            streams = [each.fileno() for each in (first, second, third)]
            socket.send_fds(self._line, [marshal.dumps(request)], streams)
            self.pid = int(self._line.recv(32))

    def poll(self):
        return self.wait(0)

    def wait(self, timeout=None):
        ended = select.poll()
        ended.register(self._line, select.POLLIN)
        if ended.poll(timeout and 1000 * timeout):
            self.returncode = int(self._line.recv(32, socket.MSG_PEEK))
        return self.returncode

    def __del__(self):
        self._line.close()


def _ends(stream, our_mode, their_mode, stack):
    if stream == subprocess.DEVNULL:
        return None, stack.enter_context(Path(os.devnull).open(their_mode))
    if stream != subprocess.PIPE:
        return None, stream
    ends = dict(zip(("rb", "wb"), os.pipe(), strict=True))
    theirs = stack.enter_context(os.fdopen(ends[their_mode], their_mode))
    return os.fdopen(ends[our_mode], our_mode), theirs


@contextlib.contextmanager
def servers(folder):
    """Runs them for the length of the block. Each ends when its standard input does."""
    with contextlib.ExitStack() as stack:
        for name in IMPORTS:
            with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as door:
                door.bind(f"{folder}/{name}")
                door.listen()
                process = REAL_POPEN(
                    [sys.executable, "-P", __file__, folder, name, str(door.fileno())],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"PYTHONIOENCODING": "utf-8"},
                    pass_fds=[door.fileno()],
                    start_new_session=True,
                )
                stack.enter_context(process)
        yield


def _serve(door):
    """Returns only in a new process, with the code that it is to run."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([door, sys.stdin], [], [])[0]:
        with door.accept()[0] as line:
            if not os.fork():
                door.close()
                return _fork_and_report(line)
    sys.exit()


def _fork_and_report(line):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if pid := os.fork():
        with contextlib.suppress(OSError):
            line.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)
    os.setsid()
    request, streams, *_ = socket.recv_fds(line, 1 << 17, 3)
    code, sys.argv[1:], variables, folder = marshal.loads(request)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(folder)
    line.send(b"%d" % os.getpid())
    return code


if __name__ == "__main__":
    import gc

    _, Popen.folder, Popen.server, descriptor = sys.argv
    subprocess.Popen = Popen
    for module in IMPORTS[Popen.server]:
        with contextlib.suppress(ImportError, RuntimeError):  # A system may lack libseccomp.
            importlib.import_module(module)
    gc.freeze()
    exec(_serve(socket.socket(fileno=int(descriptor))), {"__name__": "__main__"})
