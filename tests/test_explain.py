"""`explain`: planted weaknesses, costs that can be worked out on paper, and awkward runs."""

import json
import shlex
import shutil
from collections import Counter
from pathlib import Path
from statistics import fmean

import pytest
from bots import CHECKOUT, bot, write
from hypothesis import given
from hypothesis import strategies as st

import cardsim
from cardsim import Card, Rng, UsageError
from cardsim.analysis.mistakes.audit import Audit, Loss, _drawn
from cardsim.analysis.mistakes.costs import Costs
from cardsim.analysis.mistakes.sample import _shuffled, games_wanted, sittings
from cardsim.games.custom.words.habits import kind_of_mistake
from cardsim.runs.store.record import Thinking

DATA = CHECKOUT / "tests" / "data"
WAGER = """
    from cardsim import Rules

    class Wager(Rules):
        '''Each guesses a coin, and then takes a gift of points or not.'''

        players = 2
        spread = 4

        def deal(self, deck, rng):
            self.hands, self.points, self.moves = deck.deal(2, 1), [0, 0], 0

        def legal(self):
            return ["heads", "tails"] if self.moves < 2 else [("take", 0), ("take", 3)]

        def play(self, move):
            if self.moves < 2:
                self.points[self.turn] += 4 * (self.rng.choice(["heads", "tails"]) == move)
            else:
                self.points[self.turn] += move[1]
            self.moves += 1
            self.turn = None if self.moves == 4 else self.moves % 2

        def score(self, seat):
            return self.points[seat]

        def visible(self, seat):
            return {"situation": "guessing"} if self.moves < 2 else {}
"""


def explained(run, strategy, seconds=0.5, **options):
    return cardsim.explain(run, strategy, seconds=seconds, **options)


def planted(game, base, method, body):
    folder = game.replace("-", "_")
    return write(
        "planted.py",
        f"""
        from cardsim import *
        from cardsim.strategies.{folder}.{base} import {base.title().replace("_", "")} as Base

        class Planted(Base):
            def {method}(self, view):
                usual = Base.{method}(self, view)
                return {body}
        """,
    )


@pytest.mark.parametrize(
    ("game", "base", "method", "body", "situation", "mistake"),
    [
        (
            *("tricks", "card_counter", "discard", "view.legal.highest()"),
            *("void in the suit led", "throws too high a card"),
        ),
        (
            *("spades", "nil_bidder", "bid", "min(usual + 3, max(view.moves))"),
            *("bidding", "bids too high"),
        ),
        (
            *("euchre", "next_caller", "call", "usual or view.moves[-1]"),
            *("calling trumps", "calls when it should pass"),
        ),
        (
            *(
                "crazy-eights",
                "blocker",
                "name_suit",
                "min(SUITS, key=view.hand.suit_lengths().__getitem__)",
            ),
            *("naming a suit", "names a suit in which it is short"),
        ),
    ],
    ids=["void", "bid", "call", "suit"],
)
@pytest.mark.slow
def test_a_planted_weakness_is_named_first(game, base, method, body, situation, mistake):
    file = planted(game, base, method, body)
    run = cardsim.tournament([file], against=[base.replace("_", "-")], game=game, games=400, seed=1)
    found = explained(run, "planted", 1)
    first = found.mistakes.iloc[0]
    assert (first["situation"], first["mistake"], first["clear"]) == (situation, mistake, True)
    assert f"loses most when {situation}" in repr(found)
    assert situation in list(found.examples["situation"])


def test_a_known_cost_is_found_and_a_blind_guess_is_no_mistake():
    game = write("wager.py", WAGER)
    run = cardsim.tournament(["first-move", "last-move"], game=game, games=60, seed=1)
    found = explained(run, "first-move", 1)
    taking, guessing = found.findings.situations
    assert (taking.name, taking.decisions) == ('choosing how to "take"', 1)
    assert taking.mistakes == {"chooses too low a number": (3, 3, pytest.approx(3, 0.2), True)}
    assert (guessing.name, guessing.cost.clear) == ("guessing", False)
    assert list(found.examples["better"]) == ["take 3"] * 3
    assert "plain search" in found._repr_html_()

    perfect = explained(run, "last-move")
    assert "Nothing clear was found" in repr(perfect)
    assert perfect.examples.empty


def test_a_champion_is_told_that_nothing_clear_was_found():
    run = cardsim.tournament(["champion"], against=["long-suit"], games=24, hand_size=6, seed=1)
    assert "Nothing clear was found" in repr(explained(run, "champion"))


