"""The adapter that makes a user's Rules a Position, so that all of cardsim can play it."""

from importlib import import_module
from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core.cards import Cards
from cardsim.core.moves import LISTED, Answer, Turn
from cardsim.core.piles import Hand
from cardsim.core.position import OVER, Position, lead_share, side_share, with_partners
from cardsim.core.rng import Rng
from cardsim.core.view import View
from cardsim.games.custom.copying import Copier
from cardsim.games.custom.guard import GUARD, broken, raised
from cardsim.games.custom.pictures import picture
from cardsim.games.custom.shuffler import Shuffler
from cardsim.games.custom.state import MOST_MOVES, Setup, Sight
from cardsim.games.custom.values import place_meant, place_played
from cardsim.games.custom.view import RulesView, mask_of, setup_of

# How far a position's state can be trusted.
REAL: Final = 0
FITTED: Final = 1  # Search made it up, and the game's own code has played its way there.
GUESSED: Final = 2  # It may be one that the game could never reach, so an error proves nothing.

_NO_HANDS: Final = [[Hand()] * players for players in range(53)]
_KEPT: Final = ("turn", "trust", "choices", "final", "length", "log", "diaries", "made", "places")


@final
class RulesPosition(Position):
    """A move's number is its place in `choices`. `hands` are brought up to date only by `play`."""

    def __init__(self, setup: Setup, state: Any, trust: i64) -> None:
        super().__init__(_NO_HANDS[setup.players], OVER)
        self.kind = LISTED
        self.setup: Final = setup
        self.state = state
        self.trust = trust
        self.choices: list[Any] = []
        self.final: list[int] = []  # The scores, at the end.
        self.length: i64 = 0  # In moves.
        self.log: list[Any] = []  # See cardsim.games.custom.view.
        self.diaries: list[list[Any]] = []
        self.made: list[Any] = []  # The moves of the log, with their secrets.
        self.places: list[int] = []  # Their seats and numbers.
        self._sight: Sight | None = None
        self._news: Any = ()

    def _legal(self) -> i64:
        return mask_of(self.choices)

    def _listed(self) -> list[Any]:
        return self.choices

    def _random_move(self, rng: Rng) -> i64:
        return rng._below(len(self.choices))

    def _accept(self, answer: object, legal: i64, rng: Rng) -> i64:
        return place_meant(answer, self.choices)

    def _advance(self, move: i64) -> None:
        self._sight = None
        self.length += 1
        GUARD.enter()
        try:
            self.state.play(self.choices[move])
            self._settle()
        except (Exception, SystemExit) as error:
            self._fail(error)
        GUARD.leave()

    def _settle(self) -> None:
        """Reads what the game has come to."""
        setup, state = self.setup, self.state
        self._news, self.turn = setup.news(state), setup.turn(state)
        if self.turn == OVER:
            self.choices, self.final = [], setup.scores(state)
        elif self.length < MOST_MOVES:
            self.choices = setup.moves(state)
        elif self.trust == REAL:
            remedy = "Set self.turn = None at the end, and see that no play can put that off."
            raise broken(setup.game, "play", f"had not ended after {MOST_MOVES:,} moves", remedy)
        else:
            self.turn, self.choices = OVER, []

    def _fail(self, error: BaseException) -> None:
        """Blames the game, or else ends a made-up one as a draw."""
        GUARD.leave()
        if self.trust != GUESSED:
            self.setup.refuse_hidden_methods(self.state)
            raise raised(self.setup.game, error) from None
        self.turn, self.choices = OVER, []

    def _seen(self) -> Sight:
        sight = self._sight
        if sight is None:
            setup, state, seat = self.setup, self.state, self.turn
            GUARD.enter()
            try:
                sight = setup.hand(state, seat), setup.visible(state, seat), self.choices
            except (Exception, SystemExit) as error:
                GUARD.leave()
                if self.trust == REAL or len(self.choices) > 1:
                    raise raised(setup.game, error) from None
                # A game owes no view to a seat with no choice, so a bot cannot blame it for one.
                sight = self.hands[seat].cards, {}, self.choices
            GUARD.leave()
            self._sight = sight
        return sight

    def _view(self, rng: Rng, legal: i64) -> View:
        seat = self.turn
        return RulesView(self.setup, seat, self._seen(), self.log, self.diaries[seat], rng)

    def _record(self, move: i64) -> None:
        seat = self.turn
        made = seen = self.choices[move]
        sight = self._seen() if len(self.choices) > 1 else None
        if self.setup.has_secrets:
            GUARD.enter()
            try:
                seen = self.setup.public(self.state, made)
            except (Exception, SystemExit) as error:
                return self._fail(error)
        self._advance(move)
        self.diaries[seat].append((len(self.log), made, sight))
        self.log.append((int(seat), seen, self._news))
        self.made.append(made)
        self.places.append(seat << 16 | move)
        return None

    def play(self, move: Answer) -> None:
        self._record(place_played(move, self.choices))
        self.read_hands()

    def read_hands(self) -> None:
        """Brings `hands` up to date."""
        if self.state is None:
            return
        GUARD.enter()
        try:
            self.hands = [Hand(self.setup.hand(self.state, seat)) for seat in range(self.players)]
        except (Exception, SystemExit) as error:
            self._fail(error)
        GUARD.leave()

    def _rewound(self, rng: Rng) -> tuple[Position, list[int]]:
        """Bots join here. None was shown the earlier sights, so each must be sent the whole log."""
        twin = self.copy()
        twin.diaries = [[(note[0], note[1], None) for note in diary] for diary in self.diaries]
        return twin, []

    def key(self) -> tuple[object, ...]:
        setup = self.setup
        return setup.key, setup.options, self.players, self.turn, picture(self.state)

    def copy(self) -> RulesPosition:
        return self.with_luck(0 if self.state is None else self.state.rng.state)

    def with_luck(self, stream: int) -> RulesPosition:
        """A copy in which what is still to be shuffled or drawn by lot follows another stream."""
        twin = RulesPosition(self.setup, None, self.trust)
        if self.state is not None:
            try:
                twin.state = Copier().state(self.state, Shuffler(stream, len(self.setup.pack)))
            except (Exception, SystemExit) as error:
                problem = f"keeps something on self that cannot be copied: {error}"
                remedy = "Keep the game's state in cards, numbers, words, lists and dicts."
                raise broken(self.setup.game, "deal", f"or play() {problem}", remedy) from None
        twin.hands, twin.turn, twin.length = self.hands, self.turn, self.length
        twin.choices, twin.final, twin.log = self.choices, self.final, self.log.copy()
        twin.made, twin.places, twin._sight = self.made.copy(), self.places.copy(), self._sight
        twin.diaries = [diary.copy() for diary in self.diaries]
        return twin

    def _score(self, seat: i64) -> i64:
        """It is 0 until the end, as a game need not know its scores before."""
        return self.final[seat] if self.final else 0

    def _merit(self, seat: i64) -> i64:
        return -self._score(seat) if self.setup.lowest_wins else self._score(seat)

    def winner_mask(self, barred: i64) -> i64:
        return super().winner_mask(with_partners(barred, self.players, self.setup.team))

    def _win_share(self, seat: i64, winners: i64) -> i64:
        return side_share(winners, seat, self.setup.team)

    def _reward(self, seat: i64, winners: i64) -> i64:
        setup = self.setup
        if not (setup.spread and self.final):
            return self._win_share(seat, winners)
        spread = -setup.spread if setup.lowest_wins else setup.spread
        return lead_share(self.final, seat, setup.team, spread)

    def own_state(self) -> Any:
        return self.state

    def face_up(self) -> Cards:
        return Cards()

    @property
    def moves(self) -> list[Answer]:
        return self.choices.copy()

    @property
    def history(self) -> list[Turn]:
        return [Turn(self.log[place + 1][0], move) for place, move in enumerate(self.made)]

    def _turn_numbers(self) -> list[int]:
        return self.places.copy()

    def _move_numbers(self) -> list[int]:
        return [place & 0xFFFF for place in self.places]

    def __reduce__(self) -> tuple[object, ...]:
        # The state may hold instances of classes that `pickle` cannot find by their names.
        state = import_module("cloudpickle").dumps(self.state)
        table = self.setup.key, self.players, self.setup.options
        return _unpickled, (table, state, [getattr(self, name) for name in _KEPT])


def _unpickled(table: Any, state: bytes, kept: list[Any]) -> RulesPosition:
    position = RulesPosition(setup_of(table), import_module("pickle").loads(state), REAL)
    for place, name in enumerate(_KEPT):
        setattr(position, name, kept[place])
    position.read_hands()
    return position.copy()  # Its `rng` has come as a plain one.


def deal(size: Any, rng: Rng) -> RulesPosition:
    """A new game."""
    return dealt(size.plan, rng.state, None)


def dealt(setup: Setup, stream: int, shuffler: Shuffler | None) -> RulesPosition:
    """The same, with any `shuffler` in place of the game's own."""
    position = RulesPosition(setup, None, REAL)
    GUARD.enter()
    try:
        position.state = setup.undealt(stream)
        if shuffler is not None:
            shuffler.game, position.state.rng = position.state.rng.game, shuffler
        setup.deal(position.state)
        position._settle()
    except (Exception, SystemExit) as error:
        position._fail(error)
    position.read_hands()
    position.log.append((OVER, None, position._news))
    position.diaries = [[] for _ in range(setup.players)]
    return position
