"""What a Rules game says to people and to programs, and the starters for users' games."""

import io
import json
import re
import runpy
import shutil
from functools import cache
from pathlib import Path

import pytest
from rich.console import Console
from test_keyboard import sit  # noqa: F401

import cardsim
from cardsim import Card, Cards, GameError, Rng, Rules, Suit, UsageError
from cardsim.bots.remote.protocol import question
from cardsim.bots.starters import starter_bot
from cardsim.core.tracebacks import describe_answer
from cardsim.core.words import Slip
from cardsim.display.keyboard.pages import show_menu
from cardsim.display.lines import say
from cardsim.display.story import Narrator, tell
from cardsim.games import find_game
from cardsim.games.custom.words.phrases import singular

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
NAMES = ["Ann", "Bob", "Cy", "Di"]
QH, QS, TH = Card("QH"), Card("QS"), Card("TH")


@cache
def example(name):
    return find_game(EXAMPLES / "games" / f"{name}.py")


def offering(moves, shown=None, **more):
    """A game of two moves, each of which is one of those given."""

    def deal(self, deck, rng):
        self.hands, self.secret, self.made = [[QH, QS, TH], [Card("2C")]], Card("7D"), []

    def play(self, move):
        self.made.append(move)
        self.turn = None if self.turn else 1

    methods = {"deal": deal, "play": play, "legal": lambda _: moves, "score": lambda _, seat: seat}
    methods |= {"players": 2, "visible": lambda _, seat: shown or {}}
    kind = type("Offer", (Rules,), methods | more)
    return kind._game("offer")


def start_of(game, players=2, **rule):
    return game.deal(game.size(players, rule=rule), Rng(1))


def printed(show, **options):
    page = io.StringIO()
    show(Console(file=page, width=80, markup=False, highlight=False, **options))
    return page.getvalue()


def text(lines, **options):
    return printed(lambda console: say(console, *lines), **options)


def told(game, start, moves, reveal=False):
    narrator = Narrator(game, start, NAMES[: start.players], reveal)
    return text([*narrator.opening(), *(line for move in moves for line in narrator.play(move))])


def menu(game, whole=False):
    shown = game.words.menu(start_of(game).view(Rng(0)), NAMES[:2], whole)
    return printed(lambda console: show_menu(console, shown))


def typed(line, game):
    """The move that a line makes, or what is said to it."""
    try:
        return game.words.read_typed(line, start_of(game).view(Rng(0)), NAMES[:2])[0]
    except Slip as slip:
        return text([slip.line])


def test_a_replay_tells_the_deal_the_moves_and_the_scores():
    game = example("go_fish")
    start = start_of(game, 3)
    end, rng = start.copy(), Rng(2)
    while not end.over:
        end.play(rng.choice(end.moves))
    story = printed(lambda to: tell(game, game.size(3), start, end.history, NAMES[:3], [0], to))
    assert "Seat 0  Ann  2C TD JD KD QH AH KS\n" in story
    assert "  Hand sizes: Ann (7), Bob (7), Cy (7)\n  Stock size: 31\n" in story
    assert "Move 1: Ann asks Cy for queens.\n  Cy hands over QS.\n" in story
    assert "  Bob has no kings. Go fish!\n  Ann gets 8D.\n" in story
    assert f"The game is over after {len(end.history)} moves." in story
    assert [game.words.score(n, game.size(3)) for n in (0, 1)] == ["0 books", "1 book"]


def test_units():
    units = ["points", "pennies", "losses", "cards left", "bonus", "gold"]
    assert [*map(singular, units)] == ["point", "penny", "loss", "card left", "bonus", "gold"]


def test_announcements_have_names_and_coloured_cards_but_no_markup():
    def deal(self, deck, rng):
        self.announce("Seats 0 and 1: seat 1 shows QH to seat 7 [bold]")

    game = offering([1], deal=deal)
    lines = game.words.opening(start_of(game), ["AS", r"\1"])
    assert text(lines) == "AS and \\1: \\1 shows QH to seat 7 [bold]\n"
    coloured = text(lines, force_terminal=True, no_color=False, color_system="standard")
    assert re.findall(r"\x1b\[31m(.*?)\x1b", coloured) in (["Q♥"], ["QH"])


