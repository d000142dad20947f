"""Checks that a Rules game shows no seat a card that is hidden from it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from cardsim.core.card import Card
from cardsim.errors import GameError
from cardsim.games.custom.copying import Swapper
from cardsim.games.custom.description import running
from cardsim.games.custom.pictures import picture
from cardsim.games.custom.values import cards_in
from cardsim.runs.conformance.census import Census, Moment, census_of
from cardsim.runs.conformance.flaws import Flaw
from cardsim.runs.conformance.trials import Trial

_TRIES = 3  # For each key.
_DEALS = 8


class Glimpse(NamedTuple):
    """A hidden card that a seat was given."""

    moment: Moment
    key: str
    card: Card
    home: str
    other: Card  # A hidden card that it was not given.


def no_hidden_card_is_shown(trial: Trial) -> None:
    """Sure if every seat always sees a rival's whole hand, or the stock. A peek is a warning."""
    census = census_of(trial)
    meant = meant_to_be_shown(trial)
    tries: Counter[str] = Counter()
    flaws: dict[str, Flaw] = {}
    for glimpse in _glimpses(census, _never_shuffled(trial)):
        if (key := glimpse.key) not in (*meant, *flaws) and tries[key] < _TRIES:
            tries[key] += 1
            if _tells_where_it_is(trial, glimpse):
                flaws[key] = _flaw(trial, glimpse, _always_shows_all(trial, census, key))
    if flaws:
        raise max(flaws.values(), key=lambda flaw: flaw.sure)


def meant_to_be_shown(trial: Trial) -> set[str]:
    """The keys in the game's `reveals`."""
    meant = getattr(trial.author.game, "reveals", ())
    return set(meant.replace(",", " ").split() if isinstance(meant, str) else meant)


def _never_shuffled(trial: Trial) -> set[Card]:
    """The cards that every deal gives to the same seat, so that they are no secret."""
    deals = (enumerate(trial.deal(number).hands) for number in range(_DEALS))
    dealt = [{(seat, card) for seat, hand in hands for card in hand} for hands in deals]
    return {card for _, card in set.intersection(*dealt)}


def _glimpses(census: Census, public: set[Card]) -> Iterator[Glimpse]:
    ever_held: list[set[Card]] = [set() for _ in range(census.setup.players)]
    for moment in census.moments:
        layout = moment.layout
        public.update(moment.told)
        for cards, hand in zip(ever_held, layout.hands, strict=True):
            cards.update(hand)
        if not moment.shown:
            continue
        homes, mine = _homes(census, moment), ever_held[moment.turn]
        groups = [(key, group) for key, v in moment.shown.items() for group in _groups(key, v)]
        for key, group in groups:
            # What lies on the table may be picked up later, and then everyone knows who has it.
            if key != "legal" and group.isdisjoint(homes):
                public |= group - mine
            # A card of the stock that has a name of its own, as a trump does, is face up.
            public |= (group & layout.named) - layout.held.keys()
        unknown = census.pack.keys() - public - mine
        for key, group in groups:
            suspects, others = group & unknown & homes.keys(), unknown - group
            if suspects and others:  # To name all that a seat has not seen tells it nothing.
                yield Glimpse(moment, key, min(suspects), homes[min(suspects)], min(others))


def _homes(census: Census, moment: Moment) -> dict[Card, str]:
    """Where each hidden card is. One is not hidden if its other copy may be on the table."""
    hidden = _hidden(census, moment)
    copies = Counter(card for cards in hidden.values() for card in cards)
    in_the_open = (census.pack & moment.layout.mentions) - copies
    return {c: home for home, cards in hidden.items() for c in cards if c not in in_the_open}


def _hidden(census: Census, moment: Moment) -> dict[str, list[Card]]:
    """The other hands, and the piles that are face down."""
    layout = moment.layout
    found = {path: layout.piles.get(path, []) for path in sorted(layout.decks | census.face_down)}
    # A deck that still has the cards in the hands is not drawn from.
    found = {p: cs for p, cs in found.items() if not Counter(cs) + layout.held - census.pack}
    others = (seat for seat in range(len(layout.hands)) if seat != moment.turn)
    return found | {f"seat {seat}'s hand": layout.hands[seat] for seat in others}


def _groups(key: str, value: Any) -> list[set[Card]]:
    """The sets of cards that a value tells apart, such as each hand in a list of hands."""
    parts = list(value.values()) if isinstance(value, dict) else value
    if key != "legal" and isinstance(parts, tuple | list):
        inner = [group for each in parts if len(group := set(cards_in(each))) > 1]
        return [set(cards_in(value)), *inner]
    return [set(cards_in(value))]


def _tells_where_it_is(trial: Trial, glimpse: Glimpse) -> bool:
    """A game may offer to ask for a card wherever that is. Then a swap changes nothing."""
    moment, setup = glimpse.moment, trial.size.plan
    with suppress(GameError):
        state: Any = trial.at(moment.step).own_state()
        with running(setup.game):
            twin = Swapper([(glimpse.card.number, glimpse.other.number)]).state(state, state.rng)
            shown = setup.visible(twin, moment.turn) | {"legal": tuple(setup.moves(twin))}
        return picture(shown.get(glimpse.key)) != picture(moment.shown[glimpse.key])
    return False


def _always_shows_all(trial: Trial, census: Census, key: str) -> bool:
    sides = trial.size.sides
    for moment in (each for each in census.moments if each.shown):
        hidden, shown = _hidden(census, moment), set(cards_in(moment.shown.get(key)))
        for partner in range(moment.turn % sides, trial.size.players, sides):
            hidden.pop(f"seat {partner}'s hand", None)
        if not any(shown.issuperset(cards) for cards in hidden.values() if cards or moment.step):
            return False
    return True


def _flaw(trial: Trial, glimpse: Glimpse, sure: bool) -> Flaw:
    moment, key = glimpse.moment, glimpse.key
    method = "legal" if key == "legal" else "visible"
    given = f"{glimpse.card}" if key == "legal" else f'{glimpse.card} under "{key}"'
    problem = f"{method}() shows seat {moment.turn} {given}, which is hidden in {glimpse.home}"
    remedy = f'Leave it out. If it is meant, announce the card or write reveals = ["{key}"].'
    return Flaw(problem, remedy, trial.author.line_of(method, key), moment.step, sure)
