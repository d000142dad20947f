"""Checks that a Rules game neither makes cards nor loses them."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from cardsim.core.card import Card
from cardsim.core.words import joined
from cardsim.games.custom.values import cards_in
from cardsim.runs.conformance.census import Census, Layout, Moment, census_of
from cardsim.runs.conformance.flaws import Flaw, Line
from cardsim.runs.conformance.tracing import culprit, traced
from cardsim.runs.conformance.trials import Trial


def no_card_is_doubled(trial: Trial) -> None:
    """The hands and a stock together have no more of a card than the deck has."""
    census = census_of(trial)
    for moment in census.moments:
        for stock in ("", *sorted(census.stocks)):
            for card in _in_play(moment.layout, stock) - census.pack:
                raise _doubled(trial, census, moment, card, stock)


def _in_play(layout: Layout, stock: str) -> Counter[Card]:
    return layout.held + Counter(layout.piles.get(stock, ()))


def _doubled(trial: Trial, census: Census, moment: Moment, card: Card, stock: str) -> Flaw:
    layout, most = moment.layout, census.pack[card]
    line = _line(trial, moment.step, lambda now: _in_play(now, stock)[card] > most)
    hands = [f"seat {seat}'s hand" for seat, hand in enumerate(layout.hands) if card in hand]
    where = joined(hands + [stock] * (card in layout.piles.get(stock, ())), " and in ")
    if not most:
        remedy = "Use only the cards that deal() is given, or add it to `deck`."
        return Flaw(f"{card} is in {where}, but not in the game's deck", remedy, line, moment.step)
    count = _in_play(layout, stock)[card]
    problem = f"{card} is doubled: the deck has {most}, and there are {count}, in {where}"
    return Flaw(problem, "Take a card from one place as you put it in another.", line, moment.step)


def played_cards_leave_the_hand(trial: Trial) -> None:
    """A move may name a card that stays, as when one is chosen to pass. But not over and over."""
    census = census_of(trial)
    kept: set[tuple[int, Card]] = set()
    for before, after in pairwise(census.moments):
        seat, old, new = after.mover, before.layout, after.layout
        for card in cards_in(after.move):
            if not 0 < old.hands[seat].count(card) <= new.hands[seat].count(card):
                continue
            is_bare, is_piled = after.move is card, new.mentions[card] > old.mentions[card]
            another_went = is_bare and is_piled and bool(_vanished(old, new, old.hands[seat]))
            is_suspect = another_went or ((seat, card) in kept and (is_bare or is_piled))
            if is_suspect and _never_left(trial, before, after, card):
                raise _kept(trial, before, after, card, sure=is_bare and is_piled)
            kept.add((seat, card))
        kept = {(seat, card) for seat, card in kept if card in new.hands[seat]}


def _never_left(trial: Trial, before: Moment, after: Moment, card: Card) -> bool:
    """A card that is played may come back in the same move, with a pile that is picked up."""
    setup, seat = trial.size.plan, after.mover
    lines = traced(
        trial.author, trial.redo(after.step), lambda s, _: setup.hand(s, seat).count(card)
    )
    return all(count == before.layout.hands[seat].count(card) for _, count in lines)


def _kept(trial: Trial, before: Moment, after: Moment, card: Card, sure: bool) -> Flaw:
    line = _line(trial, after.step, lambda now: now.mentions[card] > before.layout.mentions[card])
    remedy = "Remove it from the hand."
    remedy += ' If it is meant to stay, make the move a tuple, such as ("show", card).' * (
        after.move is card
    )
    problem = f"{card} is played, and is still in seat {after.mover}'s hand"
    return Flaw(problem, remedy, line, after.step, sure)


def no_card_is_lost(trial: Trial) -> None:
    """Only a warning, since a game may burn a card, or keep just the points of a pair."""
    census = census_of(trial)
    spent: set[Card] = set()
    for before, after in pairwise(census.moments):
        old, new = before.layout, after.layout
        spent.update(before.told, after.told, cards_in(after.move))
        is_redealt = any(card not in old.mentions for card in new.held) or not new.held
        if after.turn < 0 or is_redealt or len(new.held - old.held) > new.held.total() // 2 + 1:
            continue
        homes = {f"seat {seat}'s hand": hand for seat, hand in enumerate(old.hands)}
        homes |= {stock: old.piles.get(stock, []) for stock in sorted(census.stocks)}
        for home, cards in homes.items():
            for card in _vanished(old, new, cards):
                if card not in spent:
                    raise _lost(trial, after.step, card, home)


def _vanished(old: Layout, new: Layout, cards: list[Card]) -> list[Card]:
    return [card for card in cards if card in old.mentions and card not in new.mentions]


def _lost(trial: Trial, step: int, card: Card, home: str) -> Flaw:
    line = _line(trial, step, lambda now: card not in now.mentions)
    remedy = "If that is meant, announce the card or keep it in a pile such as self.gone."
    problem = f"{card} is lost from {home}, without being played or announced"
    return Flaw(problem, remedy, line, step, sure=False)


def _line(trial: Trial, step: int, is_wrong: Callable[[Layout], bool]) -> Line | None:
    found = culprit(trial.author, trial.redo(step), lambda s: is_wrong(Layout(trial.size.plan, s)))
    return found or trial.author.line_of("play" if step else "deal")
