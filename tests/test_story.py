"""Games told to people, and the consoles that they are told on."""

import io
import re
import subprocess
import sys

import pytest
from playthrough import eights, finished, state
from rich.console import Console

import cardsim
from cardsim import Card, Rng, Said
from cardsim.core.moves import read_history
from cardsim.display.console import out_console
from cardsim.display.story import Narrator, tell
from cardsim.games import GAMES
from cardsim.games.eights import EIGHTS
from cardsim.games.tricks import TRICKS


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
    start = cardsim.position("2C AH / 3C 4S")
    start.facts.table = cardsim.Cards("9D").mask
    return start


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


NAMES = ["Ann", "Bob", "Cy", "Di"]


def dealt(name, seed, **rule):
    game = GAMES[name]
    size = game.size(4, 4 if 4 in game.hand_sizes(4, 1)[1] else None, rule=rule)
    return game, size, game.deal(size, Rng(seed))


def story_of(game, size, start, history, winners):
    page = io.StringIO()
    tell(game, size, start, history, NAMES, winners, Console(file=page))
    return page.getvalue()


def whole_story(name, seed, **rule):
    game, size, start = dealt(name, seed, **rule)
    end = finished(start, seed)
    return end, story_of(game, size, start, end.history, end.winners)


@pytest.mark.parametrize("name", GAMES)
def test_a_game_may_stop_at_any_move(name):
    game, size, start = dealt(name, 1)
    history, before = finished(start).history, state(start)
    for length in range(min(len(history), 18)):
        story = story_of(game, size, start, history[:length], [])
        assert f"stopped here, with {NAMES[history[length].seat]} to move" in story
        assert story.endswith("Nobody wins.\n")
    assert state(start) == before


@pytest.mark.parametrize("name", [name for name in GAMES if name != "crazy-eights"])
@pytest.mark.parametrize("seed", range(4))
def test_no_card_is_named_before_everyone_has_seen_it(name, seed):
    game, _, start = dealt(name, seed, to=2 if name in ("euchre", "whist") else 30)
    narrator = Narrator(game, start, NAMES, reveal=False)
    position, seen = narrator.position, set(start.face_up())

    def named(lines):
        pieces = [piece for line in lines for piece in line]
        return set(map(Card, re.findall(r"\b[2-9TJQKA][CDHS]\b", " ".join(map(str, pieces)))))

    assert named(narrator.opening()) <= seen
    for move in (turn.move for turn in finished(start, seed).history[:140]):
        number, lines = position.deal_number(), narrator.play(move)
        seen |= {move} if isinstance(move, Card) else set()
        assert named(lines) <= seen | set(position.face_up())
        if position.deal_number() != number:
            seen = set(position.face_up())


def test_a_replay_shows_the_secrets():
    end, story = whole_story("hearts", 1, **{"pass": "left"})
    assert len(re.findall(r"\w+ gives \w\w \w\w \w\w to \w+\.", story)) == 4
    assert "Cards are passed to the left." in story
    assert sum(map(int, re.findall(r"takes it, with (\d+) point", story))) == 26
    end, story = whole_story("euchre", 1)
    (buried,) = (m.value for _, m in end.history if isinstance(m, Said) and m.kind == "bury")
    assert f"and buries {buried}." in story


def test_partners_score_and_win_together():
    end, story = whole_story("spades", 1)
    winners = ["Ann and Cy", "Bob and Di"][end.winners[0]]
    assert story.endswith(
        f"Ann and Cy  {end.scores[0]} points\nBob and Di  {end.scores[1]} points\n{winners} win.\n"
    )
    assert story.count(" bids ") == 4


def test_a_match_shows_each_deal_with_its_hands_and_its_score():
    _, story = whole_story("oh-hell", 1, series="down")
    assert re.findall(r"^Deal (\d)\nSeat 0", story, re.MULTILINE) == ["1", "2", "3", "4"]
    assert story.count("This deal: ") == story.count("Match score: ") == 4
    assert "The match is over after 4 deals." in story


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_option_changes_the_rules_that_are_shown(game):
    for option in game.options:
        values = [option.default, *option.values[-2:]]
        texts = {tuple(game.words.rules(game.size(4, rule={option.name: v}))) for v in values}
        assert len(texts) == len(set(values))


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
    [("cardsim.games", "rich|typer|numpy"), ("cardsim.display.story", "numpy|pandas")],
)
def test_words_are_cheap_to_import(module, heavy):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert not [name for name in loaded if re.fullmatch(heavy, name)]
