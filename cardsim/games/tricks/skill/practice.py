"""Self-play that gathers examples to learn from."""

from typing import Final, cast, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.moves import BID, GIVE
from cardsim.core.position import OVER, WIN
from cardsim.core.rng import Rng, resumed
from cardsim.core.tactics import Searcher
from cardsim.games.tricks.evidence import holdings, known_cards
from cardsim.games.tricks.rules import TrickPosition, single_deal
from cardsim.games.tricks.skill.choice import Option
from cardsim.games.tricks.skill.network import Network
from cardsim.games.tricks.skill.outlook import Outlook
from cardsim.games.tricks.skill.policy import (
    CAREFUL,
    GREEDY,
    LOOSE,
    RANDOM,
    STYLES,
    TIMID,
    Policy,
    network_for,
)
from cardsim.games.tricks.skill.table import Table
from cardsim.games.tricks.skill.tells import HABITS, TELLS, Tells
from cardsim.games.tricks.variant import NO_SEAT, Variant
from cardsim.games.tricks.view import TrickView

# The styles to draw from: for learning to play, and for learning to read others.
_SPARRING: Final = [*[CAREFUL] * 15, *[LOOSE] * 6, GREEDY, TIMID, RANDOM]
_ANY: Final = [*[CAREFUL] * 3, GREEDY, TIMID, RANDOM]
_MOST_TRIED: Final = 4  # Options of one decision.
_CURIOSITY: Final = 250  # In rating points: how far behind an option may be and still be tried.
_SWAPS: Final = 20  # From one view.


@final
class Examples:
    """Decisions, each with some options. An option has some features and an outcome."""

    def __init__(self) -> None:
        self.features: Final[list[int]] = []
        self.lengths: Final[list[int]] = []  # This and the next two have an entry for each option.
        self.outcomes: Final[list[float]] = []
        self.decisions: Final[list[int]] = []
        self.count = 0

    def add(self, features: list[int], outcome: float) -> None:
        """Adds an option to the decision at hand."""
        self.features.extend(features)
        self.lengths.append(len(features))
        self.outcomes.append(outcome)
        self.decisions.append(self.count)

    def close(self) -> None:
        """Ends that decision."""
        self.count += 1


@final
class Practice:
    """Deals at one table, played with some networks."""

    def __init__(
        self, rules: Variant, table: Table, outlook: Outlook, networks: list[Network]
    ) -> None:
        self._rules: Final = rules
        self._table: Final = table
        self._outlook: Final = outlook
        self._policy: Final = Policy(networks, table)

    def _deal(self, styles: list[int], rng: Rng) -> TrickPosition:
        self._policy.styles = [styles[rng._below(len(styles))] for _ in self._table.sides]
        return single_deal(self._rules, self._rules.key[1], self._rules.key[2], rng)

    def spar(self, examples: list[Examples], rng: Rng) -> None:
        """Plays a deal. A careful seat's best options are each played out, for their network."""
        position, policy = self._deal(_SPARRING, rng), self._policy
        while position.turn != OVER:
            legal, seat = position._legal(), position.turn
            move = policy.choose(position, rng)
            if legal & legal - 1 and policy.styles[seat] == CAREFUL:
                options = _promising(policy.options(position), position.kind == BID, rng)
                # Cards to pass are many and slow to try, so they would crowd out the play.
                if len(options) > 1 and (position.kind != GIVE or not rng._below(4)):
                    self._try(position, options, examples[network_for(position)], rng)
                # A nil or a lone hand is worth nothing until its play has been practised.
                if not rng._below(6 if position.kind else 30):
                    move = options[rng._below(len(options))].move
            position._advance(move)

    def _try(
        self, position: TrickPosition, options: list[Option], examples: Examples, rng: Rng
    ) -> None:
        luck = rng.word()
        for option in options:
            end = position.copy()
            self._policy.finish(end, option.move, resumed(luck))
            examples.add(option.features, float(self._outlook.of_deal(end, position.turn)) / WIN)
        examples.close()

    def watch(self, habits: Examples, tells: Examples, searcher: Searcher, rng: Rng) -> None:
        """Plays a deal, and now and then notes what a seat has seen beside the truth."""
        # A loose seat is played by a plain search here. That is slow, so most deals have none.
        is_mixed = not rng._below(3)
        position = self._deal(_ANY + [LOOSE] * (5 if is_mixed else 0), rng)
        styles = self._policy.styles
        while position.turn != OVER:
            view, legal = cast(TrickView, position.view(rng)), position._legal()
            if not rng._below(4 if is_mixed else 10):
                seen = Tells(view, self._table)
                self._note_swaps(position, view, seen, tells, rng)
                for seat in range(position.players if is_mixed else i64(0)):
                    _note_style(seen.habits(seat), styles[seat], habits)
            if styles[position.turn] == LOOSE and legal & legal - 1:
                position.play(searcher(view))
            else:
                position._record(self._policy.choose(position, rng))

    def _note_swaps(
        self, position: TrickPosition, view: TrickView, seen: Tells, tells: Examples, rng: Rng
    ) -> None:
        """Each example has two hidden cards where they are, and then in each other's places."""
        holders, barred, hidden = [NO_SEAT] * 52, [0] * (int(view._players) + 1), view.unseen.mask
        for holding in holdings(view):
            hidden &= ~known_cards(view, holding.seat)
            barred[holding.seat] = holding.barred
            for card in bits.members(position.hands[holding.seat].mask):
                holders[card] = holding.seat
        for _ in range(_SWAPS if hidden else 0):
            one, other = rng._pick(hidden), rng._pick(hidden)
            here, there = holders[one], holders[other]
            if here != there and not (i64(barred[here]) >> other | i64(barred[there]) >> one) & 1:
                tells.add(self._about(seen, here, one) + self._about(seen, there, other), 1.0)
                tells.add(self._about(seen, here, other) + self._about(seen, there, one), 0.0)
                tells.close()

    def _about(self, seen: Tells, seat: i64, card: i64) -> list[int]:
        if seat == NO_SEAT:
            return []
        return _shifted(seen.about(seat, card), self._policy.styles[seat] * TELLS)


def _note_style(its_habits: list[int], its_style: i64, habits: Examples) -> None:
    for style in range(i64(STYLES)):
        habits.add(_shifted(its_habits, style * HABITS), float(style == its_style))
    habits.close()


def _promising(options: list[Option], with_first: bool, rng: Rng) -> list[Option]:
    """A few of the options, mostly those that are rated best. The first of bids may be nil."""
    if len(options) <= _MOST_TRIED:
        return options
    curiosity = i64(_CURIOSITY) * (1 + 4 * i64(not rng._below(8)))
    keys = [
        int((rng._below(curiosity) + options[place].rating) * 64 + place)
        for place in range(i64(len(options)))
    ]
    keys[0] += int(with_first) << 32
    return [options[key & 63] for key in sorted(keys)[-_MOST_TRIED:]]


def _shifted(features: list[int], start: i64) -> list[int]:
    return [feature + int(start) for feature in features]
