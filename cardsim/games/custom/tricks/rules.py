"""`cardsim.TrickRules`, the base of a user's trick game, and how it becomes a Game."""

from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice, product
from typing import Any

from cardsim.core.game import Game, Size
from cardsim.core.options import Chosen, Option
from cardsim.errors import GameError
from cardsim.games.custom.description import (
    Description,
    at_table,
    common_fields,
    how_to_play,
    running,
    title_of,
)
from cardsim.games.custom.guard import broken
from cardsim.games.custom.tricks.reading import Reading, decisions_at, refuse_unknown
from cardsim.games.custom.tricks.summary import summary
from cardsim.games.tricks import TRICKS
from cardsim.games.tricks.family import match_option, trick_game
from cardsim.games.tricks.player import (
    EuchrePlayer,
    HeartsPlayer,
    OhHellPlayer,
    SpadesPlayer,
    TrickPlayer,
)
from cardsim.games.tricks.view import TrickView

_BASES = {
    OhHellPlayer: {"bid"},
    SpadesPlayer: {"bid"},
    EuchrePlayer: {"call", "bury", "go_alone"},
    HeartsPlayer: {"give"},
}
_MOST_MIXTURES = 500  # How many mixtures of options are searched for the game's decisions.


class TrickRules(Description):
    """A trick game, described by the attributes in which it differs from the plainest one.

    In that, all the cards are dealt, each seat follows suit if it can, aces are high and a trick
    scores 1. The class's docstring tells people how to play. See docs/trick-variants.md.
    """

    # The cards. Ranks run from high to low.
    order: Any = None  # "A 10 K Q J 9"
    trump_order: Any = None  # "J 9 A 10 K Q"
    top_trumps: Any = None  # Trumps above the rest, whatever their suit: "JC JS JH JD".
    bowers: Any = False
    points: Any = None  # {"A": 11, "hearts": 1, "QS": 13}
    trump_points: Any = None

    # Before the first trick.
    hand_size: Any = None  # A number, or one for each number of players: {3: 10, 4: 8}.
    show_leftovers: Any = False
    passing: Any = None  # "left right across none"
    trumps: Any = None  # A suit, "dealer's last", "turned", "called", "chosen" or "highest bidder".
    stick_dealer: Any = False
    go_alone: Any = False
    bids: Any = None  # True, the numbers, or a method `bids(self, deal, seat)` that gives them.

    # The tricks.
    opening_card: Any = None
    must_follow: Any = True  # Or "or trump".
    must_trump: Any = False  # Or "unless partner is winning".
    must_beat: Any = False  # Or "in trumps".
    no_lead: Any = None  # Cards or "trumps", which may not be led until they are broken.
    broken_by: Any = None
    no_first_trick: Any = None

    # The result.
    score: Any = None  # A method `score(self, deal, seat)`.
    bags: Any = None  # A method `bags(self, deal, seat)`: a count to carry to the next deal.
    to: Any = None
    floor: Any = None
    shrinks: Any = False

    @classmethod
    def _game(cls, key: str) -> Game:
        refuse_unknown(cls, dir(cls), _NAMES)
        fields = common_fields(cls, key)
        seats, options = fields["seats"], fields["options"]
        if all(option.name != "to" for option in options):
            options += (_match_option(cls),)
        usual = tuple((option.name, option.default) for option in options)
        decisions = _decisions(cls, seats, options)

        @lru_cache(maxsize=64)
        def read(players: int, chosen: Chosen) -> Reading:
            with running(cls):
                table = at_table(cls, players, dict(chosen))
                refuse_unknown(cls, vars(table), _NAMES)
                if not decisions.issuperset(decisions_at(table)):
                    problem = "hide a bid, a call or a pass behind a rare mixture of values"
                    raise broken(cls, "options", problem, "Let one option alone turn it on.")
                return Reading(table, {name: getattr(table, name) for name in _NAMES})

        def rules(size: Size) -> list[str]:
            return how_to_play(cls) + summary(size, has_score=cls.score is not None)

        counts_tricks = cls.score is cls.points is cls.trump_points is None
        return trick_game(
            title_of(cls),
            rules,
            lambda players, rule: read(players, tuple(rule.items())).variant,
            seats=seats,
            hand_sizes=lambda players, _: read(players, usual).hand_sizes,
            options=options,
            lineup=("random", *(name for name in TRICKS.lineup if name != "random-follow")),
            player=_player(decisions),
            deal_scores=None,
            score_name=TRICKS.score_name
            if counts_tricks and cls.score_name == Description.score_name
            else cls.score_name,
            key=key,
        )._replace(ruled_hand_sizes=lambda players, chosen: read(players, chosen).hand_sizes)


_NAMES = [name for name in (*dir(TrickRules), "rules") if not name.startswith("_")]


def _match_option(game: type[TrickRules]) -> Option:
    option = match_option()
    if type(game.to) is not int:
        return option
    about = f"{option.about} The default is {game.to}."
    return Option("to", range(1, max(game.to, 10_000) + 1), about, game.to)


def _decisions(
    game: type[TrickRules], seats: tuple[int, ...], options: tuple[Option, ...]
) -> frozenset[str]:
    """The decisions before the first trick that the game has at any table, under any options."""
    choices = [
        dict.fromkeys([each.default, each.values[0], each.values[-1], *each.values[:8]])
        for each in options
    ]
    names = [option.name for option in options]
    found: set[str] = set()
    for values, players in product(islice(product(*choices), _MOST_MIXTURES), seats):
        # A table that is broken says so when someone sits at it.
        with suppress(GameError), running(game):
            table = at_table(game, players, dict(zip(names, values, strict=True)))
            found.update(decisions_at(table))
    return frozenset(found)


@cache
def _player(decisions: frozenset[str]) -> type[TrickPlayer]:
    """The base with those decisions. A mixture has the name of the class that its bots subclass."""
    bases = tuple(base for base, own in _BASES.items() if own <= decisions)
    if not decisions or (len(bases) == 1 and _BASES[bases[0]] == decisions):
        return bases[0] if bases else TrickPlayer

    def bid(self: TrickPlayer, view: TrickView) -> Any:
        """Bids one of `view.moves`."""
        return view.at_random()

    known = {**vars(HeartsPlayer), **vars(EuchrePlayer), "bid": bid}
    methods = {name: method for name, method in known.items() if name in decisions}
    return type(TrickPlayer.__name__, bases or (TrickPlayer,), methods)
