"""`cardsim new` and `cardsim check`."""

import shlex
from pathlib import Path

import pytest
from bots import bot, write

import cardsim

ONE_TABLE = ["--game", "whist"]  # Each size of table costs `check` three processes.


@pytest.fixture
def two_tables(monkeypatch):
    """`cardsim.check` tries only a game's smallest table and its largest."""
    monkeypatch.setattr("cardsim.api.check.TABLES", ())


@pytest.mark.parametrize("game", ["tricks", "crazy-eights"])
def test_a_new_bot_passes_the_commands_that_are_printed(cli, game):
    check, tournament = cli("new", "my first bot.py", "--game", game).stdout.splitlines()[1:]
    assert "failed" not in cli(*shlex.split(check)[1:]).stdout
    assert "my-first-bot" in cli(*shlex.split(tournament)[1:], "--games", 40).stdout


@pytest.mark.parametrize(
    ("file", "label"),
    [("zoë", "zoë"), ("2nd.py", "my-bot"), ("card.py", "my-bot"), ("deep/er/my_try.py", "my-try")],
)
def test_any_file_name_gives_a_working_bot(file, label):
    assert cardsim.tournament(cardsim.new(file), games=1).summary["strategy"].item() == label


def test_new_never_overwrites():
    write("mine.py", "precious")
    with pytest.raises(cardsim.UsageError, match="exists"):
        cardsim.new("mine.py")
    assert Path("mine.py").read_text() == "precious"


@pytest.mark.parametrize(
    ("body", "check", "detail"),
    [
        ("return view.hand.lowest()", "legal", "where the legal moves were"),
        (
            "return view.legal[view.tricks_won[3] * 0]",
            "legal",
            "with 2 players it raised IndexError",
        ),
        ("while True: pass", "legal", "took over 0.5 s"),
        (
            "return view.legal[hash(str(time.time_ns())) % len(view.legal)]",
            "reproducible",
            "differently",
        ),
        ("return view.legal[0]\n", None, None),
    ],
)
def test_check_finds_what_is_wrong_and_gives_a_remedy(two_tables, body, check, detail):
    remarks = cardsim.check(bot("b.py", body), game="tricks", move_time=0.5)
    failures = remarks.query("status == 'failed'")
    assert failures["check"].tolist() == ([check] if check else [])
    assert all(detail in each for each in failures["detail"])
    assert all(failures["remedy"])


def test_check_warns_of_slow_decisions():
    file = bot("b.py", "len(view.hand) == 13 and time.sleep(0.12)\nreturn view.legal[0]")
    remarks = cardsim.check(file, game="whist")
    assert remarks.set_index("check")["status"]["speed"] == "warning"


def test_a_misspelt_method_is_caught_and_a_helper_is_not(cli, caplog):
    write(
        "b.py",
        """
        from cardsim import TrickPlayer
        class B(TrickPlayer):
            def lead(self, view): return self.follower(view)
            def follower(self, view): return view.legal[0]
            def folow(self, view): return view.legal[0]
        """,
    )
    output = cli("check", "b.py", *ONE_TABLE, status=1).stdout
    assert "folow() is never called" in output
    assert "Did you mean follow?" in output
    assert "follower" not in output
    cardsim.tournament("b.py", games=1)
    assert "folow() is never called" in caplog.text


def test_the_command_that_check_offers_stops_at_the_fault(cli):
    file = bot("b.py", "assert len(view.hand) != 5\nreturn view.legal[0]")
    output = cli("check", file, *ONE_TABLE, status=1)
    command = output.stdout.split("To stop at that game: cardsim ")[1].splitlines()[0]
    assert "AssertionError" in cli(*shlex.split(command), status=1).stderr


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1 / 0", "loads: it raised ZeroDivisionError"),
        ("class B(TrickPlayer): pass\ndef lead(self, view): pass", "outside the class"),
        ("class B(EightsPlayer):\n def __init__(self, n): pass", "could not be created"),
        ("class A(TrickPlayer): pass\nclass B(EightsPlayer):\n def play(s, v): pass", "play()"),
        ("import random\nrandom.seed()\nclass A(TrickPlayer): pass", "Remove that call"),
    ],
)
def test_check_explains_a_beginners_file(two_tables, monkeypatch, code, message):
    monkeypatch.setattr("cardsim.api.check.GAMES_A_TABLE", 8)
    remarks = cardsim.check(write("b.py", f"from cardsim import *\n{code}"))
    (failure,) = remarks.query("status == 'failed'").itertuples()
    assert message in f"{failure.check}: {failure.detail} {failure.remedy}"


def test_each_bot_of_a_class_is_checked_in_its_own_game(two_tables, monkeypatch):
    monkeypatch.setattr("cardsim.api.check.GAMES_A_TABLE", 2)
    bot("class/ann.py", name="Ann")
    write("class/bo.py", "import cardsim\nclass Bo(cardsim.EightsPlayer): pass")
    write("class/cy.py", "class Cy(TrickPlayer)")
    remarks = cardsim.check("class")
    assert set(remarks["strategy"]) == {"ann", "bo", "cy"}
    assert remarks["strategy"][remarks["status"] == "failed"].tolist() == ["cy"]


def test_a_bot_is_checked_in_its_own_game_under_the_rules_given(monkeypatch):
    monkeypatch.setattr("cardsim.api.check.GAMES_A_TABLE", 2)
    code = "class B(cardsim.OhHellPlayer):\n def bid(self, view): return 0"
    file = write("b.py", f"import cardsim\n{code}")
    legal = cardsim.check(file, rule="hook=false").query("check == 'legal'")["detail"].tolist()
    assert legal == ["8 games of oh-hell at tables of 3, 4, 6, 7 players"]


def test_a_breakpoint_under_check_points_to_replay():
    remarks = cardsim.check(bot("b.py", "breakpoint()\nreturn view.legal[0]"), game="whist")
    assert "works under `cardsim replay`" in remarks["detail"][0]


@pytest.mark.parametrize("entered", ["class/ann.py", "class"])
def test_play_takes_the_game_from_the_bot(cli, entered):
    bot("class/ann.py", name="Ann")
    assert "ricks against ann" in cli("play", "--bot", entered, input="quit\n").stdout
