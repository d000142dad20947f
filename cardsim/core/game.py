"""What a game tells the rest of cardsim about itself."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from cardsim.core.guesser import Guesser
from cardsim.core.holding import Holding
from cardsim.core.layout import Layout
from cardsim.core.options import Chosen, Option, Rule, choose
from cardsim.core.player import Player, PolicyPlayer
from cardsim.core.position import Position
from cardsim.core.rng import Rng
from cardsim.core.tactics import Searcher, Tactics
from cardsim.core.view import View
from cardsim.core.words import Words, joined
from cardsim.errors import UsageError

if TYPE_CHECKING:
    from cardsim.core.account import Account
    from cardsim.core.encoding import Encoding


class Size(NamedTuple):
    """One way to play a game: the shape of its deal, its options and what follows from them."""

    players: int
    hand_size: int
    decks: int
    options: Chosen = ()
    team: int = 1  # How many seats a side has. Sides alternate, so a seat's is `seat % sides`.
    lowest_wins: bool = False
    by: Literal["wins", "score"] = "wins"  # What its players would rank strategies by.
    spread: int = 0  # In a game of points, the lead in one deal that search counts as a full win.
    extremes: tuple[int, int] = (0, 0)  # The least and the most that a side can score.
    plan: Any = None  # Whatever the game's own `deal` wants worked out beforehand.
    score_name: str = ""  # Where the options make it differ from the game's.

    @property
    def sides(self) -> int:
        """How many sides there are. Without partners, each seat is one."""
        return self.players // self.team

    @property
    def rules(self) -> dict[str, Any]:
        """Each option's value, by name."""
        return dict(self.options)


# From some tables, a number of deals, a seed, a rival to study and a call for progress, to weights.
Learn = Callable[[Sequence[Size], int, int, Searcher, Callable[[int], None]], bytes]
Deal = Callable[[Size, Rng], Position]


class Game(NamedTuple):
    """One game: its names, its limits and the functions that lead to its rules."""

    name: str
    rules_version: int  # Goes up whenever a seed would give a different game.
    player: type[Player]  # It has a method for each decision.
    accepts: type[Player]  # A bot needs only this base. What it lacks is left to `player`.
    view: type[View]
    lineup: tuple[str, ...]
    score_name: str
    words: Words[Any, Any]  # Everything that the game says to people.

    seats: Sequence[int]  # The numbers of players, in order.
    decks: tuple[int, ...]  # The usual number first.
    hand_sizes: Callable[[int, int], tuple[int, range]]  # By players and decks: usual, and allowed.
    options: tuple[Option, ...]
    shape: Callable[[Size], Size]  # Fills in what follows from the options. It may refuse them.

    deal: Deal
    # These two raise a UsageError that names any contradiction in what they are given.
    arrange: Callable[[Size, Layout], Deal]  # The deals that have a layout, all equally likely.
    recall: Callable[[Account], tuple[Size, View]]  # The view that someone has told of.
    imagine: Callable[[Any], Position]  # The position of a view, with the hidden cards left out.
    holdings: Callable[[Any], list[Holding]]  # What a view proves about the other hands.
    tactics: Callable[..., Tactics | None]  # Advice on a view, with any weights from `learn`.
    describe: Callable[[Any], dict[str, Any]]  # A view's own fields, for the line protocol.
    restore: Callable[[list[Any], Rng], View]  # The reverse of View.numbers.
    encoding: Callable[[Size | View], Encoding]  # For models, at a table or that of a view.

    guesser: Callable[[Any], Guesser] | None = None  # Takes the place of `imagine` and `holdings`.
    learn: Learn | None = None  # Where a user can train the champion.
    opponent: str = ""  # The bot for a person alone, where the line-up has none worth playing.
    key: str = ""  # Only a user's game has one. It tells that code from any other of the same name.
    own_state: bool = False  # Whether its positions have one, so that its author keeps the cards.
    # Takes the place of `hand_sizes` where they depend on the options too. It is given no decks.
    ruled_hand_sizes: Callable[[int, Chosen], tuple[int, range]] | None = None

    @property
    def decisions(self) -> list[str]:
        """The names of the methods that a bot may define."""
        player: type = self.player
        return list(_public_names(player))

    @property
    def most_players(self) -> int:
        """The size of the largest table."""
        return self.seats[-1]

    def takes(self, player: type) -> bool:
        """Whether a bot has a base that can play this game."""
        return issubclass(player, self.accepts | PolicyPlayer)

    def size(
        self, players: int, hand_size: int | None = None, decks: int | None = None, rule: Rule = ()
    ) -> Size:
        """Fills in the defaults, and refuses a deal that does not fit or an unknown option."""
        if players not in self.seats:
            raise UsageError(
                f"{self.name} is for {span(self.seats)} players, not {players}. Change --players."
            )
        if decks is None:
            decks = self.decks[0]
        if decks not in self.decks:
            allowed = " or ".join(map(str, sorted(self.decks)))
            raise UsageError(f"--decks must be {allowed} for {self.name}, not {decks}.")
        options, ruled = choose(self.name, self.options, rule), self.ruled_hand_sizes
        usual, fitting = ruled(players, options) if ruled else self.hand_sizes(players, decks)
        if hand_size is None:
            hand_size = usual
        if hand_size and not usual:
            raise UsageError(f"{self.name} deals its own hands. Leave out --hand-size.")
        if hand_size not in fitting:
            raise UsageError(
                f"{players} players of {self.name} cannot have {hand_size} cards each. "
                f"Use a --hand-size {'from' if len(fitting) > 1 else 'of'} {span(fitting)}."
            )
        return self.shape(Size(players, hand_size, decks, options))

    def tables(
        self, hand_size: int | None = None, decks: int | None = None, rule: Rule = ()
    ) -> list[int]:
        """The numbers of players that can play so. Raises the first refusal if there are none."""
        fitting, refusals = [], []
        for players in self.seats:
            try:
                fitting.append(self.size(players, hand_size, decks, rule).players)
            except UsageError as refusal:
                refusals.append(refusal)
        if not fitting:
            raise refusals[0]
        return fitting


def on_demand(module: str, name: str) -> Callable[..., Any]:
    """A function whose module is loaded only when it is called, as most runs never do."""
    return lambda *arguments: getattr(import_module(module), name)(*arguments)


@lru_cache(maxsize=64)
def _public_names(player: type) -> tuple[str, ...]:
    names = (name for base in player.__mro__[::-1] for name in vars(base))
    return tuple(dict.fromkeys(name for name in names if not name.startswith("_")))


def usual_table(tables: Sequence[int]) -> int:
    """The one of these numbers of players that is nearest to four."""
    return min(tables, key=lambda players: abs(players - 4))


def span(numbers: Sequence[int]) -> str:
    """`4`, `3 to 5`, or `2 or 4`."""
    if numbers[-1] - numbers[0] >= len(numbers):
        return joined(numbers, " or ")
    return f"{numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else str(numbers[0])