def test_a_secret_move_is_told_only_when_all_is_revealed():
    game = example("president")
    start = start_of(game, 4, swap=True)
    gifts = ["give 8C", "give QD", "give TH", "give QH"]
    assert told(game, start, gifts) == "".join(f"{name}: give\n" for name in NAMES)
    assert "Ann: give 8C (the others see: give)" in told(game, start, gifts, reveal=True)


def test_the_wording_does_not_tell_a_bluff_from_the_truth():
    game = offering([QH, QS], public=lambda *_: QH, describe=lambda _, card: f"lays {card}")
    assert {told(game, start_of(game), [card]) for card in (QH, QS)} == {"Ann lays QH.\n"}


def test_a_description_cannot_show_hidden_cards_at_the_keyboard():
    game = offering(["flip", "stop"], describe=lambda self, move: f"{move}s at {self.secret}")
    assert "7D" not in menu(game) + told(game, start_of(game), ["flip"])
    assert "Ann flips at 7D." in told(game, start_of(game), ["flip"], reveal=True)


@pytest.mark.parametrize(
    ("describe", "error"), [(lambda *_: 1 / 0, "ZeroDivisionError"), (lambda *_: 3, "not return")]
)
def test_a_broken_description_is_the_games_error(describe, error):
    game = offering([1, 2], describe=describe)
    with pytest.raises(GameError, match=error):
        told(game, start_of(game), [1], reveal=True)


ALIKE = [
    *(QH, (QH,), "QH", "Card('QH')", Cards("QS TH"), (TH, QS), 7, "7", Suit.HEARTS, "H", (), ""),
    *("nothing", ("a", "b"), "a b", "a  b", ((QH, QS), (TH,)), ((QH,), (QS, TH)), None, "hearts"),
]


def test_every_move_has_its_own_text_which_plays_it():
    game = offering(ALIKE)
    start, words = start_of(game), game.words
    view = start.view(Rng(0))
    texts = words.legal_text(view)
    assert len(set(texts)) == len(ALIKE)
    assert "(QH QS) (TH)" in texts
    for move, written in zip(ALIKE, texts, strict=True):
        assert repr(words.read_reply(written, view)) == repr(typed(written, game)) == repr(move)
        end = start.copy()
        end.play(move)
        end.play(Suit.HEARTS)
        assert words.history_text(end.history, start) == [(0, written), (1, "Suit.HEARTS")]


MIXED = [TH, (QH, QS), ("ask", 1, QH.rank), ("ask", 1, 7), ("drop", QS), "draw", Suit.CLUBS]


@pytest.mark.parametrize(
    ("moves", "place", "lines"),
    [
        (MIXED, 0, ["1", "1)", "10h", "10 H", "T♥", "Play the ten of hearts."]),
        (MIXED, 1, ["qh qs", "QS,QH", "queen of spades and queen of hearts", "q q", "play qs qh"]),
        (MIXED, 2, ["ask 1 12", "ASK, 1, q", "a queens"]),
        (MIXED, 3, ["ask 7", "a 1 seven"]),
        (MIXED, 4, ["drop qs", "dro", "qs"]),
        (MIXED, 5, ["Draw!", "dra"]),
        (MIXED, 6, ["c", "clubs", "♣"]),
        ([0, 1, 2, "pass"], 1, ["1"]),
        ([("bid", 0), ("bid", 1), ("bid", 10)], 1, ["1", "b 1", "bid: 1"]),
        (["bid 2", "bid 1"], 1, ["1"]),
        ([-1, 1], 0, ["-1"]),
        ([(1, Suit.HEARTS), (3, Suit.HEARTS), (3, Suit.CLUBS)], 1, ["3h", "3 h", "3 hearts"]),
        ([("play", QH), ("discard", QH)], 0, ["play qh", "p"]),
        ([(QS,), (QH, QS)], 1, ["queens"]),
        (["hit", "hit hard"], 0, ["HIT"]),
    ],
)
def test_ways_to_type_a_move(moves, place, lines):
    game = offering(moves)
    assert {repr(typed(line, game)) for line in lines} == {repr(moves[place])}


