"""Games told to people, and the consoles that they are told on."""

import io
import re
import subprocess
import sys

import pytest
from playthrough import deal, eights, finished, state
from rich.console import Console

from cardsim.core.moves import read_history
from cardsim.display.console import out_console
from cardsim.display.story import tell
from cardsim.games import GAMES
from cardsim.games.eights import EIGHTS
from cardsim.games.tricks import TRICKS
from cardsim.games.tricks.setups import position_of


def told(game, start, moves, names=("Ann", "Bob"), winners=(0,), **console):
    page = io.StringIO()
    tell(
        game,
        game.size(start.players),
        start,
        read_history(moves),
        names,
        winners,
        Console(file=page, **console),
    )
    return page.getvalue()


def short_tricks():
    return position_of(["2C AH", "3C 4S"], table="9D")


TWO_TRICKS = [(0, "2C"), (1, "3C"), (1, "4S"), (0, "AH")]


def test_a_game_of_tricks():
    assert told(TRICKS, short_tricks(), TWO_TRICKS, winners=[1]).splitlines() == [
        "Seat 0  Ann  2C AH",
        "Seat 1  Bob  3C 4S",
        "Face-up leftovers: 9D",
        "",
        "Trick 1: Ann 2C, Bob 3C. Bob takes it.",
        "Trick 2: Bob 4S, Ann AH. Bob takes it.",
        "",
        "Ann  0 tricks",
        "Bob  2 tricks",
        "Bob wins.",
    ]


def test_a_blocked_game_of_crazy_eights():
    start = eights(["2C", "3D 5S"], "KH", "4C 8D")
    moves = [(0, "draw"), (0, "draw"), (0, "8D:S"), (1, "5S"), (0, "pass"), (1, "pass")]
    assert told(EIGHTS, start, moves, winners=[1]).splitlines()[2:] == [
        "The starter is KH, and the stock has 2 cards.",
        "",
        "Turn 1: Ann draws 4C 8D, plays 8D and names spades.",
        "The stock is now empty.",
        "Turn 2: Bob plays 5S.",
        "Bob has one card left!",
        "Turn 3: Ann passes.",
        "Turn 4: Bob passes.",
        "Everyone has passed, so the game is blocked and the fewest cards win.",
        "",
        "Ann  2 cards left",
        "Bob  1 card left",
        "Bob wins.",
    ]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_game_may_stop_at_any_move(game):
    start = deal(game, 2, hand_size=4)
    history, before = finished(start).history, state(start)
    for length in range(len(history)):
        page = io.StringIO()
        tell(
            game,
            game.size(start.players),
            start,
            history[:length],
            ["Ann", "Bob"],
            [],
            Console(file=page),
        )
        story = page.getvalue()
        assert f"stopped here, with {['Ann', 'Bob'][history[length].seat]} to move" in story
        assert story.endswith("Nobody wins.\n")
    assert state(start) == before


def test_the_winners_given_are_the_winners_told():
    assert told(TRICKS, short_tricks(), TWO_TRICKS).endswith("Ann wins after a forfeit.\n")
    tied = told(EIGHTS, eights(["2C", "3D"], "KH"), [(0, "pass"), (1, "pass")], winners=[0, 1])
    assert tied.endswith("Ann and Bob share the win.\n")


def test_seats_with_one_name_are_told_apart():
    story = told(TRICKS, short_tricks(), TWO_TRICKS, ["twin", "twin"])
    assert "twin (0) 2C, twin (1) 3C. twin (1) takes it." in story


def test_names_stay_text_while_cards_get_colour():
    names = ["[bold]:smile:", "Zoë 2C"]
    terminal = {"force_terminal": True, "color_system": "standard", "legacy_windows": False}
    story = told(TRICKS, short_tricks(), TWO_TRICKS, names, no_color=False, **terminal)
    assert "Trick 2: Zoë 2C \x1b[36m4♠\x1b[0m, [bold]:smile: \x1b[31mA♥\x1b[0m." in story


def test_the_console_prints_any_text_as_it_is(monkeypatch):
    written = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written, "ascii", newline=""))
    out_console().print("[bold]Zoë[/x] :smile: " + "long " * 30)
    assert written.getvalue().startswith(b"[bold]Zo?[/x] :smile: " + b"long " * 29)


def test_no_color_is_honoured(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("NO_COLOR", "1")
    out_console().print("hearts", style="red")
    assert capsys.readouterr().out == "hearts\n"


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("cardsim.games", "rich|typer|dataclasses|numpy"), ("cardsim.display.story", "numpy|pandas")],
)
def test_words_are_cheap_to_import(module, heavy):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert not [name for name in loaded if re.fullmatch(heavy, name)]
