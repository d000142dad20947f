"""Prints the figures in docs/explaining.md.

`planted` gives a champion one weakness and asks whether `explain` names it first. `strong` asks
what it says of champions, and `coverage` how often its intervals hold.
"""

import argparse
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import cardsim
from cardsim import DRAW, SUITS, Card
from cardsim.games import GAMES, find_game
from cardsim.search import race

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples" / "games"
OPPONENTS = {
    "tricks": "card-counter",
    "crazy-eights": "blocker",
    "hearts": "queen-hunter",
    "spades": "nil-bidder",
    "whist": "conventional",
    "oh-hell": "exact-bidder",
    "euchre": "next-caller",
}
Habit = Callable[[Any, Any], Any]  # From a view and the champion's answer to the bot's.


class Case(NamedTuple):
    """A weakness, a pattern in the first situation, and words in its first mistake."""

    game: str
    weakness: str
    habit: Habit
    situation: str
    mistake: str = ""
    rule: tuple[str, ...] = ()


def at(decision: str, habit: Habit) -> Habit:
    """The habit, at that decision only."""
    return lambda view, best: habit(view, best) if view.decision == decision else best


def weakest(view: Any, cards: Any) -> Card:
    return min(cards or view.legal, key=view.strength)


def strongest(view: Any, cards: Any) -> Card:
    return max(cards or view.legal, key=view.strength)


def bids(more: int) -> Habit:
    return at("bid", lambda view, best: min(view.moves, key=lambda bid: abs(bid - best - more)))


def ducks_when_last(view: Any, best: Any) -> Any:
    is_last = view.decision == "follow" and not view.to_play and view.taker != view.partner
    return weakest(view, view.legal - view.winners) if is_last else best


def beats_partner(view: Any, best: Any) -> Any:
    may = view.trick and view.taker == view.partner and view.winners
    return strongest(view, view.winners) if may else best


def never_trumps(view: Any, best: Any) -> Any:
    return weakest(view, view.legal - view.trumps) if view.taker != view.partner else best


def shortest_suit(view: Any, _: Any) -> Any:
    return min(SUITS, key=lambda suit: len(view.hand.of_suit(suit)))


def draws_early(view: Any, best: Any) -> Any:
    is_plain = len(view.legal) == 1 and not view.legal.of_rank(8)
    return DRAW if is_plain and DRAW in view.moves and view.rng.random() < 0.5 else best


def passes_often(view: Any, best: Any) -> Any:
    return "pass" if view.to_beat and view.rng.random() < 0.7 else best


def throws_points(view: Any, best: Any) -> Any:
    suits = {view.turned.suit, *(card.suit for card in view.trick[:1])}
    dear = [card for card in view.hand if card.suit not in suits and card.rank in (3, 14)]
    return dear[0] if view.trick and dear else best


def eights_first(view: Any, best: Any) -> Any:
    return next(iter(view.legal.of_rank(8)), best)


def never_calls(view: Any, best: Any) -> Any:
    return None if None in view.moves else best


def always_calls(view: Any, best: Any) -> Any:
    return view.moves[-1] if best is None else best


def highest(view: Any, _: Any) -> Card:
    return strongest(view, view.legal)


def lowest(view: Any, _: Any) -> Card:
    return weakest(view, view.legal)


LAST, PARTNER, VOID = "last to play", "partner is winning", "void"
CASES = [
    Case("tricks", "ducks when last", ducks_when_last, LAST, "could win the trick"),
    Case("tricks", "leads its lowest", at("lead", lowest), "leading", "too low"),
    Case("tricks", "discards its highest", at("discard", highest), VOID, "too high"),
    Case("hearts", "passes its lowest", at("give", lambda v, _: v.legal[:3]), "passing", "too low"),
    Case("hearts", "leads its highest", at("lead", highest), "leading", "too high"),
    Case("hearts", "discards its lowest", at("discard", lowest), VOID),
    Case("spades", "bids two more", bids(2), "bidding", "too high"),
    Case("spades", "beats its partner", beats_partner, PARTNER, "beats its partner"),
    Case("spades", "bids two more, to 300", bids(2), "bidding", "too high", ("to=300",)),
    Case("whist", "never trumps", at("discard", never_trumps), VOID, "could trump"),
    Case("whist", "ducks when last", ducks_when_last, LAST, "could win the trick"),
    Case("oh-hell", "bids one more", bids(1), "bidding", "too high"),
    Case("oh-hell", "bids one fewer", bids(-1), "bidding", "too low"),
    Case("euchre", "never calls", at("call", never_calls), "calling", "passes when"),
    Case("euchre", "always calls", at("call", always_calls), "calling", "calls when"),
    Case("euchre", "always plays alone", at("go_alone", lambda *_: True), "alone", "too readily"),
    Case("euchre", "buries its best", at("bury", highest), "burying"),
    Case("crazy-eights", "plays eights first", at("play", eights_first), "an eight", "spends"),
    Case("crazy-eights", "names a short suit", at("name_suit", shortest_suit), "naming", "short"),
    Case("crazy-eights", "draws needlessly", at("play", draws_early), "one card", "draws"),
    Case("sueca", "ducks when last", ducks_when_last, LAST, "could win the trick"),
    Case("briscola", "throws aces and threes away", throws_points, "a card$"),
    Case("president", "passes too often", passes_often, '"pass"', 'chooses "pass"'),
]


