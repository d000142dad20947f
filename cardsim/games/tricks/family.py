"""Makes a Game of a trick game's description."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from cardsim.core.game import Game, Size, on_demand
from cardsim.core.options import Option
from cardsim.core.tactics import Tactics
from cardsim.games.tricks import evidence, rules, setups
from cardsim.games.tricks.player import TrickPlayer
from cardsim.games.tricks.variant import Variant
from cardsim.games.tricks.view import METHODS, TrickView, restore
from cardsim.games.tricks.words import HowToPlay, TrickWords

HandSizes = Callable[[int, int], tuple[int, range]]


def match_option(usual: int | None = None) -> Option:
    """The option that makes a game a match."""
    about = "Play deals until someone has this score and one side is in front."
    return Option("to", range(1, 10_001), about + (f" The usual is {usual}." if usual else ""))


def exactly(cards: Callable[[int], int]) -> HandSizes:
    """The hand sizes of a game in which they follow from the number of players."""
    return lambda players, _: (cards(players), range(cards(players), cards(players) + 1))


def trick_game(
    title: str,
    how_to_play: HowToPlay,
    variant: Callable[[int, dict[str, Any]], Variant],
    *,
    seats: Sequence[int],
    hand_sizes: HandSizes,
    options: tuple[Option, ...],
    lineup: tuple[str, ...],
    player: type[TrickPlayer] = TrickPlayer,
    deal_scores: Callable[[Size], tuple[int, int]] | None = lambda size: (0, size.hand_size),
    score_name: str = "points",
    rules_version: int = 1,
    key: str = "",
) -> Game:
    """The title gives the name, as in `oh-hell`. `variant` takes the players and options' values.

    `deal_scores` gives the least and the most that one deal can score, where that is known.
    """
    name = title.lower().replace(" ", "-")

    @lru_cache(maxsize=64)
    def shape(size: Size) -> Size:
        plan = variant(size.players, size.rules)
        plan.name, plan.key = name, (key or name, size.players, size.hand_size, size.options)
        plan.methods = [game.decisions.index(n) if n in game.decisions else 0 for n in METHODS]
        by: Any = "score" if plan.spread and not plan.is_match else "wins"
        return size._replace(
            team=plan.team,
            lowest_wins=plan.lowest_wins,
            by=by,
            spread=plan.spread,
            extremes=_extremes(plan, size, *deal_scores(size)) if deal_scores else (0, 0),
            plan=plan,
        )

    game = Game(
        name=name,
        rules_version=rules_version,
        player=player,
        accepts=TrickPlayer,
        view=TrickView,
        lineup=lineup,
        score_name=score_name,
        words=TrickWords(title, how_to_play, score_name.split()[0].removesuffix("s")),
        seats=seats,
        decks=(1,),
        hand_sizes=hand_sizes,
        options=options,
        shape=shape,
        deal=rules.deal,
        arrange=on_demand("cardsim.games.tricks.arranging", "arrange"),
        recall=on_demand("cardsim.games.tricks.recalling", "recall"),
        imagine=setups.imagine,
        holdings=evidence.holdings,
        tactics=_tactics,
        learn=on_demand("cardsim.games.tricks.skill.learning", "learn"),
        describe=setups.describe,
        restore=restore,
        encoding=on_demand("cardsim.games.tricks.encoding", "encoding"),
        key=key,
    )
    return game


def _tactics(view: TrickView, weights: bytes | None = None) -> Tactics:
    from cardsim.games.tricks.skill.shelf import knowledge_of, measured  # Few runs need these.
    from cardsim.games.tricks.skill.tactics import TrickTactics

    plan = view._facts.rules
    return TrickTactics(view, knowledge_of(plan, weights), *measured(plan))


def _extremes(plan: Variant, size: Size, least: int, most: int) -> tuple[int, int]:
    """The least and the most that a game can score, from those of one deal."""
    if plan.shrinks:
        return least, most * size.hand_size
    return (least + (plan.floor or 0), most + plan.target) if plan.target else (least, most)
