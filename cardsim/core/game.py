"""What a game tells the rest of cardsim about itself."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cardsim.core.holding import Holding
from cardsim.core.player import Player
from cardsim.core.position import Position
from cardsim.core.rng import Rng
from cardsim.core.tactics import Tactics
from cardsim.core.view import View
from cardsim.core.words import Words
from cardsim.errors import UsageError


class Size(NamedTuple):
    """The numbers that shape a deal."""

    players: int
    hand_size: int
    decks: int


class Game(NamedTuple):
    """One game: its names, its limits and the functions that lead to its rules."""

    name: str
    rules_version: int  # Goes up whenever a seed would give a different game.
    player: type[Player]
    view: type[View]
    lineup: tuple[str, ...]
    score_name: str
    words: Words[Any, Any]  # Everything that the game says to people.

    most_players: int
    decks: tuple[int, ...]  # The usual number first.
    hand_size: int | None  # None shares out the whole deck.
    turned_up: int  # How many cards the deal needs besides the hands.

    deal: Callable[[Size, Rng], Position]
    imagine: Callable[[Any], Position]  # The position of a view, with the hidden cards left out.
    holdings: Callable[[Any], list[Holding]]  # What a view proves about the other hands.
    tactics: Callable[[Any], Tactics]  # Advice on a view, for the strongest search.
    describe: Callable[[Any], dict[str, Any]]  # A view's own fields, for the line protocol.
    restore: Callable[[list[Any], Rng], View]  # The reverse of View.numbers.

    @property
    def decisions(self) -> list[str]:
        """The names of the methods that a bot may define."""
        return [name for name in vars(self.player) if not name.startswith("_")]

    def size(self, players: int, hand_size: int | None = None, decks: int | None = None) -> Size:
        """Fills in the defaults, and refuses a deal that does not fit the deck."""
        if not 2 <= players <= self.most_players:
            raise UsageError(
                f"{self.name} is for 2 to {self.most_players} players, not {players}. "
                "Change --players."
            )
        if decks is None:
            decks = self.decks[0]
        if decks not in self.decks:
            allowed = " or ".join(map(str, sorted(self.decks)))
            raise UsageError(f"--decks must be {allowed} for {self.name}, not {decks}.")
        largest = (52 * decks - self.turned_up) // players
        if hand_size is None:
            hand_size = self.hand_size or largest
        if not 1 <= hand_size <= largest:
            raise UsageError(
                f"{players} players cannot have {hand_size} cards each from {52 * decks} cards. "
                f"Use a --hand-size from 1 to {largest}."
            )
        return Size(players, hand_size, decks)
