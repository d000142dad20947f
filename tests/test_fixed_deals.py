"""`--deal`, `cardsim.position`, and positions as values."""

import json
import pickle
import shlex
from collections import Counter

import pytest
from bots import CHECKOUT, csv_bytes, played_bytes, record, write
from scipy.stats import chisquare

import cardsim
from cardsim import Card, Cards, Rng, UsageError
from cardsim.games import GAMES
from cardsim.runs.settings import checked_settings

EXAMPLES = CHECKOUT / "docs" / "examples" / "games"
EVERY_GAME = [*GAMES, *sorted(EXAMPLES.glob("*.py"))]

TWO_PACKS = """
    from cardsim import Deck, Rules

    class TwoPacks(Rules):
        players = 3
        deck = "A A K K"

        def deal(self, deck, rng):
            deck.shuffle(rng)
            cards, self.turn = list(deck), rng.below(3)
            self.hands = [cards[(seat + self.turn) % 3 : 12 : 3] for seat in range(3)]

        def legal(self):
            return self.hands[self.turn]

        def play(self, card):
            self.turn = None

        def score(self, seat):
            return 0
"""


def deals(game, text, count, **table):
    settings = checked_settings(game, None, 1, 0, deal=text, **table)
    deal, size = settings.dealing, settings.size
    return [deal(size, Rng(number)) for number in range(count)]


@pytest.mark.parametrize("game", EVERY_GAME, ids=lambda game: getattr(game, "stem", game))
def test_fixed_cards_stay_and_the_rest_are_even(game):
    starts = deals(game, "AS KS / ? / QH / ?", 400)
    assert all(Cards("AS KS") <= s.hands[0].cards and "QH" in s.hands[2] for s in starts)
    free = Counter(card for start in starts for card in start.hands[1] if card.rank == 11)
    assert len(free) == 4
    assert chisquare(list(free.values())).pvalue > 0.001


def test_a_game_with_doubles_that_shuffles_and_deals_in_its_own_way():
    starts = deals(write("two.py", TWO_PACKS), "AS AS AH / KH ? / ?", 600)
    assert all(Cards("AS AS AH") <= s.hands[0].cards and "KH" in s.hands[1] for s in starts)
    # Twelve cards are left: one AH, one KH and two of each of five others.
    fourth = Counter((start.hands[0].cards - "AS AS AH")[0] for start in starts)
    expected = [50 if str(card) in ("AH", "KH") else 100 for card in fourth]
    assert chisquare(list(fourth.values()), expected).pvalue > 0.001


def test_the_turned_card_of_whist_is_any_of_the_dealers():
    turned = Counter(str(start.face_up()) for start in deals("whist", "? / ? / ? / AS KS", 1300))
    assert 70 < turned["AS"] < 130
    for start in deals("whist", "? / ? / ? / AS KS; turned=2H", 5):
        assert (start.face_up(), start.turn) == (Cards("2H"), 0)
        assert Cards("AS KS 2H") <= start.hands[3].cards


def test_the_other_parts_of_a_deal():
    start = cardsim.position("?; top 8h; stock = 2c 3c", game="crazy-eights")
    assert (start.face_up(), start.face_down()[:2]) == (Cards("8H"), [Card("2C"), Card("3C")])
    start = cardsim.position(
        "?; pass=across; dealer=1; scores=9,0,0,5", game="hearts", rule="to=50"
    )
    view = start.view(Rng(0))
    assert (view.seat, view.passing, view.scores) == (2, 2, (9, 0, 0, 5))


def test_only_the_first_deal_of_a_match_is_fixed():
    run = cardsim.tournament(game="euchre", rule="to=10", deal="JH JD AH KH", games=2, seed=1)
    first, second, *_ = cardsim.replay(run, 0).deals[0]
    assert {"JH", "JD", "AH", "KH"} <= set(first["hands"][0])
    assert not any({"JH", "JD", "AH", "KH"} <= set(hand) for hand in second["hands"])
    assert (first["dealer"], second["dealer"]) == (3, 0)


@pytest.mark.parametrize("game", ["tricks", EXAMPLES / "briscola.py"], ids=["tricks", "briscola"])
def test_a_run_keeps_its_deal(cli, game):
    asked = {"game": game, "deal": "a♠, k♠ / ? / ? / 2h", "seed": 1}
    whole = cardsim.tournament(**asked, games=48, out="whole")
    assert (record("whole")["format"], whole.record.settings.players) == (4, 4)
    cardsim.resume(cardsim.tournament(**asked, games=24, out="part"), games=48)
    assert played_bytes("part") == played_bytes("whole")
    assert cardsim.reproduce(whole)["matches"].all()
    games = cardsim.replay(whole, "0-3")
    assert all({"AS", "KS"} <= set(hands[0]) for hands in games.hands)
    assert len({seats[0] for seats in games.strategies}) > 1
    cli(*shlex.split(whole.command)[1:], "--out", "again")
    assert csv_bytes("again") == csv_bytes("whole")


