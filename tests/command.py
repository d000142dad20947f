"""Runs the `cardsim` command to its end, in a process of its own.

Most of a short command's time goes on importing pandas. So on Linux the process is forked from a
server that has imported it already, and that has run nothing.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PRELOADED = ["cardsim.cli", "pandas", "rich.console", "rich.table", "tqdm"]
STREAMS = {"stdin": "r", "stdout": "w", "stderr": "w"}
TIMEOUT = 240


def run_command(words, input, env):
    """The finished process. Python reads some variables as it starts, so `env` gets a new one."""
    variables = {**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})}
    if env is None and sys.platform == "linux":
        return _forked(words, input, variables)
    command = [sys.executable, "-P", "-m", "cardsim", *words]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", input=input, env=variables, timeout=TIMEOUT
    )


def _forked(words, input, variables):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    with TemporaryDirectory() as folder:
        stdin, *outputs = (Path(folder, name) for name in STREAMS)
        stdin.write_text(input, "utf-8")
        process = context.Process(target=_become_command, args=(words, variables, folder))
        process.start()
        try:
            process.join(TIMEOUT)
            assert process.exitcode is not None, f"cardsim {words} has not ended"
        finally:
            process.kill()
        texts = (path.read_text("utf-8") for path in outputs)
        return subprocess.CompletedProcess(words, process.exitcode, *texts)


def _become_command(words, variables, folder):
    os.environ.clear()
    os.environ.update(variables)
    for number, (name, mode) in enumerate(STREAMS.items()):
        with Path(folder, name).open(mode) as file:
            os.dup2(file.fileno(), number)
        errors = "backslashreplace" if name == "stderr" else "strict"
        stream = os.fdopen(number, mode, encoding="utf-8", errors=errors, closefd=False)
        setattr(sys, name, stream)
    sys.argv[1:] = words
    runpy.run_module("cardsim", run_name="__main__")
