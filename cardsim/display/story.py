"""Tells a game to people, from the deal to the winners."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console

from cardsim.core.game import Game, Size
from cardsim.core.moves import Move, Turn
from cardsim.core.position import Position
from cardsim.core.words import Line, how_it_ended, side_names, who_won
from cardsim.display.lines import say


class Narrator:
    """Makes the moves of a game, and puts each trick or turn into words as it ends."""

    def __init__(self, game: Game, start: Position, names: Sequence[str], reveal: bool) -> None:
        self.position = start.copy()
        self._told: Position | None = None  # Where the moves that are still untold began.
        self._words = game.words
        self._names = names
        self._reveal = reveal

    def opening(self) -> list[Line]:
        """The deal that has just been made."""
        position, number = self.position, self.position.deal_number()
        lines: list[Line] = [] if number is None else [[f"Deal {number + 1}"]]
        if self._reveal:
            seats = _column([f"Seat {seat}" for seat in range(position.players)])
            hands = (hand.cards for hand in position.hands)
            lines += zip(seats, _column(self._names), hands, strict=True)
        lines += self._words.opening(position, self._names)
        return lines + (self._words.disclosure(position, self._names) if self._reveal else [])

    def play(self, move: Move) -> list[Line]:
        """Makes a move, and returns the passage that it completes, if any."""
        before = self._told = self._told or self.position.copy()
        self.position.play(move)
        if before.deal_number() != self.position.deal_number():
            return [*self.catch_up(), [], *self.opening()]
        return self.catch_up() if self._words.ends_passage(before, self.position) else []

    def catch_up(self) -> list[Line]:
        """The moves that have not been told yet."""
        before, self._told = self._told, None
        if before is None:
            return []
        return self._words.passage(before, self.position, self._names, self._reveal)


def tell(
    game: Game,
    size: Size,
    start: Position,
    history: Sequence[Turn],
    names: Sequence[str],
    winners: Sequence[int],
    console: Console,
) -> None:
    """Prints a game with every card shown. `history` may stop before the end."""
    distinct = [
        f"{name} ({seat})" if names.count(name) > 1 else name for seat, name in enumerate(names)
    ]
    narrator = Narrator(game, start, distinct, reveal=True)
    say(console, *narrator.opening(), [])
    for turn in history:
        say(console, *narrator.play(turn.move))
    say(console, *narrator.catch_up())
    tell_result(game, size, narrator.position, distinct, winners, console)


def tell_result(
    game: Game,
    size: Size,
    end: Position,
    names: Sequence[str],
    winners: Sequence[int],
    console: Console,
) -> None:
    """Prints the scores and the winners."""
    say(console, *how_it_ended(game.words, end, names), [])
    for name, points in zip(_column(side_names(names, size.sides)), end.scores, strict=False):
        say(console, [name, game.words.score(points, size)])
    say(console, who_won(end, size, names, winners), style="bold")


def _column(texts: Sequence[str]) -> list[str]:
    width = max(map(cell_len, texts)) + 2
    return [text + " " * (width - cell_len(text)) for text in texts]