def source(game: str) -> str:
    return game if game in GAMES else str(EXAMPLES / f"{game}.py")


def planted(game: str, habit: Habit) -> type:
    """A quick champion with a habit."""
    rules = find_game(source(game))
    iterations = 40 if rules.own_state else 300

    def choose(self: Any, view: Any) -> Any:
        return habit(view, race(view, iterations))

    return type("Planted", (rules.player,), dict.fromkeys(rules.decisions, choose))


@contextmanager
def gauntlet(game: str, bot: Any, games: int, seed: int, rule: Any = ()) -> Iterator[Any]:
    with TemporaryDirectory() as folder:
        against = [OPPONENTS.get(game, "random")]
        yield cardsim.tournament(
            [bot], against=against, game=source(game), games=games, seed=seed, rule=rule, out=folder
        )


def explained(run: Any, seconds: float, seed: int | None = None) -> tuple[Any, float]:
    """The findings, and the processor time that they took."""
    before = sum(os.times()[:4])
    label = run.record.job.ranked_labels[0]
    found = cardsim.explain(run, label, seconds=seconds, seed=seed, workers=1, progress=False)
    return found.findings, sum(os.times()[:4]) - before


def show_planted(options: argparse.Namespace) -> None:
    print("| game | weakness | named first | its first mistake | cost | right | CPU s |")
    for case in (each for each in CASES if options.only in f"{each.game} {each.weakness}"):
        bot = planted(case.game, case.habit)
        games = 40 if case.rule or find_game(source(case.game)).own_state else 200
        with gauntlet(case.game, bot, games, options.seed, case.rule) as run:
            found, seconds = explained(run, options.seconds)
        first = found.situations[0]
        mistake = next((kind for kind, cost in first.mistakes.items() if cost.clear and kind), "")
        is_named = re.search(case.situation, first.name)
        right = first.cost.clear and is_named and case.mistake in mistake
        hint = f"unproved: {found.unproved.situation}" if found.unproved else "nothing"
        cells = case.game, case.weakness, first.name if first.cost.clear else hint, mistake
        cost = f"{first.cost.cost:.3f} of {found.total.cost:.3f}"
        print("", *cells, cost, "yes" if right else "NO", f"{seconds:.1f} |", sep=" | ", flush=True)


def show_strong(options: argparse.Namespace) -> None:
    print("| game | clear situations | examples | total cost | CPU s |")
    for game in (each for each in [*GAMES, "sueca", "briscola"] if options.only in each):
        bot = "ismcts:iterations=300" if game == "briscola" else "champion"
        with gauntlet(game, bot, 40 if game == "briscola" else 120, options.seed) as run:
            found, seconds = explained(run, options.seconds)
        clear = [
            f"{each.name} ({each.cost.cost:.3f})" for each in found.situations if each.cost.clear
        ]
        total = "{:.3f} ({:.3f} to {:.3f})".format(*found.total[:3])
        cells = game, ", ".join(clear) or "none", len(found.examples), total
        print("", *cells, f"{seconds:.1f} |", sep=" | ", flush=True)


def show_coverage(options: argparse.Namespace) -> None:
    """The truth is taken to be the mean over all the seeds, which sample one large run."""
    print("| game | bot | intervals | hold |")
    for game, bot in {"tricks": "long-suit", "hearts": "ducker", "euchre": "three-trumps"}.items():
        if options.only not in game:
            continue
        costs: dict[str, list[Any]] = {}
        with gauntlet(game, bot, 10_000, options.seed) as run:
            for seed in range(options.repeats):
                found, _ = explained(run, options.seconds, seed)
                for name, cost in [
                    ("", found.total),
                    *((s.name, s.cost) for s in found.situations),
                ]:
                    costs.setdefault(name, []).append(cost)
        truths = {name: fmean(each.cost for each in found) for name, found in costs.items()}
        held = [each.low <= truths[name] <= each.high for name in costs for each in costs[name]]
        print("", game, bot, len(held), f"{fmean(held):.1%} |", sep=" | ", flush=True)


if __name__ == "__main__":
    tables = {"planted": show_planted, "strong": show_strong, "coverage": show_coverage}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--only", default="", help="words in a game's name or a weakness")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=50, help="seeds for coverage")
    options = parser.parse_args()
    tables[options.table](options)