@pytest.mark.parametrize(
    ("moves", "line", "answer"),
    [
        (MIXED, "dr", "That could be 5) drop QS or 6) draw. Which?"),
        (MIXED, "qh", "You cannot play QH now."),
        (MIXED, "2d", "You do not hold 2D."),
        (MIXED, "darw", "Did you mean draw?"),
        (MIXED, "9" * 5000, "No move has that number. Type a number from 1 to 7"),
        (MIXED, "", "Type a number"),
        ([("play", QS), ("discard", QH)], "play qh", "not one of your moves"),
        ([2, 3], "1", "Type a move such as 2"),
        (["pass"], "x", "Your only move is 1) pass."),
    ],
)
def test_a_wrong_answer_is_explained(moves, line, answer):
    assert answer in typed(line, offering(moves))


def test_a_described_move_is_listed_and_typed_in_those_words():
    game = example("go_fish")
    assert "1) asks Bob for twos" in menu(game)
    assert {typed(line, game) for line in ("ask bob for twos", "bob 2", "twos")} == {("ask", 1, 2)}


def test_long_menus_stay_short():
    assert "bid 0 to bid 999" in menu(offering([("bid", n) for n in range(1000)]))
    game = offering([*(("put", a, b) for a in range(20) for b in range(20)), "pass"])
    assert len(menu(game).splitlines()) < 12
    assert re.search(r"401\) pass\nThere are 401 moves", menu(game))
    assert "400) put 19 19" in menu(game, whole=True)
    assert typed("put 7", game).endswith(" more. Which?\n")


def test_what_is_visible_is_readable():
    shown = {"bids": [3, None], "trick": [QH, TH], "dealer": 1, "open": True, "melds": [[QH, QS]]}
    game = offering([("ask", 1, 5), "pass"], shown | {"by_suit": {Suit.CLUBS: []}})
    assert text(game.words.situation(start_of(game).view(Rng(0)), NAMES[:2])).splitlines() == [
        "Bids: Ann (3), Bob (none)",
        "Trick: QH TH",
        "Dealer: Bob",
        "Open: yes",
        "Melds: (QH QS)",
        "By suit: clubs (none)",
        "Seats: Ann (0), Bob (1)",
    ]


WORDY = """
from cardsim import Card, Rules, Suit

class Wordy(Rules):
    players = 2
    def deal(self, deck, rng):
        self.hands, self.won = deck.deal(2, 2), [0, 0]
    def legal(self):
        return ["hearts", "quit", "help", Card("QH"), Suit.CLUBS, ("win", 1, 2)]
    def play(self, move):
        self.won[self.turn] = 2 if isinstance(move, tuple) else isinstance(move, Card)
        self.turn = None if self.turn else 1
    def score(self, seat):
        return self.won[seat]
"""


@pytest.fixture
def wordy():
    Path("wordy.py").write_text(WORDY)
    return "wordy.py"


def test_a_person_alone_has_hints_and_a_worthy_opponent(sit, wordy):  # noqa: F811
    result, shown = sit(["1", "Ann", "hint", "/help", "quit"], game=wordy)
    assert result.history[0].move == "quit"
    assert "chance of winning: win 1 2: " in shown
    assert "Here quit is a move. For the command, type /quit." in shown
    assert shown.count("How to play Wordy") == 2
    assert shown.count("ismcts wins.") == 1


def test_json_reviews_and_comparisons_write_moves_as_text(wordy):
    Path("card.py").write_text(
        "from cardsim import RulesPlayer\nclass Queen(RulesPlayer):\n"
        "    def choose(self, view): return view.moves[3]"
    )
    run = cardsim.compare("first-move", "card.py", game=wordy, games=8, seed=1, workers=1)
    assert {(each["a"], each["b"]) for each in run.examples} == {("hearts", "QH")}
    first = cardsim.replay(run, 0, review=0).iloc[0]
    assert {move for _, move in first["moves"]} <= {"hearts", "QH", "C", "win 1 2", "quit", "help"}
    assert [each["better"] for each in first["review"]] == ["win 1 2"]


