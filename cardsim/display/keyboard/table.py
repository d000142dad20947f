"""Runs one game between people and bots."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext

from cardsim.core.game import Game, Size
from cardsim.core.moves import DRAW, Move
from cardsim.core.rng import Streams
from cardsim.core.words import Line, side_names
from cardsim.display.keyboard.opponent import Opponent
from cardsim.display.keyboard.person import ask_person
from cardsim.display.keyboard.terminal import Terminal
from cardsim.display.story import Narrator, tell_result

EVERYONE = -1


class Table:
    """A dealt game. The people have the first seats, and the bots the rest."""

    def __init__(
        self,
        terminal: Terminal,
        game: Game,
        size: Size,
        seed: int,
        people: Sequence[str],
        bots: Sequence[Opponent],
    ) -> None:
        self.names = [*people, *(bot.name for bot in bots)]
        start = game.deal(size, Streams(seed, "deal").stream(0))
        self._narrator = Narrator(game, start, self.names, reveal=False)
        self.position = self._narrator.position
        self._terminal = terminal
        self._game, self._size = game, size
        self._bots = dict(enumerate(bots, len(people)))
        self._rngs = {seat: Streams(seed, "bots").stream(0, seat) for seat in self._bots}
        self._hints = Streams(seed, "hints")
        self._hiding = terminal.live and len(people) > 1
        self._news: list[Line] = [*_sides(self.names, size), *self._narrator.opening()]
        self._read: defaultdict[int, int] = defaultdict(int)  # How much news each reader has had.

    def play(self) -> None:
        """Plays to the end, and announces the result."""
        position = self.position
        self._terminal.say(*self._unread(EVERYONE))
        while not position.over:
            if (seat := position.turn) in self._bots:
                self._make(self._bots[seat].choose(position.view(self._rngs[seat])))
            else:
                with self._terminal.private(self.names[seat]) if self._hiding else nullcontext():
                    self._take_turn(seat)
            self._terminal.say(*self._unread(EVERYONE))
        tell_result(
            self._game, self._size, position, self.names, position.winners, self._terminal.console
        )

    def _take_turn(self, seat: int) -> None:
        """Asks a person for moves until it is someone else's turn."""
        terminal, position = self._terminal, self.position
        reader = seat if self._hiding else EVERYONE
        announced = False
        while position.turn == seat:
            news = self._unread(reader)
            if news or not announced:
                terminal.say(*news, [])
                terminal.say([f"{self.names[seat]}'s turn"], style="bold underline")
                announced = True
            view = position.view(self._hints.stream(len(position.history), seat))
            self._make(moves := ask_person(terminal, self._game, self._size, view, self.names))
            if moves[0] is DRAW and (drawn := position.hands[seat].cards - view.hand):
                terminal.say([], ["You draw ", drawn, "."])

    def _make(self, moves: Sequence[Move]) -> None:
        for move in moves:
            self._news += self._narrator.play(move)

    def _unread(self, reader: int) -> list[Line]:
        news = self._news[self._read[reader] :]
        self._read[reader] = len(self._news)
        return news


def _sides(names: Sequence[str], size: Size) -> list[Line]:
    return [[" play against ".join(side_names(names, size.sides)), "."]] if size.team > 1 else []