def test_a_sample_too_small_names_the_likeliest_weakness_and_what_settles_it():
    file = planted("euchre", "next_caller", "call", "usual or view.moves[-1]")
    terms = {"against": ["next-caller"], "game": "euchre", "seed": 1}
    found = explained(cardsim.tournament([file], games=12, **terms), "planted", 0.1)
    situation, seconds, games = found.findings.unproved
    assert f"still unproved, is when {situation}" in repr(found)
    assert f"--seconds {seconds}, on a run of {games} games" in repr(found)
    assert "Nothing clear" not in repr(found)
    assert found.to_dict()["unproved"]["situation"] == "calling trumps"
    assert seconds > 0.1
    assert games > 12


@pytest.mark.slow
def test_the_command_gives_a_replay_that_shows_the_same_mistake(cli):
    run = cardsim.tournament(["cheapest-win", "long-suit"], games=200, seed=1, out="my run")
    page = cli("explain", "my run", " Cheapest_Win", "--seconds", 0.5, "--workers", 2).stdout
    assert "cheapest-win loses most when" in page
    example = page[page.index("\nGame ") :].strip().split("\n\n")[0].splitlines()
    replay = cli(*shlex.split(example[-2].removeprefix("  Replay: cardsim"))).stdout
    assert "\n".join([example[0].partition(": ")[2], *example[1:-2]]) in replay
    rated = json.loads(cli(*shlex.split(example[-1].partition("cardsim")[2]), "--json").stdout)
    assert rated["moves"][0]["move"] != example[-4].split()[1]
    assert example[-4].split()[1] in [each["move"] for each in rated["moves"]]

    printed = cli("explain", "my run", "cheapest-win", "--seconds", 0.5, "--workers", 3, "--json")
    assert json.loads(printed.stdout) == explained(run, "cheapest-win", workers=1).to_dict()


def test_a_match_of_partners_counts_both_seats_and_every_deal():
    run = cardsim.compare("top-card", "conventional", game="whist", rule="to=5", games=40, seed=1)
    found = explained(run, "top-card", 0.2).findings
    games = [each.game for each in sittings(run.record, 0, games_wanted(run.record, 0, 0.2), 1)]
    choices = 0
    for game in cardsim.replay(run, games[: found.games]).itertuples():
        choices += 24 * len(game.deals)  # The last card is forced, and others may be.
    met = sum(each.decisions for each in found.situations) * found.games
    assert found.stake == "lead"
    assert 0.6 * choices < met < choices


@pytest.mark.spawns
def test_an_isolated_bot_stays_isolated_and_its_own_copy_plays(caplog):
    spy = f"open({str(Path('escaped').absolute())!r}, 'w')"
    body = f"if 'cardsim.runs.play.runner' in sys.modules: {spy}\nreturn view.legal.highest()"
    bot("class/Zoë/bot.py", body)
    bot("class/Al/bot.py")
    run = cardsim.tournament(["class"], games=24, hand_size=5, seed=1)
    bot("class/Zoë/bot.py", "1 / 0")
    found = explained(run, "zoe\N{COMBINING DIAERESIS}", 0.1).findings
    assert (found.strategy, found.differing, found.forfeits) == ("Zoë/bot", 0, None)
    assert found.judged
    assert not Path("escaped").exists()
    assert "The run's own copy plays" in caplog.text


def test_forfeits_come_first_and_the_stand_in_is_not_judged(capfd):
    file = bot(
        "bad.py", "print('noise')\nreturn view.legal.lowest() if len(view.hand) > 4 else 1 / 0"
    )
    run = cardsim.tournament(
        [file], games=40, hand_size=5, seed=1, on_fault="forfeit", against=["long-suit"]
    )
    found = explained(run, "bad.py", 0.1)
    assert found.findings.forfeits.games >= found.findings.games - 1
    assert "Mend its faults first" in found.to_dict()["verdict"][0]
    assert "ZeroDivisionError" in found.findings.forfeits.cause
    assert found.situations["decisions"].sum() < 1.05
    assert "noise" not in "".join(capfd.readouterr())


def test_a_fault_that_stopped_the_run_is_named():
    file = bot("rare.py", "return 1 / 0 if view.rng.random() < 0.01 else view.legal.lowest()")
    with pytest.raises(cardsim.BotFault):
        cardsim.tournament([file], against=["long-suit"], hand_size=4, seed=1, out="run")
    said, command = explained("run", "bot", 0.1).to_dict()["verdict"][:2]
    assert said.startswith("bot stopped the run: it raised ZeroDivisionError")
    assert command.endswith(f"replay run {cardsim.load('run').record.stopped_by.game}")


