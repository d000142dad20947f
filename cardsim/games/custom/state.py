"""Reads the state of a user's game, and holds what it finds there to the contract."""

from itertools import islice
from typing import Any, Final, final
from weakref import ref

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.arguments import shown, whole
from cardsim.core.card import Card
from cardsim.core.cards import Cards, masked
from cardsim.core.piles import Hand, stacked
from cardsim.core.position import OVER
from cardsim.games.custom.description import at_table
from cardsim.games.custom.guard import broken
from cardsim.games.custom.shuffler import Shuffler
from cardsim.games.custom.values import NotPlain, frozen, is_frozen

MOST_CHOICES: Final = 10_000  # In one decision.
MOST_MOVES: Final = 10_000  # In one game.

# A seat's hand, what `visible` shows it, and its legal moves.
# With a type for each, compiled code would make the tuple anew whenever it is stored.
type Sight = tuple[Any, ...]

_VIEWS_OWN: Final = {
    *("allows", "announcements", "ask", "chosen", "decision", "game", "hand", "history", "legal"),
    *("moves", "numbers", "players", "rng", "rules", "seat", "unseen", "visible"),
}
_PLAIN: Final = "Use only cards, suits, words, numbers, None, and tuples"


@final
class Setup:
    """A Rules class at one table. Its methods run the game's code, so callers guard them."""

    def __init__(self, game: Any, key: str, name: str, size: Any, pack: list[Card]) -> None:
        self.game: Final = game
        self.key: Final = key
        self.name: Final = name
        self.options: Final = size.options
        self.players: Final[i64] = size.players
        self.team: Final[i64] = size.team
        self.lowest_wins: Final[bool] = size.lowest_wins
        self.spread: Final[i64] = size.spread
        self.pack: Final = pack
        self.cards: Final = Cards(pack)
        self.has_secrets: Final[bool] = game._defines("public")
        self._names: Final[list[object]] = []  # The last keys of `visible`, which were sound.

    def undealt(self, stream: int) -> Any:
        """A new state, whose `rng` starts there."""
        state = at_table(self.game, self.players, dict(self.options))
        state.rng = Shuffler(stream, len(self.pack))
        state.rng.game = ref(state)
        return state

    def deal(self, state: Any) -> None:
        """Shuffles, and has the game deal."""
        deck = stacked(self.pack)
        deck.shuffle(state.rng)
        state._news = ()
        state.deal(deck, state.rng)

    def refuse_hidden_methods(self, state: Any) -> None:
        """Explains the error that follows from a line such as `self.score = [0, 0]`."""
        for name in ("legal", "play", "score", "visible", "public", "announce"):
            if not callable(getattr(state, name, len)):
                remedy = "Give that attribute another name."
                raise broken(self.game, name, f"is hidden by self.{name} = ...", remedy)

    def news(self, state: Any) -> Any:
        """What the game has announced since the last call."""
        news = state._news
        if news:
            state._news = ()
        return news

    def turn(self, state: Any) -> i64:
        """The seat to move, or OVER."""
        turn = state.turn
        if turn is None:
            return OVER
        seat = turn if type(turn) is int else whole(turn)
        if seat is None or not 0 <= seat < int(self.players):
            remedy = f"Set it to a seat from 0 to {self.players - 1}, or to None at the end."
            raise broken(self.game, "play", f"or deal() set turn to {shown(turn)}", remedy)
        return seat

    def moves(self, state: Any) -> list[Any]:
        """The different legal moves."""
        given = state.legal()
        if isinstance(given, Hand):
            given = given.cards
        if isinstance(given, Cards):
            moves: list[Any] = masked(given.mask, 0).to_list()
        elif isinstance(given, list) and _are_different_cards(given):
            moves = given.copy()
        else:
            moves = self._any_moves(given)
        if not moves:
            remedy = 'Offer a move such as "pass", skip that seat, or set self.turn = None to end.'
            raise broken(self.game, "legal", f"gave seat {state.turn} no legal move", remedy)
        return moves

    def _any_moves(self, given: Any) -> list[Any]:
        listed: list[Any] = given if isinstance(given, list) else self._listed(given)
        if len(listed) > MOST_CHOICES:
            problem = f"gave over {MOST_CHOICES:,} moves"
            raise broken(self.game, "legal", problem, "Split the decision into smaller ones.")
        moves = listed.copy()
        for place, move in enumerate(listed):
            if not is_frozen(move):
                moves[place] = self._move(move, "legal")
        return moves if len(moves) < 2 or len(set(moves)) == len(moves) else [*dict.fromkeys(moves)]

    def _listed(self, given: Any) -> list[Any]:
        if isinstance(given, (str, Card)) or not hasattr(given, "__iter__"):
            raise broken(self.game, "legal", f"returned {shown(given)}", "Return a list of moves.")
        if isinstance(given, (set, frozenset)):
            given = self._frozen(given, "legal")
        return list(islice(given, MOST_CHOICES + 1))

    def public(self, state: Any, move: object) -> Any:
        """What the others see of a move that is about to be made."""
        return self._move(state.public(move), "public") if self.has_secrets else move

    def _move(self, move: Any, method: str) -> Any:
        plain = self._frozen(move, method)
        if isinstance(plain, dict):
            raise broken(self.game, method, "gave a dict as a move", f"{_PLAIN}.")
        return plain

    def _frozen(self, value: Any, method: str) -> Any:
        try:
            return frozen(value)
        except NotPlain as refusal:
            kind = type(refusal.args[0]).__name__
            problem = f"gave out a {kind}, through which a bot could share state with the game"
            raise broken(self.game, method, problem, f"{_PLAIN}, lists or dicts of them.") from None

    def hand(self, state: Any, seat: i64) -> Cards:
        """A seat's cards."""
        hands = state.hands
        try:
            hand = () if hands is None else hands[seat]
            return hand.cards if isinstance(hand, Hand) else Cards(hand)
        except (LookupError, TypeError, ValueError) as error:
            problem = f"left hands[{seat}] unreadable: {str(error).rstrip('.')}"
            remedy = "Give self.hands a Hand or a list of cards for each seat."
            raise broken(self.game, "deal", f"or play() {problem}", remedy) from None

    def visible(self, state: Any, seat: i64) -> dict[str, Any]:
        """A copy of what the game shows to a seat."""
        given = state.visible(seat)
        if not isinstance(given, dict):
            remedy = 'Return a dict, such as {"top": self.pile[-1]}.'
            raise broken(self.game, "visible", f"returned {shown(given)}", remedy)
        seen: dict[Any, Any] = given.copy() if type(given) is dict else dict(given)
        place: i64 = 0
        for name, value in seen.items():
            if place >= len(self._names) or self._names[place] is not name:
                self._check_name(name, place)
            if not is_frozen(value):
                seen[name] = self._frozen(value, "visible")
            place += 1  # noqa: SIM113 - Compiled, `enumerate` would make the loop a generic one.
        return seen

    def _check_name(self, name: object, place: i64) -> None:
        if not isinstance(name, str) or name in _VIEWS_OWN:
            why = "every view has already" if isinstance(name, str) else "is not text"
            problem = f"has the key {shown(name)}, which {why}"
            raise broken(self.game, "visible", problem, "Rename it, or leave it out.")
        self._names[place:] = [name]

    def scores(self, state: Any) -> list[int]:
        """The final score of each seat."""
        scores: list[int] = []
        sides = self.players // self.team
        for seat in range(self.players):
            given = state.score(seat)
            score = given if type(given) is int else _whole_score(given)
            if score is None or not -(2**31) <= score < 2**31:
                remedy = "Return a whole number of at most nine digits."
                raise broken(self.game, "score", f"returned {shown(given)}", remedy)
            if seat >= sides and score != scores[seat - sides]:
                problem = f"gave the partners {seat - sides} and {seat} different scores"
                raise broken(self.game, "score", problem, "Return the whole side's for each.")
            scores.append(score)
        return scores


def _are_different_cards(moves: list[Any]) -> bool:
    met: i64 = 0
    for move in moves:
        if not isinstance(move, Card) or met >> move.number & 1:
            return False
        met |= bits.bit(move.number)
    return True


def _whole_score(given: Any) -> int | None:
    if isinstance(given, bool) or (isinstance(given, float) and given.is_integer()):
        return int(given)
    return whole(given)
