"""What Crazy Eights says to people."""

from collections.abc import Sequence
from itertools import pairwise

from cardsim.core.card import Card
from cardsim.core.game import Size
from cardsim.core.moves import DRAW, PASS, Move
from cardsim.core.suits import Suit
from cardsim.core.words import Line, Words, by_name, counted, listed, not_a_card
from cardsim.games.eights.rules import EightsPosition
from cardsim.games.eights.view import EightsView


class EightsWords(Words[EightsPosition, EightsView]):
    """A passage is one player's turn: any draws, then a card or a pass."""

    title = "Crazy Eights"
    other_moves = (("d or draw", "draw a card"), ("pass", "pass, where the rules allow"))

    def rules(self, size: Size) -> list[str]:
        return [
            "Be the first with no cards. Match the face-up card by rank or by suit.",
            "An eight goes on anything, and its player names the suit that must come next.",
            "You may draw as often as you like, and must draw until you can play.",
            "You may pass only when the stock is empty and nothing fits.",
            "If everyone passes in a row the game is blocked, and the fewest cards win.",
        ]

    def opening(self, start: EightsPosition) -> list[Line]:
        stock = counted(len(start.stock), "card")
        return [["The starter is ", start.opening.starter, f", and the stock has {stock}."]]

    def ends_passage(self, before: EightsPosition, now: EightsPosition) -> bool:
        return now.turn != before.turn

    def passage(
        self, before: EightsPosition, after: EightsPosition, names: Sequence[str], reveal: bool
    ) -> list[Line]:
        name = names[before.turn]
        moves = [turn.move for turn in after.history[len(before.history) :]]
        drawn = before.face_down()[: moves.count(DRAW)]
        deeds: list[Line] = []
        if drawn and reveal:
            deeds.append(["draws", *(piece for card in drawn for piece in (" ", card))])
        elif drawn:
            deeds.append([f"draws {counted(len(drawn), 'card')}"])
        deeds += [_deed(move) for move in moves if move is not DRAW]
        number = f"{self.moment(before)}: " if reveal else ""
        lines: list[Line] = [[f"{number}{name} ", *listed(deeds, " and "), "."]]
        if drawn and not after.stock:
            lines.append(["The stock is now empty."])
        if after.score(before.turn) == 1 and moves != [PASS]:
            lines.append([f"{name} has one card left!"])
        return lines

    def moment(self, position: EightsPosition) -> str:
        seats = [*(turn.seat for turn in position.history), position.turn]
        return f"Turn {1 + sum(seat != following for seat, following in pairwise(seats))}"

    def situation(self, view: EightsView, names: Sequence[str]) -> list[Line]:
        acts = view.top.rank == 8 and view.decision == "play"
        acting: Line = [", acting as ", view.suit] if acts else []
        return [
            [f"Cards held: {by_name(names, view.hand_sizes)}. Stock: {view.stock_size}."],
            ["Face-up card: ", view.top, *acting],
        ]

    def question(self, view: EightsView) -> str:
        if view.decision == "name_suit":
            return "Name a suit (clubs, diamonds, hearts or spades)"
        if view.legal:
            return "Play a card, or d to draw" if view.stock_size else "Play a card"
        return f"Nothing fits, so type {'d to draw' if view.stock_size else 'pass'}"

    def refusal(self, view: EightsView, move: Move) -> Line:
        if isinstance(move, Suit):
            return not_a_card(move)
        if isinstance(move, Card):
            rank = "" if view.top.rank == 8 else ", a card of the same rank"
            return [
                move,
                " does not go on ",
                view.top,
                ". Play ",
                view.suit,
                f"{rank} or an eight.",
            ]
        if move is DRAW:
            return ["The stock is empty, so you cannot draw."]
        if view.legal:
            return ["You cannot pass while you can play: ", view.legal, "."]
        return ["You cannot pass while there are cards to draw."]

    def ending(self, end: EightsPosition) -> list[Line]:
        if 0 in end.scores:
            return []
        return [["Everyone has passed, so the game is blocked and the fewest cards win."]]

    def score(self, points: int, size: Size) -> str:
        return f"{counted(points, 'card')} left"


def _deed(move: Move) -> Line:
    if move is PASS:
        return ["passes"]
    return ["names " if isinstance(move, Suit) else "plays ", move]
