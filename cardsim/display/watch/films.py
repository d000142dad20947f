"""Turns a game into the data that the page plays: for each move, what changed and what is said."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from msgspec import Struct

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.game import Game, Size
from cardsim.core.moves import Turn
from cardsim.core.position import Position
from cardsim.core.said import Said, made_together
from cardsim.core.suits import Suit
from cardsim.core.words import Line, Pile, Scene, by_suit, how_it_ended, who_won
from cardsim.runs.batches import Transcript

if TYPE_CHECKING:
    from cardsim.analysis.mistakes.regrets import Regret
    from cardsim.analysis.mistakes.yardstick import Stake

# A line for the page: words, a seat's number for its name, ["QH"] for a card and ["H"] for a suit.
type Text = list[str | int | list[str]]

# The game is told with a private character for each name, which the page then sets apart as text.
_FIRST_NAME = 0xF0000
_NAME = re.compile("([\U000f0000-\U000f003f])")
# What a game shows at every move is cut short, since it may be its whole past.
_LONGEST_FACT = 160  # In pieces.
_DEEPEST_PILE = 52
_LONGEST_CAUSE = 2_000


class Step(Struct, omit_defaults=True):
    """One move, a new deal, or the result.

    `changes` has only what differs from the step before: `moment`, `turn`, `taker`, `table`, and
    for each seat N, `handN`, `tagsN` and `laidN`.
    """

    changes: dict[str, Any]
    told: list[Text]  # To someone who sees every hand.
    public: list[Text] | None = None  # To the seats, if that differs.
    private: dict[int, list[Text]] = {}  # To one seat, besides.
    mover: int | None = None
    goes_on: bool = False  # Whether it tells the last step's passage again, with one move more.


class Mark(NamedTuple):
    """A remark on a move, which only its own seat's view and that of all hands show in full."""

    place: int  # Of the move, in the game's history.
    seat: int
    lines: Sequence[Line]
    played: Line = ()  # The cards in these two are picked out in the hand.
    better: Line = ()


class Note(Struct):
    """A Mark or a fault, at the step before its move."""

    kind: Literal["costly", "fault"]
    step: int
    seat: int
    lines: list[Text]
    played: str = ""
    better: str = ""


class Film(Struct):
    """One game, ready to be shown."""

    title: str
    names: list[str]
    sides: int
    seat: int  # It sits nearest.
    all_hands: bool  # Whether it opens with those, or else with that seat's view.
    counts: bool  # Whether a seat knows how many cards the others hold.
    steps: list[Step]
    notes: list[Note]


class Pair(Struct):
    """Two games on one deal, to be shown side by side from where they parted."""

    title: str
    films: tuple[Film, Film]


def film(
    game: Game,
    size: Size,
    transcript: Transcript,
    names: Sequence[str],
    *,
    seat: int = 0,
    all_hands: bool = False,
    title: str = "",
    marks: Iterable[Mark] = (),
    causes: bool = False,
) -> Film:
    """A game with a name for each seat. It opens with the view of `seat`, unless `all_hands`.

    A fault is shown by its kind. Its cause is a bot's own text, which may name a file, and is
    included only with `causes`. A user's game is run, but no bot.
    """
    camera = _Camera(game, transcript.start)
    history, place = transcript.end.history, 0
    before: list[int] = []  # By place in the history, the step that leads up to the move.
    while place < len(history):
        count = len(made_together(history, place))
        before += [len(camera.steps) - 1] * count
        camera.play(history[place : place + count])
        place += count
    before.append(len(camera.steps) - 1)
    camera.finish(size, transcript.winners)

    notes = [
        Note("costly", before[m.place], m.seat, _texts(m.lines), _codes(m.played), _codes(m.better))
        for m in marks
    ]
    for fault in transcript.faults:
        cause = fault.cause[:_LONGEST_CAUSE] if causes else f"had a fault ({fault.kind})."
        lines: list[Text] = [[fault.seat, f" {cause}"]]
        lines += [["From here on, its moves were made at random."]] * transcript.end.over
        step = before[min(transcript.left_at.get(fault.seat, 0), len(history))]
        notes.append(Note("fault", step, fault.seat, lines))
    notes.sort(key=lambda note: note.step)
    title = title or game.words.title
    return Film(title, list(names), size.sides, seat, all_hands, camera.counts, camera.steps, notes)


def costly(regret: Regret, stake: Stake) -> Mark:
    """The mark for a mistake that a review has found."""
    from cardsim.display.review import BRACKETS, cost_of, method, particulars

    lines: list[Line] = [
        [f"{regret.moment}: {cost_of(regret, stake)}"],
        *particulars(regret._replace(seen=[]), stake),
        [f"{BRACKETS[stake]} {method(regret.skilled)}"],
    ]
    return Mark(regret.place, regret.seat, lines, regret.played.line, regret.better.line)


