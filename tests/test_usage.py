"""Bad usage gets a short error with the cause and the remedy, and nothing is written."""

import json
import os
from pathlib import Path

import pytest
from bots import bot, write

import cardsim
from cardsim import TrickPlayer, UsageError


@pytest.mark.parametrize(
    ("strategies", "options", "message"),
    [
        ("highest-crad", {}, "Did you mean highest-card"),
        ("blocker", {}, "--game crazy-eights"),
        ("missing/bot.py", {}, "no file or folder missing/bot.py"),
        ("", {}, "names no strategy"),
        ("x" * 5000, {}, "no strategy"),
        ("mix:laed=lowest", {}, "Did you mean lead"),
        ("mix:lead=best", {}, "must be one of random, highest"),
        ("mix:lead", {}, "name=value"),
        ("mix:lead=lowest,lead=count", {}, "set twice"),
        ("ismcts:iterations=many", {}, "must be a whole number"),
        ("highest-card:depth=3", {}, "takes none"),
        ("mix:" + ",".join(f"p{n}=1|2|3" for n in range(40)), {}, "limit is 1,000"),
        ("a\nb=mix", {}, "printable"),
        ("exec:", {}, "needs a command"),
        ("exec:no-such-program-here", {}, "could not be started"),
        (TrickPlayer(), {}, "class itself"),
        (cardsim.EightsPlayer, {}, "not a subclass of TrickPlayer"),
        ((), {"players": 1}, "2 to 52 players"),
        ((), {"players": 53}, "2 to 52 players"),
        ((), {"players": 15, "game": "crazy-eights"}, "2 to 14 players"),
        ((), {"players": 2.5}, "whole number"),
        ((), {"games": 0}, "from 1 to"),
        ((), {"games": 10**11}, "10,000,000,000"),
        ((), {"hand_size": 14}, "from 1 to 13"),
        ((), {"decks": 2}, "--decks must be 1"),
        ((), {"game": "crazy-eigths"}, "Did you mean crazy-eights"),
        ((), {"game": "hearts", "players": 6}, "hearts is for 3 to 5 players, not 6"),
        ((), {"game": "spades", "players": 3}, "spades is for 4 players, not 3"),
        ((), {"game": "euchre", "hand_size": 6}, "--hand-size of 5"),
        ((), {"game": "oh-hell", "players": 4, "hand_size": 13}, "from 1 to 12"),
        ((), {"game": "hearts", "rule": "jakc=true"}, "Did you mean jack"),
        ((), {"game": "hearts", "rule": "pass=right"}, r"pass=cycle\|left\|none"),
        ((), {"game": "hearts", "rule": "jack"}, r"jack=false\|true"),
        ((), {"game": "whist", "rule": {"to": 0}}, r"to=1\.\.10000"),
        ((), {"game": "whist", "rule": {"to": True}}, r"to=1\.\.10000"),
        ((), {"game": "whist", "rule": ["to=5", "to=7"]}, "given twice"),
        ((), {"game": "whist", "rule": "stick=false"}, "whist has no rule 'stick'"),
        ((), {"players": 5, "rule": "teams=true"}, "even number of players"),
        (cardsim.EightsPlayer, {"game": "hearts"}, "not a subclass of TrickPlayer"),
        ((), {"workers": 0}, "--workers"),
        ((), {"seed": -1}, "--seed"),
        ((), {"move_time": float("nan")}, "--move-time"),
        ((), {"on_fault": "ignore"}, "stop or forfeit"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_arguments(strategies, options, message):
    with pytest.raises(UsageError, match=message):
        cardsim.tournament(strategies, **options)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"x = 1\n", "defines no subclass of TrickPlayer"),
        (b"x = 1\ndef lead(:\n", r"SyntaxError.*b\.py, line 2"),
        (b"import nowhere\n", "No module named 'nowhere'"),
        (b"import cardsim\nclass B(cardsim.EightsPlayer): pass\n", "--game crazy-eights"),
        (b"import cardsim\nclass B(cardsim.TrickPlayer):\n def __init__(s, n): pass\n", "'n'"),
        ("name = 'Zoë'\n".encode("cp1252"), "save it as UTF-8"),
        ("x = 1\n".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_bad_files(contents, message):
    Path("b.py").write_bytes(contents)
    with pytest.raises(UsageError, match=message):
        cardsim.tournament("b.py")
    assert os.listdir() == ["b.py"]  # noqa: PTH208


def test_a_missing_class_is_met_with_the_nearest():
    with pytest.raises(UsageError, match="Did you mean Thrifty"):
        cardsim.tournament(bot("b.py", name="Thrifty") + "::Thrifti")


def test_out_must_be_free(cli):
    write("busy/notes.txt", "mine")
    cardsim.tournament(games=4, out="run")
    for out, message in [
        ("busy", "not an empty folder"),
        ("busy/notes.txt", "not an empty folder"),
        ("busy/notes.txt/run", "Cannot write to"),
        ("run", "cardsim resume run"),
    ]:
        done = cli("tournament", "--out", out, status=2)
        assert message in done.stderr
        assert not done.stdout
    assert [path.read_text() for path in Path("busy").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("game", "message"),
    [("4", "0 to 3"), ("2-99999999999", "0 to 3"), ("3-1", "backwards"), ("last", "not a game")],
)
def test_bad_game_numbers(game, message):
    with pytest.raises(UsageError, match=message):
        cardsim.replay(cardsim.tournament(games=4), game)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: "{", "damaged"),
        (lambda data: [], "damaged"),
        (lambda data: {"format": 1}, "'settings' is missing"),
        (lambda data: data | {"results_crc": None}, r"got `null` - at `\$.results_crc`"),
        (lambda data: data | {"settings": data["settings"] | {"games": 0}}, "damaged"),
        (lambda data: data | {"entrants": []}, "no entrant"),
        (lambda data: data | {"games_played": 99}, "more games"),
        (lambda data: data | {"games_played": -1}, "games_played"),
        (lambda data: data | {"seed": 5}, "two seeds"),
        (lambda data: data | {"files": {}}, "incomplete"),
        (lambda data: data | {"comparison": {}}, "verdict"),
        (lambda data: data | {"incidents": [{"kind": "crash", "cause": "", "step": 1}]}, "no seat"),
        (lambda data: data | {"format": 99}, "Upgrade"),
        (lambda data: data | {"rules_version": 0}, "other rules"),
    ],
)
def test_bad_records(change, message):
    path = cardsim.tournament(games=4).folder / "run.json"
    changed = change(json.loads(path.read_bytes()))
    path.write_text(changed if isinstance(changed, str) else json.dumps(changed))
    with pytest.raises(UsageError, match=message):
        cardsim.replay(path.parent, 0)


@pytest.mark.parametrize("command", ["reproduce", "resume", "report"])
def test_a_folder_that_is_no_run(cli, command):
    assert "has no run.json" in cli(command, ".", status=2).stderr


def test_a_tournament_and_a_comparison_load_no_pandas(cli):
    """It would double the time of a usual run."""
    commands = [("tournament", bot("mine.py"), "default"), ("compare", "long-suit", "highest-card")]
    for words in commands:
        imports = cli(*words, "--games", 80, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert "numpy" in imports
        assert "pandas" not in imports
