"""What the trick games say to people."""

from collections.abc import Callable, Sequence

from cardsim.core.game import Size
from cardsim.core.moves import BID, GIVE, Move
from cardsim.core.words import Line, Scene, counted
from cardsim.games.standard.words import StandardWords
from cardsim.games.tricks import habits, narration, prompts
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.variant import MOST_DEALS, Variant
from cardsim.games.tricks.view import TrickView

HowToPlay = Callable[[Size], list[str]]


class TrickWords(StandardWords[TrickPosition, TrickView]):
    """A passage is one trick, the passing of cards, or one other move before the tricks."""

    def __init__(self, title: str, how_to_play: HowToPlay, unit: str) -> None:
        self.title, self._how_to_play, self._unit = title, how_to_play, unit

    def rules(self, size: Size) -> list[str]:
        return self._how_to_play(size) + _match_rules(size.plan)

    def opening(self, start: TrickPosition, names: Sequence[str]) -> list[Line]:
        return narration.opening(start, names)

    def ends_passage(self, before: TrickPosition, now: TrickPosition) -> bool:
        return now.kind != GIVE if before.kind == GIVE else now.in_trick == 0

    def passage(
        self, before: TrickPosition, after: TrickPosition, names: Sequence[str], reveal: bool
    ) -> list[Line]:
        return narration.passage(before, after, names, reveal)

    def moment(self, position: TrickPosition) -> str:
        stage = f"trick {sum(position.tricks_won) + 1}"
        if position.kind:
            stage = {GIVE: "passing", BID: "bidding"}.get(position.kind, "calling trumps")
        number = position.deal_number()
        return stage.capitalize() if number is None else f"Deal {number + 1}, {stage}"

    def scene(
        self, before: TrickPosition | None, now: TrickPosition, names: Sequence[str]
    ) -> Scene:
        return narration.scene(before, now, names)

    def situation(self, view: TrickView, names: Sequence[str]) -> list[Line]:
        return prompts.situation(view, names)

    def question(self, view: TrickView) -> str:
        return prompts.question(view)

    def cards_wanted(self, view: TrickView) -> int:
        return prompts.cards_wanted(view)

    def refusal(self, view: TrickView, move: Move) -> Line:
        return prompts.refusal(view, move)

    def kind_of_decision(self, view: TrickView) -> str:
        return habits.kind_of_decision(view)

    def kind_of_mistake(
        self, view: TrickView, played: Sequence[Move], better: Sequence[Move]
    ) -> str:
        return habits.kind_of_mistake(view, played, better)

    def ending(self, end: TrickPosition) -> list[Line]:
        if (number := end.deal_number()) is None:
            return []
        limit = ", which is the limit" * (number + 1 == MOST_DEALS)
        return [[f"The match is over after {counted(number + 1, 'deal')}{limit}."]]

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
