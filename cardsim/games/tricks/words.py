"""What tricks says to people."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cardsim.core.card import Card
from cardsim.core.game import Size
from cardsim.core.moves import Move, Turn
from cardsim.core.suits import Suit
from cardsim.core.words import Line, Piece, Words, by_name, counted, listed, not_a_card
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.variant import Variant
from cardsim.games.tricks.view import TrickView

HowToPlay = Callable[[int, dict[str, Any]], list[str]]


class TrickWords(Words[TrickPosition, TrickView]):
    """A passage is one trick."""

    def __init__(self, title: str, how_to_play: HowToPlay, unit: str) -> None:
        self.title, self._how_to_play, self._unit = title, how_to_play, unit

    def rules(self, size: Size) -> list[str]:
        return self._how_to_play(size.players, size.rules) + _match_rules(size.plan)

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

    def score(self, points: int, size: Size) -> str:
        return counted(points, self._unit)


def _match_rules(plan: Variant) -> list[str]:
    if not plan.is_match:
        return []
    side = "side" if plan.team > 1 else "player"
    rules = ["This is a match: the deal moves on one seat each time, and the scores add up."]
    if plan.shrinks:
        rules.append("Each deal has one card fewer, and the deal of one card is the last.")
    if plan.target is not None:
        floor = "" if plan.floor is None else f" or fallen to {plan.floor}"
        rules.append(
            f"It ends once a {side} has reached {plan.target}{floor}, and one alone is in front."
        )
    return [*rules, f"The {'lowest' if plan.lowest_wins else 'highest'} total wins."]


def _plays(turns: Iterable[Turn], names: Sequence[str]) -> list[Piece]:
    return listed([f"{names[seat]} ", move] for seat, move in turns)
