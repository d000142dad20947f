"""Whole keyboard games through pipes, with the slips that people make."""

import io
import re
import sys

import pytest
from playthrough import deal, finished

import cardsim
from cardsim import DRAW, PASS, BotFault, Card, Suit, UsageError, eights_view, trick_view
from cardsim.core.words import Slip
from cardsim.games import GAMES, game_of
from cardsim.games.eights import EIGHTS

TWO_PEOPLE = ["2", "Ann", "Bob"]
SLIPS = ["", "0", "999", "9" * 5000, "-1", "1.5", "zz", "[/bold]", "\x00\x1b[A", "🂡", "help"]
# Tries everything in turn, and so gets through any game.
PERSISTENT = [*map(str, range(1, 30)), "s", "draw", "pass"] * 150


@pytest.fixture
def sit(monkeypatch, capsys):
    """Plays with the given lines as the input, and returns the result and the output."""

    def play(lines, *bots, encoding="utf-8", **options):
        typed = lines if isinstance(lines, bytes) else "\n".join([*lines, ""]).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding))
        return cardsim.play(bots, **{"seed": 1, **options}), capsys.readouterr().out

    return play


def answer(typed, view):
    (move,) = game_of(view).words.read_typed(typed, view, [])
    return move


HOLDING = eights_view("2C 8C 5D TH QH QH", "5H")


@pytest.mark.parametrize(
    ("move", "spellings"),
    [
        (
            Card("QH"),
            ["5", "6", "05", "5)", "\uff15", "qh", "Q♥", "q h", "Play the Queen of Hearts."],
        ),
        (Card("TH"), ["4", "10 h", "10H", "th", "ten of hearts"]),
        (Card("5D"), ["3", "5d", "5 d"]),
        (DRAW, ["d", "D", "draw", "Draw!"]),
    ],
)
def test_ways_to_type_a_move(move, spellings):
    assert {answer(typed, HOLDING) for typed in spellings} == {move}


def test_d_is_diamonds_only_when_a_suit_is_wanted():
    view = eights_view("2C", "8H", naming=True)
    assert {answer(typed, view) for typed in ["d", "Diamonds", "diamond", "♦"]} == {Suit.DIAMONDS}
    assert answer("p", eights_view("2C", "KH", stock_size=0)) is PASS


@pytest.mark.parametrize(
    ("view", "typed", "reason"),
    [
        (HOLDING, "2c", "2C does not go on 5H. Play H, a card of the same rank or an eight."),
        (HOLDING, "ah", "You do not hold AH."),
        (HOLDING, "7", "No card has that number. Type a number from 1 to 6"),
        (HOLDING, "hearts", "Which card of H?"),
        (HOLDING, "darw", "Did you mean draw?"),
        (HOLDING, "pass", "cannot pass while you can play"),
        (eights_view("2C", "KH"), "pass", "cannot pass while there are cards to draw"),
        (eights_view("2C", "KH", stock_size=0), "d", "The stock is empty"),
        (eights_view("2H", "8H", suit="S"), "2h", "Play S or an eight."),
        (eights_view("2H", "8H", naming=True), "draw", "Name a suit"),
        (eights_view("2H", "8H", naming=True), "1", "Name a suit"),
        (trick_view("2C 3H", "KH"), "2c", "You must follow H while you hold any: 3H."),
        (trick_view("2C 3H"), "d", "You cannot draw in this game"),
    ],
)
def test_an_illegal_move_is_explained(view, typed, reason):
    with pytest.raises(Slip) as slip:
        answer(typed, view)
    assert reason in "".join(map(str, slip.value.line))


@pytest.mark.parametrize("game", ["tricks", "crazy-eights"])
def test_no_slip_costs_a_turn(sit, game):
    end = finished(deal(GAMES[game], 2, seed=1, hand_size=6))
    lines = [line for _, move in end.history for line in [*SLIPS, str(move)]]
    sitting, out = sit(TWO_PEOPLE + lines, game=game, hand_size=6)
    assert (sitting.history, sitting.winners) == (end.history, end.winners)
    assert "How to play" in out
    assert re.search(r"(Ann wins|Bob wins|Ann and Bob share the win)\.\nThe seed was 1\.", out)