@pytest.mark.parametrize("name", ["format-1/comparison", "format-1/forfeits", "format-3/rules"])
def test_released_folders_can_be_explained(name):
    run = cardsim.load(Path(shutil.copytree(DATA, "data"), name))
    found = explained(run, run.summary["strategy"][0], 0.1).findings
    assert found.judged
    assert not found.differing


def test_bad_input_gets_a_short_error():
    run = cardsim.tournament(games=1, seed=1)
    absent = run.summary["strategy"].iloc[-1]
    stopped = bot("bad.py", "1 / 0")
    with pytest.raises(cardsim.BotFault):
        cardsim.tournament([stopped], games=4, out="stopped")
    for arguments, options, message in [
        ((run, "lung-suit"), {}, "no bot called 'lung-suit'. Did you mean long-suit"),
        ((run, absent), {}, "never got a seat"),
        ((run, "long-suit"), {"seconds": float("nan")}, "--seconds must be from 0.1 to 3,600"),
        ((run, "long-suit"), {"workers": 0}, "--workers must be from 1"),
        (("nowhere", "long-suit"), {}, "nowhere does not exist"),
        (("stopped", "bot"), {}, "has no finished games.*cardsim replay stopped 0"),
    ]:
        with pytest.raises(UsageError, match=message):
            cardsim.explain(*arguments, **options)


def test_a_huge_run_is_sampled_from_end_to_end_and_slow_bots_get_fewer_games():
    record = cardsim.tournament(games=8, seed=1).record
    record.games_played = 10**10
    sample = sittings(record, 2, 100, seed=1)
    assert len({each.deal for each in sample}) == 100
    assert 0.4 < fmean(each.game for each in sample) / 10**10 < 0.6
    assert {record.job.schedule().seats(game)[seats[0]] for _, game, seats in sample} == {2}

    record.timings.thinking = {label: Thinking(1, 0.0) for label in record.job.labels}
    quick = games_wanted(record, 2, 10)
    record.timings.thinking[record.job.labels[2]] = Thinking(1, 0.25)
    assert games_wanted(record, 2, 10) * 0.25 <= 4 < quick * 0.25


@given(st.integers(0, 60), st.integers(0, 99))
def test_a_lazy_shuffle_has_each_number_once(count, seed):
    assert sorted(_shuffled(count, Rng(seed))) == list(range(count))


def test_a_few_decisions_stand_fairly_for_all():
    kinds, weights = ["bid"] + ["lead"] * 9 + ["follow"] * 30, Counter()
    for seed in range(2000):
        for number, chance in _drawn(kinds, [1.0] * 40, 8, Rng(seed)):
            weights[kinds[number]] += 1 / chance / 2000
    assert weights == pytest.approx(Counter(kinds), rel=0.05)


def test_intervals_hold_where_a_deals_games_are_alike_and_losses_are_rare():
    rng, held = Rng(1), []
    for _ in range(400):
        gains = (13.0 * (rng.random() < 0.15) + rng.random() - 0.5 for _ in range(40))
        games = (
            [Audit(Counter(), 1, 0, [Loss(0, 0, "", "", gain, 1)], True, 0)] * 4 for gain in gains
        )
        cost = Costs(dict(enumerate(games)), 14).total()
        held.append(cost.low <= 13 * 0.15 <= cost.high)
    assert 0.93 < fmean(held) < 0.99


def test_an_interval_stays_within_what_is_at_stake():
    losses = ([Loss(0, 0, "", "", gain, 30)] for gain in (0.5, -0.4, 0, 0.1, -0.15))
    audits = {deal: [Audit(Counter(), 1, 0, each, True, 0)] for deal, each in enumerate(losses)}
    assert Costs(audits, 1).total() == (0.3, -1, 1, False)


@pytest.mark.parametrize(
    ("played", "better", "mistake"),
    [
        ("pass", (Card("3H"),), 'chooses "pass" over cards'),
        ((Card("3H"),), (Card("3H"), Card("3S")), "chooses too few cards"),
        (("give", Card("AH")), ("give", Card("3H")), "chooses too high a rank"),
        (("ask", 1, 7), ("ask", 2, 7), ""),
        (None, 4, 'chooses "None" over a number'),
    ],
)
def test_a_rules_games_mistakes_are_named_from_its_moves(played, better, mistake):
    assert kind_of_mistake(played, better) == mistake
