"""What Crazy Eights says to people."""

from collections.abc import Sequence

from cardsim.core.card import CARDS, Card
from cardsim.core.game import Size
from cardsim.core.moves import DRAW, PASS, Move
from cardsim.core.suits import SUITS, Suit
from cardsim.core.words import (
    Gesture,
    Line,
    Pile,
    Scene,
    by_name,
    by_suit,
    counted,
    listed,
    not_a_card,
)
from cardsim.games.eights.house import MOST_TURNS, House
from cardsim.games.eights.rules import EightsPosition
from cardsim.games.eights.view import UNNAMED, EightsView
from cardsim.games.standard.words import StandardWords


class EightsWords(StandardWords[EightsPosition, EightsView]):
    """A passage is one player's turn: any draws, then a card or a pass."""

    title = "Crazy Eights"
    other_moves = (("d or draw", "draw a card"), ("pass", "pass, where the rules allow"))

    def rules(self, size: Size) -> list[str]:
        house: House = size.plan
        lines = [
            "Be the first with no cards. Match the face-up card by rank or by suit.",
            "An eight goes on anything, and its player names the suit that must come next.",
        ]
        if house.one_draw:
            lines.append(
                "You may draw one card a turn, and must if nothing fits. Then play or pass."
            )
            lines.append(
                "Without a draw, you may pass only when the stock is empty and nothing fits."
            )
        else:
            lines.append("You may draw as often as you like, and must draw until you can play.")
            lines.append("You may pass only when the stock is empty and nothing fits.")
        if house.penalties:
            lines.append("A two makes the next player draw two cards and miss a turn.")
        if house.skips:
            lines.append("A queen makes the next player miss a turn.")
        if house.reversals:
            lines.append("An ace changes the direction of play.")
        if house.points:
            lines.append("An eight left in hand counts 50 points, a court card 10 and an ace 1.")
            lines.append("The other cards count their number.")
        when = f"If everyone passes in a row{' without a draw,' if house.one_draw else ''}"
        if house.reshuffle:
            lines.append("An empty stock is refilled from all but the top discard.")
            when = f"After {MOST_TURNS} turns"
        return [*lines, f"{when} the game is blocked, and the fewest {_unit(house)}s win."]

    def opening(self, start: EightsPosition, names: Sequence[str]) -> list[Line]:
        stock = counted(len(start.stock), "card")
        return [["The starter is ", start.opening.starter, f", and the stock has {stock}."]]

    def ends_passage(self, before: EightsPosition, now: EightsPosition) -> bool:
        return now.turns != before.turns

    def passage(
        self, before: EightsPosition, after: EightsPosition, names: Sequence[str], reveal: bool
    ) -> list[Line]:
        name = names[before.turn]
        moves = [turn.move for turn in after.history[len(before.history) :]]
        drawn: list[Card] = []
        news: list[Line] = []
        now = before.copy()
        for move in moves:
            if move is DRAW:
                drawn.append(now.face_down()[0])
            stocks = now.reshuffles()
            now.play(move)
            if now.reshuffles() > stocks:
                news.append(
                    [f"The discards make a new stock of {counted(len(now.stock), 'card')}."]
                )
        deeds: list[Line] = []
        if drawn and reveal:
            deeds.append(["draws", *(piece for card in drawn for piece in (" ", card))])
        elif drawn:
            deeds.append([f"draws {counted(len(drawn), 'card')}"])
        deeds += [_deed(move) for move in moves if move is not DRAW]
        if before.owed and not after.owed:
            deeds.append(["misses a turn"])
        number = f"{self.moment(before)}: " if reveal else ""
        lines: list[Line] = [[f"{number}{name} ", *listed(deeds, " and "), "."], *news]
        if drawn and not after.stock:
            lines.append(["The stock is now empty."])
        if len(after.hands[before.turn]) == 1 and moves != [PASS]:
            lines.append([f"{name} has one card left!"])
        if after.direction != before.direction:
            lines.append(["Play changes direction."])
        following = after._after(before.turn)
        if after.turns != before.turns and not after.over and after.turn != following:
            lines.append([f"{names[following]} misses a turn."])
        return lines

    def moment(self, position: EightsPosition) -> str:
        return f"Turn {position.turns + 1}"

    def scene(
        self, before: EightsPosition | None, now: EightsPosition, names: Sequence[str]
    ) -> Scene:
        top, move = CARDS[now.top], None if before is None else now.history[-1].move
        deed: Line = [] if move is None else ["draws"] if move is DRAW else _deed(move)
        is_named = top.rank == 8 and now.suit != UNNAMED and not now.over
        facts: list[Line] = [["Suit to match: ", SUITS[now.suit]]] if is_named else []
        return Scene(
            hands=[by_suit(hand.cards) for hand in now.hands],
            tags=[[counted(len(hand), "card")] for hand in now.hands],
            gesture=Gesture(deed, sweeps=True),
            piles=[Pile(["Stock"], face_down=len(now.stock)), Pile(["Discards"], [top])],
            facts=facts + [["Play is reversed"]] * (now.direction < 0),
        )

    def situation(self, view: EightsView, names: Sequence[str]) -> list[Line]:
        acts = view.top.rank == 8 and view.decision == "play"
        acting: Line = [", acting as ", view.suit] if acts else []
        following = names[(view.seat + view.direction) % view.players]
        order = [[f"Play is reversed, so {following} is next."]] if view.direction < 0 else []
        return [
            [f"Cards held: {by_name(names, view.hand_sizes)}. Stock: {view.stock_size}."],
            ["Face-up card: ", view.top, *acting],
            *order,
        ]

    def question(self, view: EightsView) -> str:
        if view.decision == "name_suit":
            return "Name a suit (clubs, diamonds, hearts or spades)"
        if view.owed:
            return f"A two makes you draw {counted(view.owed, 'more card')}, so type d to draw"
        other = "d to draw" if DRAW in view.moves else "pass" if PASS in view.moves else ""
        if view.legal:
            return f"Play a card, or {other}" if other else "Play a card"
        return f"Nothing fits, so type {other}"

    def refusal(self, view: EightsView, move: Move) -> Line:
        if isinstance(move, Suit):
            return not_a_card(move)
        if view.owed:
            return ["After ", view.top, " you must draw, and miss your turn."]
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
        if move is DRAW and view.stock_size:
            return ["You have had your one draw of this turn."]
        if move is DRAW:
            return ["The stock is empty, so you cannot draw."]
        if view.stock_size and view.rules["draw"] == "one":
            return ["You cannot pass until you have drawn a card."]
        if view.legal:
            return ["You cannot pass while you can play: ", view.legal, "."]
        return ["You cannot pass while there are cards to draw."]

    def kind_of_decision(self, view: EightsView) -> str:
        if view.decision == "name_suit":
            return "naming a suit"
        if view.legal.of_rank(8):
            return "holding an eight"
        if len(view.legal) > 1:
            return "choosing between cards that fit"
        return "holding one card that fits" if view.legal else "holding nothing that fits"

    def kind_of_mistake(
        self, view: EightsView, played: Sequence[Move], better: Sequence[Move]
    ) -> str:
        ours, best = played[0], better[0]
        if not isinstance(ours, Card | Suit):
            verb = "draws" if ours is DRAW else "passes"
            return f"{verb} when it could play" if isinstance(best, Card) else f"{verb} too readily"
        if not isinstance(best, Card | Suit):
            return f"plays when it should {best}"
        eights = [isinstance(move, Card) and move.rank == 8 for move in (ours, best)]
        if eights[0] != eights[1]:
            return (
                "spends an eight when another card fits" if eights[0] else "keeps an eight too long"
            )
        lengths = view.hand.without_rank(8).suit_lengths()
        held, most = (lengths[m.suit if isinstance(m, Card) else m] for m in (ours, best))
        if isinstance(ours, Suit):
            return "names a suit in which it is short" if held < most else ""
        return "steers play away from its longer suit" if held < most else ""

    def ending(self, end: EightsPosition) -> list[Line]:
        if 0 in end.scores:
            return []
        why = "Everyone has passed" if end.passes == end.players else f"That was turn {end.turns}"
        return [[f"{why}, so the game is blocked and the fewest {_unit(end.house)}s win."]]

    def score(self, points: int, size: Size) -> str:
        return f"{counted(points, _unit(size.plan))} left"


def _unit(house: House) -> str:
    return "point" if house.points else "card"


def _deed(move: Move) -> Line:
    if move is PASS:
        return ["passes"]
    return ["names " if isinstance(move, Suit) else "plays ", move]