def test_a_program_is_sent_text_and_json():
    shown = {"top": QH, "by": {QH: Suit.CLUBS, 1: Cards("2C"), (1, 2): None}, "rank": QH.rank}
    game = offering([Suit.CLUBS, ("give", QH)], shown, public=lambda _, move: "give")
    position = start_of(game)
    position.play("give QH")
    sent = json.loads(json.dumps(question(game, position.view(Rng(0)), True)))
    assert (sent["legal"], sent["history"]) == (["C", "give QH"], [[0, "give"]])
    assert sent["visible"] == {"top": "QH", "by": {"QH": "C", "1": ["2C"], "1 2": None}, "rank": 12}


def test_a_program_answers_with_text_a_number_or_a_list():
    moves = [1, ("ask", 2, QH), Cards("QH QS"), Suit.HEARTS]
    game = offering(moves)
    view = start_of(game).view(Rng(0))
    replies = [1, ["ask", 2, "qh"], ["QS", "QH"], "h"]
    assert [game.words.read_reply(reply, view) for reply in replies] == moves
    for reply in (True, 2, ["ask", 2], "x" * 9999):
        with pytest.raises(Slip) as slip:
            game.words.read_reply(reply, view)
        assert 'were "1", "ask 2 QH", "QH QS", "H"; answer with' in slip.value.line[0][:200]


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_the_example_program_plays_a_rules_game(wordy):
    program = f'exec:node "{EXAMPLES / "bot.js"}"'
    run = cardsim.tournament([program, "random"], game=wordy, games=2, seed=1, workers=1)
    assert run.faults.empty


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (None, "is a return missing?"),
        ("ask 1 7", "write it as ('ask', 1, 7)"),
        ((QS, QH), "write it as (Card('QH'), Card('QS'))"),
        ("3", "write it as 3"),
        ("x" * 9999, "return one of view.moves"),
    ],
)
def test_a_fault_is_short_and_says_what_to_return(answer, advice):
    said = describe_answer(start_of(offering([*MIXED, *range(1, 999)])).view(Rng(0)), answer)
    assert re.search(r"were Card\('TH'\), .* and \d+ more; ", said)
    assert said.endswith(advice)


def test_the_starter_game_is_named_after_its_file_and_can_be_played():
    game = find_game(cardsim.new("my_game", rules=True))
    assert game.words.title == "My Game"
    for players in game.seats:
        position = start_of(game, players)
        while not position.over:
            position.play(position.view(Rng(0)).moves[0])
        assert max(position.scores) > 0
    with pytest.raises(UsageError, match="only one"):
        cardsim.new("other.py", rules=True, game="hearts")


VARIANT = "from cardsim import TrickRules\nclass Mine(TrickRules):\n    {}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (WORDY, "('win', 1, 2)"),
        (WORDY.replace('"help"', r"""'\\N\"\"\"$x'"""), "(RulesPlayer)"),
        (VARIANT.format("passing = 'left'; lowest_wins = True"), "(HeartsPlayer)"),
        (VARIANT.format("trumps = 'called'; teams = go_alone = True; hand_size = 5"), "def bury"),
        (VARIANT.format("bids = True; trumps = 'highest bidder'"), "def bid"),
    ],
    ids=["rules", "odd text", "passing", "calling", "bidding"],
)
def test_a_starter_bot_plays_its_game(source, expected):
    Path("mine.py").write_text(source)
    game = find_game("mine.py")
    Path("bot.py").write_text(code := starter_bot("Bot", game))
    assert expected in code
    bot = runpy.run_path("bot.py")["Bot"]()
    assert all(hasattr(bot, decision) for decision in game.decisions)
    position = start_of(game, game.seats[0])
    while not position.over:
        view = position.view(Rng(0))
        for move in view._made(view.ask(bot)):
            position.play(move)