def test_a_turn_shows_the_player_the_face_up_card_and_the_numbered_hand(sit):
    start = deal(EIGHTS, 2, seed=1)
    _, out = sit(TWO_PEOPLE)
    turn = out.split("Ann's turn")[1]
    assert f"Face-up card: {start.face_up()}" in turn
    held = sorted(start.hands[0], key=lambda card: (card.suit, card.rank))
    assert re.findall(r"(\d+)\) (\w\w)(\*?)", turn) == [
        (str(number), str(card), "*" * (card in start.moves)) for number, card in enumerate(held, 1)
    ]


def test_tricks_shows_the_leftovers_the_trick_and_the_tricks_won(sit):
    sitting, out = sit(["1", "Ann", *PERSISTENT], "highest-card", "highest-card", game="tricks")
    assert len(set(sitting.names)) == 3
    assert sum(sitting.scores) == 17
    assert f"Face-up leftovers: {deal(GAMES['tricks'], 3, seed=1).face_up()}" in out
    assert re.search(r"Tricks won: Ann \(\d+\), highest-card \([1-9].*\nTrick so far: ", out)


def first_game(wanted, **options):
    games = ((seed, finished(deal(EIGHTS, 2, seed, 2, 1), **options)) for seed in range(999))
    seed, end = next((seed, end) for seed, end in games if wanted(end))
    lines = TWO_PEOPLE + [str(move) for _, move in end.history]
    return end, lines, {"seed": seed, "hand_size": 2, "decks": 1}


def test_an_eight_asks_for_a_suit_unless_it_is_the_last_card(sit):
    def wanted(end):
        moves = [move for _, move in end.history]
        return Suit.DIAMONDS in moves and str(moves[-1])[0] == "8"

    end, lines, options = first_game(wanted)
    _, out = sit(lines, **options)
    assert out.count("Name a suit") == sum(isinstance(move, Suit) for _, move in end.history)
    assert re.search(r"Face-up card: 8\w, acting as diamonds", out)
    name = ["Ann", "Bob"][end.winners[0]]
    assert out.index(f"{name} has one card left!") < out.index(f"{name} wins.")


def test_a_blocked_game_is_announced(sit):
    end, lines, options = first_game(lambda end: 0 not in end.scores, draws=0.7)
    sitting, out = sit(lines, **options)
    assert "the game is blocked" in out
    assert sitting.winners == end.winners


@pytest.mark.parametrize("game", ["tricks", "crazy-eights"])
def test_a_hint_rates_legal_moves_and_changes_nothing(sit, game):
    options = {"game": game, "hand_size": 3}
    bot = GAMES[game].lineup[0]
    unaided, _ = sit(["1", "Ann", *PERSISTENT], bot, **options)
    aided, out = sit(["1", "Ann", "hint", "HINT", *PERSISTENT], bot, **options)
    assert aided == unaided
    assert aided.winners
    hints = re.findall(r"Estimated chance of winning: (.*)", out)
    assert hints[0] == hints[1]
    assert re.fullmatch(r"(\w+ \d+%(, )?)+", hints[0])


def test_a_bots_cards_stay_hidden_until_played(sit):
    sitting, out = sit(["1", "Ann", *PERSISTENT], "save-eights", decks=1)
    position = deal(EIGHTS, 2, seed=1, decks=1)
    for _, move in sitting.history:
        position.play(move)
    assert "save-eights draws" in out
    hidden = {str(card) for card in [*position.hands[1], *position.face_down()]}
    assert hidden
    assert not hidden & set(re.findall(r"\w+", out))