class _Camera:
    """Makes the moves of a game, and notes a Step for each."""

    def __init__(self, game: Game, start: Position) -> None:
        self.steps: list[Step] = []
        self.counts = True
        self._words = game.words
        self._position = start.copy()
        self._names = [chr(_FIRST_NAME + seat) for seat in range(start.players)]
        self._state: dict[str, Any] = {}
        self._laid: dict[int, tuple[Line, Line | None]] = {}
        self._passage: Position | None = None  # Where the one in progress began.
        self._deal()

    def play(self, turns: Sequence[Turn]) -> None:
        words, names, now = self._words, self._names, self._position
        seat, before, goes_on = now.turn, now.copy(), self._passage is not None
        began = self._passage = self._passage or before
        for turn in turns:
            now.play(turn.move)
        held, scene = self._scene.hands, words.scene(before, now, names)
        if scene.gesture.sweeps or seat in self._laid:
            self._laid.clear()
        self._laid[seat] = scene.gesture.line, scene.gesture.seen
        public = words.passage(began, now, names, reveal=False)
        private = {seat: list(scene.gesture.told)}
        for holder, (old, new) in enumerate(zip(held, scene.hands, strict=True)):
            if old != new and (gains := Cards(new) - Cards(old) - Cards(set(_cards(*public)))):
                private.setdefault(holder, []).append([f"{names[holder]} gets ", gains, "."])
        dealt_again = before.deal_number() != now.deal_number()
        told = words.passage(began, now, names, reveal=True)
        step = self._add(scene, words.moment(before), -1 if dealt_again else now.turn, told, public)
        step.private = {holder: _texts(lines) for holder, lines in private.items() if lines}
        step.mover, step.goes_on = seat, goes_on
        if dealt_again or words.ends_passage(began, now):
            self._passage = None
        if dealt_again:
            self._deal()

    def finish(self, size: Size, winners: Sequence[int]) -> None:
        words, names, end = self._words, self._names, self._position
        told = [*how_it_ended(words, end, names), who_won(end, size, names, winners)]
        scene = self._scene
        if end.over:
            self._laid.clear()
            tags = [
                [words.score(points, size), *["winner"] * (seat in winners)]
                for seat, points in enumerate(end.scores)
            ]
            scene = scene._replace(tags=tags, taker=None)
        self._add(scene, "The result", -1, told, told)

    def _deal(self) -> None:
        words, names, now = self._words, self._names, self._position
        moment = "The deal" if (number := now.deal_number()) is None else f"Deal {number + 1}"
        public = words.opening(now, names) or [["The cards are dealt."]]
        self._laid.clear()
        self._add(words.scene(None, now, names), moment, now.turn, public, public)

    def _add(
        self, scene: Scene, moment: str, turn: int, told: list[Line], public: list[Line]
    ) -> Step:
        self._scene = scene
        self.counts &= not scene.hides_counts
        # A game may show the trick among its piles, and its cards lie before their seats already.
        seen_lines = (line if seen is None else seen for line, seen in self._laid.values())
        in_front = set() if scene.seen_by is None else set(_cards(*seen_lines))
        piles = [pile for pile in scene.piles if not (pile.cards and in_front >= {*pile.cards})]
        table = {
            "piles": [_pile(each) for each in piles],
            "facts": [_cut(_text(line)) for line in scene.facts],
            "seenBy": None if scene.seen_by is None else list(scene.seen_by),
        }
        state = {"moment": moment, "turn": turn, "taker": scene.taker, "table": table}
        for seat, hand in enumerate(scene.hands):
            line, seen = self._laid.get(seat, ((), None))
            state[f"hand{seat}"] = "".join(map(str, hand))
            state[f"tags{seat}"] = list(scene.tags[seat]) if scene.tags else []
            is_open = seen is None or _text(seen) == _text(line)
            state[f"laid{seat}"] = _texts([line] if is_open else [line, seen or ()])
        old, self._state = self._state, state
        changes = {key: new for key, new in state.items() if key not in old or old[key] != new}
        full, heard = _texts(told), _texts(public)
        self.steps.append(step := Step(changes, full, None if heard == full else heard))
        return step


def _pile(pile: Pile) -> list[Any]:
    return [_text(pile.label), _codes(pile.cards[-_DEEPEST_PILE:]), pile.face_down]


def _cut(text: Text) -> Text:
    text = [piece[: 4 * _LONGEST_FACT] if isinstance(piece, str) else piece for piece in text]
    return text if len(text) <= _LONGEST_FACT else [*text[:_LONGEST_FACT], " …"]


def _cards(*lines: Line) -> Iterable[Card]:
    for piece in (piece for line in lines for piece in line):
        value = piece.value if isinstance(piece, Said) else piece
        if isinstance(value, Card | Cards):
            yield from Cards(value)


def _codes(line: Line) -> str:
    return "".join(map(str, _cards(line)))


def _texts(lines: Iterable[Line]) -> list[Text]:
    return [_text(line) for line in lines]


def _text(line: Line) -> Text:
    text: Text = []
    for piece in line:
        if isinstance(piece, Cards):
            text += ([str(card)] for card in by_suit(piece))
        elif isinstance(piece, Card | Suit):
            text.append([str(piece)])
        elif isinstance(piece, Said) and not isinstance(piece.value, bool):
            text += _text([f"{piece.kind} ", piece.value])
        else:
            for place, part in enumerate(_NAME.split(str(piece))):
                if place % 2:
                    text.append(ord(part) - _FIRST_NAME)
                elif text and isinstance(last := text[-1], str):
                    text[-1] = last + part
                elif part:
                    text.append(part)
    return text
