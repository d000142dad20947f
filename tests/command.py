"""Runs the `cardsim` command to its end, in a process of its own."""

import os
import signal
import subprocess
import sys
from tempfile import TemporaryFile

import forks

TIMEOUT = 240


def run_command(words, input, env):
    """The finished process. Python reads some variables as it starts, so `env` gets a new one."""
    variables = {**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})}
    if env is None and forks.Popen.folder:
        return _forked(words, input, variables)
    command = [sys.executable, "-P", "-m", "cardsim", *words]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", input=input, env=variables, timeout=TIMEOUT
    )


def _forked(words, input, variables):
    code = "import runpy; runpy.run_module('cardsim', run_name='__main__')"
    with _text_file() as stdin, _text_file() as stdout, _text_file() as stderr:
        stdin.write(input)
        stdin.seek(0)
        process = forks.Forked("command", code, words, stdin, stdout, stderr, variables)
        if process.wait(TIMEOUT) is None:
            os.kill(process.pid, signal.SIGKILL)
            raise TimeoutError(f"cardsim {words} has not ended")
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(words, process.returncode, stdout.read(), stderr.read())


def _text_file():
    return TemporaryFile("w+", encoding="utf-8")