def test_the_number_of_players_and_their_names_are_asked_until_they_fit(sit):
    counts = ["", "1", "15", "9" * 5000, "2.5", " Four "]
    sitting, out = sit([*counts, " Zoe\u0308  K ", "zoë k", "x" * 99, "", "[bold]", "\x1b[DAl\x07"])
    assert sitting.names == ["Zoë K", "Player 2", "[bold]", "Al"]
    assert out.count("Type a number from 2 to 14") == 5
    assert "--bot" in out
    assert "zoë k is already playing" in out


def test_only_as_many_people_are_offered_as_the_deck_can_serve(sit):
    assert "(1 to 6)" in sit([], "blocker", decks=1)[1]


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
def test_piped_text_may_have_a_byte_order_mark_crlf_and_bad_bytes(sit, encoding):
    typed = "\ufeff2\r\nZoë\r\n".encode() + b"B\x81b\r\n\xff\xfe\r\nd\r\nd"
    sitting, _ = sit(typed, encoding=encoding)
    assert sitting.names == ["Zoë", "B\ufffdb"]
    assert sitting.history == [(0, DRAW)] * 2


@pytest.mark.parametrize("last", [[], [" QUIT ", "d"]], ids=["end of input", "quit"])
@pytest.mark.parametrize("lines", [[], ["2", "Ann"], TWO_PEOPLE])
def test_leaving_at_any_prompt_shows_the_seed(sit, lines, last):
    sitting, out = sit(lines + last, seed=None)
    assert not sitting.history
    assert not sitting.winners
    assert out.endswith(f"--seed {sitting.seed}.\n")


@pytest.mark.parametrize(
    ("bots", "options", "reason"),
    [
        (["blocker"] * 14, {}, "at most 13 bots"),
        (["blokker"], {}, "blocker"),
        ([], {"hand_size": 52}, "from 1 to 51"),
        ([], {"game": "tricks", "decks": 2}, "--decks must be 1"),
        ([], {"game": "snap"}, "no game"),
    ],
)
def test_bad_usage_is_refused_before_any_question(sit, capsys, bots, options, reason):
    with pytest.raises(UsageError, match=reason):
        sit(TWO_PEOPLE, *bots, **options)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("play(self, view): return 1 / 0", "ZeroDivisionError"),
        ("play(self, view): raise SystemExit", "SystemExit"),
        ("play(self, view): return None", "None"),
        ("play(self, view): return (view.unseen - view.hand).lowest()", "[Ll]egal"),
    ],
)
def test_a_faulty_bot_ends_the_game_and_is_named(sit, capsys, tmp_path, method, cause):
    file = tmp_path / "bot.py"
    file.write_text(f"import cardsim\nclass Clumsy(cardsim.EightsPlayer):\n  def {method}\n")
    with pytest.raises(BotFault, match=f"(?s)clumsy .*{cause}"):
        sit(["1", "Ann", *PERSISTENT], str(file))
    assert "--seed 1" in capsys.readouterr().out


def test_a_program_can_take_a_seat(sit, tmp_path):
    file = tmp_path / "first.py"
    file.write_text(
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    legal = json.loads(line).get('legal')\n"
        "    print(json.dumps({'move': legal[0]} if legal else {'protocol': 1}), flush=True)\n"
    )
    sitting, _ = sit(["1", "Ann", *PERSISTENT], f'first=exec:"{sys.executable}" "{file}"')
    assert sitting.names == ["Ann", "first"]
    assert sitting.winners


def test_the_command_plays_through_pipes_without_unicode(cli):
    typed, plain = "\n".join(["1", "Zoë", "Q♥", *PERSISTENT]), {"PYTHONIOENCODING": "ascii"}
    done = cli("play", "--seed", 1, "--bot", "blocker", input=typed, env=plain)
    assert re.search(r"(Zo\?|blocker) wins\.", done.stdout)
    assert done.stdout.isascii()
    assert "\x1b" not in done.stdout
    assert not done.stderr
