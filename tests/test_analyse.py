"""`analyse`: its figures, its stopping rule, its bots and its output."""

import json

import numpy as np
import pytest
from bots import CHECKOUT, bot, write
from endings import ending, misses, opening, rules_ending

import cardsim
from cardsim import BotFault, Rng, UsageError
from cardsim.analysis.choice import Race
from cardsim.core.position import WIN
from cardsim.games import GAMES
from cardsim.search import estimates

EXAMPLES = CHECKOUT / "docs" / "examples" / "games"
FULL = "AS KS 4S 2H 7H 9H JH 3D 4D QD 5C 6C TC"


@pytest.mark.parametrize("seed", range(3))
def test_a_tiny_game_has_its_exact_values(seed):
    asked, exact = opening(seed)
    frame = cardsim.analyse(**asked, effort=0.2)
    assert not any(misses(frame, exact))
    assert (frame.ci_high - frame.ci_low).max() < 0.15
    assert max(exact, key=exact.get) in frame.attrs["best"]


@pytest.mark.parametrize(
    ("game", "player", "rule"), [("hearts", "low-card", "pass=none"), ("spades", "bid-three", ())]
)
def test_an_ending_has_its_exact_values(game, player, rule):
    asked, exact = ending(game, player, 3, 2, rule)
    assert not any(misses(cardsim.analyse(**asked, effort=0.2), exact))


def test_an_ending_of_a_rules_game_has_its_exact_values():
    asked, exact = rules_ending(1)
    assert not any(misses(cardsim.analyse(**asked, effort=0.1), exact))


def test_intervals_hold_at_the_stop_when_deals_are_related():
    """Two equal moves and a worse one, on chains that mostly repeat their last deal."""
    rng, size, truth = np.random.default_rng(1), GAMES["tricks"].size(4), [0.3, 0.3, 0.2]
    wrong_winners = missed = 0
    for _ in range(150):
        race = Race(3, 32, size, "wins", None)
        for more in (8, 8, 8, 16, 24, 32):
            wins = rng.binomial(
                more // 8, [[truth[n]] for n in race.running], (len(race.running), 32)
            )
            race.add([[8 * WIN * w, 8 * w, 0 * w, [0, 1, 0, 0]] for w in wins], more)
            if race.look():
                break
        results = race.results()
        wrong_winners += any(r.standing == "worse" and r.choice < 2 for r in results)
        missed += sum(
            not r.figures["wins"].low <= truth[r.choice] <= r.figures["wins"].high for r in results
        )
    assert wrong_winners <= 0.05 * 150
    assert missed <= 0.05 * 450


def test_equal_cards_are_too_close_whatever_the_seed():
    frames = [cardsim.analyse("A♠, ks 4S", seed=seed, effort=0.3) for seed in (1, 2, 3, 3)]
    assert {(f.attrs["verdict"], *f.attrs["best"]) for f in frames} == {("close", "KS", "AS")}
    assert frames[2].equals(frames[3])
    assert not frames[0].equals(frames[1])
    assert frames[0].standing.tolist() == ["best", "close", "worse"]


def test_too_little_work_is_called_unsettled():
    frame = cardsim.analyse(FULL, effort=0.001)
    assert frame.attrs["verdict"] == "unclear"
    assert frame.attrs["risk"] > frame.attrs["margin"]


def test_a_pass_is_three_cards_and_gets_rid_of_bare_high_spades():
    frame = cardsim.analyse("AS KS QS 2H 3H 4H 2D 3D 4D 5D 3C 4C 5C", game="hearts", effort=0.3)
    assert (frame.attrs["choices"], frame.attrs["by"]) == (286, "score")
    assert frame.move[0] == "give:QS give:KS give:AS"


def test_a_match_is_played_to_its_end():
    asked = {"hand": "JH JD AH KH QH", "turned": "9H", "played": "h", "rule": "to=10"}
    alone, together = cardsim.analyse(**asked, game="euchre", scores="6,9", effort=0.1).itertuples()
    assert (alone.move, alone.chance, alone.score) == ("alone", 1, 10)
    assert 0.1 < together.chance < 0.6  # It leaves us behind, at 8 to 9, but not beaten.


@pytest.mark.parametrize("game", [*GAMES, *(path.name for path in sorted(EXAMPLES.glob("*.py")))])
def test_any_move_of_a_run_is_judged_by_what_its_seat_saw(game):
    run = cardsim.tournament(game=game if game in GAMES else EXAMPLES / game, games=4, seed=1)
    frame = cardsim.analyse(run, 2, move=14 if game != "euchre" else 1, effort=0.01)
    assert frame.played.sum() == 1
    assert ((frame.ci_low <= frame.chance) & (frame.chance <= frame.ci_high)).all()