def test_a_run_without_a_deal_is_as_before_and_an_edited_deal_is_noticed():
    cardsim.tournament(games=4, seed=1, out="plain")
    assert (record("plain")["format"], "deal" in record("plain")["settings"]) == (2, False)
    cardsim.compare("highest-card", "long-suit", deal="AS", games=16, seed=1, out="fixed")
    data = record("fixed")
    data["settings"]["deal"] = data["settings"]["deal"].replace("AS", "KS")
    write("fixed/run.json", json.dumps(data))
    with pytest.raises(UsageError, match=r"run\.json"):
        cardsim.resume("fixed", games=32)


def test_a_fixed_deal_at_the_keyboard(cli):
    words = ("play", "--game", "tricks", "--bot", "highest-card", "--deal", "AS KS / 2S 3S")
    assert "2 tricks" in cli(*words, input="1\nAnn\nAS\nKS\n").stdout


@pytest.mark.parametrize(
    ("deal", "asked", "words"),
    [
        ("AS / AS", {}, "AS is given twice, in hand 1 and in hand 2"),
        ("AS AS / AS", {"game": "crazy-eights"}, "AS is given three times"),
        ("AS / XX", {}, "'XX' is not a card"),
        ("AS / ?", {"players": 3}, "2 hands, and --players is 3"),
        ("AS / ?", {"game": "hearts"}, "2 hands, and hearts is for 3 to 5"),
        ("AS KS / ?", {"hand_size": 1}, "Hand 1 has 2 cards, and each player is dealt only 1"),
        ("2S", {"game": "euchre"}, "deck has no 2S"),
        ("?; turned=2S", {}, "room for none"),
        ("AS; turned=AS", {"game": "whist"}, "AS is given twice"),
        ("?; turnd=2S", {}, "Did you mean turned"),
        ("?; dealer=4", {}, "a seat from 0 to 3"),
        ("?; dealer=1", {"game": "crazy-eights"}, "`dealer` does not apply"),
        ("AS KS QS JS", {"game": EXAMPLES / "briscola.py"}, "hand 1 has room for 3, not 4"),
        ("AS AH AD AC", {"game": EXAMPLES / "go_fish.py"}, "does not leave them"),
        ("AS / KS / QS / JS", {"game": "hearts"}, "Each hand needs 13 cards"),
        ("AS AH 2C / KS KH", {}, "differ in size: they have 3 and 2 cards"),
        ("AS 2H / KS 3H", {"played": "AS 3H"}, "Move 2 .* must follow S"),
        ("AS 2H / KS 3H", {"played": "1"}, "Name a card"),
        ("AS / KS", {"played": "AS KS QS"}, "over after move 2"),
        (["AS"], {}, "A deal is text"),
    ],
)
def test_an_impossible_deal_is_refused(deal, asked, words):
    with pytest.raises(UsageError, match=words):
        cardsim.position(deal, **asked)


@pytest.mark.parametrize("game", EVERY_GAME, ids=lambda game: getattr(game, "stem", game))
def test_positions_are_values(game):
    now, rng, seen = cardsim.position("?", game=game, seed=1), Rng(1), {}
    assert now != cardsim.position("?", game=game, seed=2)
    assert now != "AS"
    words, start = checked_settings(game, None, 1, 0).rules.words, now.copy()
    while not now.over and len(seen) < 30:
        assert now not in seen
        seen[now.copy()], key = len(seen), now.key()
        assert seen[now] == seen[pickle.loads(pickle.dumps(now))] == len(seen) - 1
        now.play(rng.choice(now.moves))
        assert key != now.key()
    moves = [text for _, text in words.history_text(now.history, start)]
    assert cardsim.position("?", game=game, seed=1, played=moves) == now


def test_the_order_of_earlier_tricks_does_not_count():
    deal = "AS AH 2C / KS KH 3C"
    one, other = (cardsim.position(deal, played=p) for p in ("AS KS AH KH", "AH KH AS KS"))
    assert len({one, other}) == 1
    assert one.scores == [2, 0]
    assert one != cardsim.position(deal, played="AS KS AH KH", rule="goal=fewest")
