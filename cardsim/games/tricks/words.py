"""What tricks says to people."""

from collections.abc import Iterable, Sequence

from cardsim.core.card import Card
from cardsim.core.moves import Move, Turn
from cardsim.core.suits import Suit
from cardsim.core.words import Line, Piece, Words, by_name, counted, listed, not_a_card
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.view import TrickView


class TrickWords(Words[TrickPosition, TrickView]):
    """A passage is one trick."""

    def __init__(self, title: str, rules: tuple[str, ...]) -> None:
        self.title, self.rules = title, rules

    def opening(self, start: TrickPosition) -> list[Line]:
        return [["Face-up leftovers: ", start.face_up() or "none"]]

    def ends_passage(self, before: TrickPosition, now: TrickPosition) -> bool:
        return now.in_trick == 0

    def passage(
        self, before: TrickPosition, after: TrickPosition, names: Sequence[str], reveal: bool
    ) -> list[Line]:
        plays = _plays(after.history[len(before.history) :], names)
        taken = "" if after.in_trick else f" {names[after.taker]} takes it."
        return [[f"{self.moment(before)}: ", *plays, f".{taken}"]]

    def moment(self, position: TrickPosition) -> str:
        return f"Trick {sum(position.tricks_won) + 1}"

    def situation(self, view: TrickView, names: Sequence[str]) -> list[Line]:
        lines: list[Line] = [["Face-up leftovers: ", view.table]] if view.table else []
        lines.append([f"Tricks won: {by_name(names, view.tricks_won)}"])
        if view.trick:
            plays = _plays(view.history[-len(view.trick) :], names)
            lines.append(["Trick so far: ", *plays, ". ", view.winning, " is winning."])
        return lines

    def question(self, view: TrickView) -> str:
        if view.decision == "lead":
            return "Lead a card"
        suit = view.lead_suit.name.lower()
        return f"Follow {suit}" if view.decision == "follow" else f"No {suit}, so discard a card"

    def refusal(self, view: TrickView, move: Move) -> Line:
        if isinstance(move, Card):
            return ["You must follow ", view.lead_suit, " while you hold any: ", view.legal, "."]
        if isinstance(move, Suit):
            return not_a_card(move)
        return [f"You cannot {move} in this game. Play a card."]

    def score(self, points: int) -> str:
        return counted(points, "trick")


def _plays(turns: Iterable[Turn], names: Sequence[str]) -> list[Piece]:
    return listed([f"{names[seat]} ", move] for seat, move in turns)