def test_hidden_cards_change_nothing():
    deals = ("AS 4S 7H / KS 2H 3C / 5S 9H 9C", "AS 4S 7H / 5S 9H 3C / KS 2H 9C")
    one, other = (cardsim.analyse(cardsim.position(deal), effort=0.05) for deal in deals)
    assert one.equals(other)


def test_bots_meet_the_whole_deal_and_see_only_their_views():
    source = """
        from cardsim import SpadesPlayer

        class Keeper(SpadesPlayer):
            def bid(self, view):
                self.dealt = view.hand
                return 1

            def lead(self, view):
                assert len(self.dealt) == 13 and view.hand <= self.dealt and view.bids[0] == 4
                return view.legal.lowest()

            follow = discard = lead
    """
    asked = {"game": "spades", "played": "4 3 2 nil 2D", "against": write("keeper.py", source)}
    assert len(cardsim.analyse(FULL, **asked, effort=0.01)) == 3


def test_other_peoples_bots_are_isolated_and_forget_each_deal():
    body = """
        if len(view.hand) == 6:
            assert view.hand not in MET, "met twice"
            MET.append(view.hand)
        assert "SECRET_WORD" not in os.environ
        return view.legal.lowest()
    """
    bot("class/spy.py", body, top="MET = []")
    asked = {"hand": "AS KS 4S 2H 3H 9D", "players": 2, "against": "class", "effort": 0.005}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SECRET_WORD", "1")
        assert len(cardsim.analyse(**asked)) == 6
        with pytest.raises(BotFault, match=r"bot \(seat 1\) raised AssertionError"):
            cardsim.analyse(**asked, trust=True)


def test_a_bot_that_hangs_is_named():
    with pytest.raises(BotFault, match=r"bot \(seat 0\) took over 0.1 s"):
        cardsim.analyse("AS 4S", then=bot("slow.py", "time.sleep(60)"), move_time=0.1)


def test_an_isolated_bot_joins_a_rules_game_in_our_own_seat():
    source = (
        "from cardsim import RulesPlayer\nclass Any(RulesPlayer):\n    def choose(self, view):\n"
    )
    mine = write("mine.py", source + "        return view.moves[0]\n")
    asked = {"hand": "AS 3H 4C", "turned": "7H", "played": "2D KD 5S 6S 7C", "players": 2}
    frame = cardsim.analyse(
        **asked, game=EXAMPLES / "briscola.py", then=mine, isolate=True, effort=0.01
    )
    assert sorted(frame.move) == ["3H", "4C", "AS"]


def test_the_command_on_a_plain_console(cli):
    words = ("analyse", "--hand", "A♠ K♠ 4♠", "--against", "highest-card", "--effort", "0.1")
    text = cli(*words, env={"PYTHONIOENCODING": "ascii"}).stdout
    assert "?" not in text
    assert "Too close to matter: KS and AS" in text
    assert "card-counter plays your seat" in text
    data = json.loads(cli(*words, "--json").stdout)
    assert (data["best"], data["moves"][2]["move"]) == (["KS", "AS"], "4S")
    assert f"{data['moves'][2]['chance']:.1%}" in text


def test_a_notebook_shows_the_verdict_as_text():
    frame = cardsim.analyse("AS 4S", against="<b>=highest-card", effort=0.01)
    assert "&lt;b&gt;" in frame._repr_html_()
    assert frame.attrs["conclusion"] in frame._repr_html_()


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({}, "Give the cards that you hold"),
        ({"hand": "AS", "effort": 0}, "--effort must be"),
        ({"hand": "AS", "margin": 2}, "--margin must be"),
        ({"hand": "AS", "move": 3}, "--move is for a recorded game"),
        ({"hand": "AS 2S", "then": "default"}, "--then takes one"),
        ({"source": "KS", "hand": "AS"}, "Put quotes"),
        ({"source": ".", "number": 1, "hand": "AS"}, "Leave out --hand"),
    ],
)
def test_misuse_is_refused(asked, words):
    with pytest.raises(UsageError, match=words):
        cardsim.analyse(**asked)


def test_a_whole_hand_without_quotes_is_told_to_add_them(cli):
    assert "Put quotes" in cli("analyse", "--hand", "AS", "KS", "4S", "2H", "7H", status=2).stderr


@pytest.mark.parametrize("game", ["tricks", "crazy-eights"])
def test_skilled_estimates_have_scores(game):
    deal = {"tricks": "AS KS / 2S 3S", "crazy-eights": "5S / 9D; turned=5H"}[game]
    best = estimates(cardsim.position(deal, game=game).view(Rng(0)), 20)[0]
    assert (best.chance, best.score) == (1, {"tricks": 2, "crazy-eights": 0}[game])
