"""`cardsim.Rules`, which any turn-based card game can subclass, and the base of its bots."""

from functools import lru_cache
from typing import Any

from cardsim.core.game import Game, Size, on_demand
from cardsim.core.piles import Deck
from cardsim.core.player import Player
from cardsim.core.rng import Rng
from cardsim.games.custom import description
from cardsim.games.custom.description import Description, at_table, pack_of, running, shaped
from cardsim.games.custom.guard import broken
from cardsim.games.custom.guessing.guesses import Guesses
from cardsim.games.custom.position import deal
from cardsim.games.custom.state import Setup
from cardsim.games.custom.view import RulesView, restore
from cardsim.games.custom.words import RulesWords
from cardsim.games.custom.words.programs import view_fields
from cardsim.usercode.reading import codes_in


class RulesPlayer(Player):
    """A strategy for a game that is written as Rules."""

    def choose(self, view: RulesView) -> Any:
        """Returns one of `view.moves`."""
        return view.rng.choice(view.moves)


class Rules(Description):
    """A card game. Define `deal`, `legal`, `play` and `score`, and keep its state on `self`.

    A seat is shown its own hand, the moves, what `visible` returns and what is announced. All else
    stays hidden.
    """

    hands: Any = None  # For each seat, the cards that it holds and can see: a Hand or a list.
    turn: Any = 0  # The seat to move. None ends the game.
    reveals: Any = ()  # The keys of `visible`, or "legal", that are meant to show hidden cards.
    rng: Rng  # The source of all chance.
    _news: tuple[str, ...] = ()

    def deal(self, deck: Deck, rng: Rng) -> None:
        """Starts a game from a shuffled deck: sets `hands`, `turn` and the rest of the state."""
        raise NotImplementedError

    def legal(self) -> Any:
        """The moves of the seat to move: cards, words, numbers or tuples of them."""
        raise NotImplementedError

    def play(self, move: Any) -> None:
        """Makes one of those moves, and sets `turn` for the next."""
        raise NotImplementedError

    def score(self, seat: int) -> int:
        """A seat's final score. Partners have the same."""
        raise NotImplementedError

    def visible(self, seat: int) -> dict[str, Any]:
        """What else a seat can see when it has a choice. Each key becomes `view.key`."""
        return {}

    def public(self, move: Any) -> Any:
        """What the others see of a move that is about to be made. Define it for secret moves."""
        return move

    def describe(self, move: Any) -> str | None:
        """What follows a player's name when they make a move, such as `asks seat 2 for sevens`.

        None leaves the move in its own words. Lest it give anything away, at the keyboard it is
        given what `public` returns, and `self` has only `turn`, `players` and `options`.
        """
        return None

    def imagine(self, view: RulesView, rng: Rng) -> None:
        """Sets up, as `deal` does, a state that the view's seat might be in. Few games need it."""
        raise NotImplementedError

    def every_move(self) -> Any:
        """All the moves that `legal` can ever give, in the order of a model's actions.

        Without it they are found in random games. `self` has only `players` and `options`.
        """
        raise NotImplementedError

    def encode(self, view: RulesView) -> Any:
        """What a model sees in place of `visible`: numbers from -1 to 1, and always as many.

        `self` has only `players` and `options`.
        """
        raise NotImplementedError

    def announce(self, text: str) -> None:
        """Tells everyone. People see a player's name in place of `seat 2`."""
        self._news += (str(text),)

    @classmethod
    def _defines(cls, method: str) -> bool:
        return getattr(cls, method) is not getattr(Rules, method)

    @classmethod
    def _game(cls, key: str) -> Game:
        for method in ("deal", "legal", "play", "score"):
            if not cls._defines(method):
                remedy = "A game needs deal, legal, play and score."
                raise broken(cls, f"{method}()", "is missing", remedy)
        _refuse_slips(cls)
        fields = description.common_fields(cls, key)

        @lru_cache(maxsize=64)
        def shape(size: Size) -> Size:
            with running(cls):
                table = at_table(cls, size.players, size.rules)
                size, pack = shaped(size, table), pack_of(table)
            return size._replace(plan=Setup(cls, key, fields["name"], size, pack))

        return Game(
            **fields,
            player=RulesPlayer,
            accepts=RulesPlayer,
            view=RulesView,
            lineup=("random", "first-move", "last-move"),
            opponent="ismcts=ismcts:iterations=200",  # Its time does not grow with the moves.
            words=RulesWords(cls),
            decks=(1,),
            hand_sizes=lambda *_: (0, range(1)),
            shape=shape,
            deal=deal,
            arrange=on_demand("cardsim.games.custom.stacked.arranging", "arrange"),
            recall=on_demand("cardsim.games.custom.stacked.recalling", "recall"),
            imagine=lambda view: Guesses(view).sample(),
            holdings=lambda _: [],
            guesser=Guesses,
            own_state=True,
            tactics=lambda *_: None,
            describe=view_fields,
            restore=restore,
            encoding=on_demand("cardsim.games.custom.encoding", "encoding"),
        )


def _refuse_slips(game: type[Rules]) -> None:
    """A name such as `lowest_win`, which the game's code never uses, was meant for cardsim."""
    from difflib import get_close_matches

    bases = [base for base in game.__mro__ if base not in Rules.__mro__]
    own = {name: each for base in bases for name, each in vars(base).items()}
    members = (getattr(each, "fget", each) for each in own.values())
    codes = [c for each in members if hasattr(each, "__code__") for c in codes_in(each.__code__)]
    used = {name for code in codes for name in (*code.co_names, *code.co_consts)}
    unset = [name for name in dir(Rules) if name not in own and not name.startswith("_")]
    for name in (name for name in own if name not in used and not hasattr(Rules, name)):
        for meant in get_close_matches(name, unset, n=1, cutoff=0.82) if name[0] != "_" else ():
            raise broken(game, name, "is never used", f"Did you mean {meant}?")
