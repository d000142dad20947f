"""The command gets on with shells, pipes, encodings and terminals."""

import logging
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from bots import bot, record, start, wait_for_a_prompt, wait_until, write
from rich.table import Table
from rich.text import Text

import cardsim
from cardsim.commands import typed_path
from cardsim.display.console import out_console
from cardsim.errors import plain_text

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")

CODES = "\x1b[2J\x1b]0;title\x07\x1bc\x9b1m\r\x08"


def is_plain(text):
    return all(letter.isprintable() or letter in "\n\t" for letter in text)


def test_plain_text_keeps_all_but_the_codes():
    assert plain_text("\x1b[1;31mred\x1b[0m\r\n\t猫 \x1b]8;;x\x1b\\♥") == "red\n\t猫 ♥"
    assert plain_text("a\rb\x00\x1b") == "a?b??"
    assert is_plain(plain_text("\x1b\x1b[0m[2J" + "".join(map(chr, range(160)))))


def test_a_console_sends_its_own_styles_and_nobody_elses(capsys, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    table = Table("name", box=None, header_style="")
    table.add_row(f"cell{CODES}")
    out_console().print(f"text{CODES}", Text(f"styled{CODES}", "red"), table)
    printed = capsys.readouterr().out
    assert "\x1b[31mstyled" in printed
    assert is_plain(printed.replace("\x1b[31m", "").replace("\x1b[0m", ""))


def test_the_librarys_errors_and_warnings_are_plain(caplog):
    with pytest.raises(cardsim.BotFault, match="loud") as fault:
        cardsim.tournament([bot("b.py", f"raise ValueError({'loud' + CODES!r})")], games=1)
    assert is_plain(str(fault.value))
    logging.getLogger("cardsim").warning("%s 100%%", f"loud{CODES}")
    assert is_plain(caplog.messages[-1])
    assert caplog.messages[-1].endswith(" 100%")


def test_no_command_passes_on_escape_codes(cli):
    file = bot("b.py", f"print({'said' + CODES!r})\nraise ValueError({'loud' + CODES!r})")
    for words, status, word in [
        (["tournament", file, "--games", 4, "--out", "run"], 1, "loud"),
        (["replay", "run", 0], 1, "loud"),
        (["check", file], 1, "loud"),
        (["tournament", f"odd{CODES}"], 2, "odd"),
        (["tournament", f"--odd{CODES}"], 2, "odd"),
        (["report", f"odd{CODES}"], 2, "odd"),
    ]:
        done = cli(*words, status=status)
        assert word in done.stdout + done.stderr
        assert is_plain(done.stdout + done.stderr)


@pytest.mark.slow
def test_a_name_that_the_encoding_lacks_costs_a_question_mark(cli):
    cardsim.tournament(["default"], games=24, out="犬")
    assert "report.html" in cli("report", "犬", env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert Path("犬/report.html").exists()


@posix
@pytest.mark.parametrize("buffered", [True, False])
@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("--help", 0),
        ("strategies", 0),
        ("tournament --games 24", 0),
        ("reproduce run", 0),
        ("replay run 0-499", 0),
        ("replay run 0-499 --json", 0),
        ("check broken.py", 1),
    ],
)
@pytest.mark.slow
def test_a_closed_pipe_is_no_error_and_hides_none(words, status, buffered):
    cardsim.tournament(["highest-card"], games=500, out="run")
    write("broken.py", "class")
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-P", "-m", "cardsim", *words.split()],
        stdout=writing,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "PYTHONUNBUFFERED": "" if buffered else "1"},
    )
    os.close(writing)
    assert done.returncode == status
    assert "pipe" not in done.stderr.lower()


def in_background(*words):
    """The command as a script's `&` starts it."""
    return start(
        *words,
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
    )


@posix
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_kill_ends_a_background_command_that_is_not_playing(signal_name):
    with in_background("play") as process:
        try:
            process.stdout.readline()
            wait_for_a_prompt(process.pid)
            process.send_signal(getattr(signal, signal_name))
            assert process.wait(30) == 130
        finally:
            process.kill()


@posix
def test_kill_ends_a_background_run_gently():
    with in_background("tournament", "--games", 10**8, "--out", "run", "--workers", 1) as process:
        try:
            games = Path("run/games.csv")
            wait_until(lambda: games.exists() and games.stat().st_size > 1000)
            process.terminate()
            assert process.wait(60) == 130
        finally:
            process.kill()
    assert record("run")["status"] == "interrupted"


@posix
@pytest.mark.parametrize("name", ["ismcts", "monte-carlo"])
@pytest.mark.slow
def test_an_endless_search_stays_small_and_heeds_ctrl_c(name):
    words = ["tournament", f"{name}:iterations={10**10}", "--workers", 1, "--out", "run"]
    with start(*words) as process:
        try:
            wait_until(Path("run/games.csv").exists)
            time.sleep(2)
            family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
            assert max(each.memory_info().rss for each in family) < 500e6
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
        finally:
            process.kill()


@posix
def test_a_tilde_is_read_as_a_shell_reads_it(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    assert typed_path("~/runs") == Path("/home/ann/runs")
    assert typed_path(Path("~nobody-here/runs")) == Path("~nobody-here/runs")
