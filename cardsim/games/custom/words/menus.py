"""Lays out the moves of a Rules game for a person to choose from."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from cardsim.core.card import Card
from cardsim.core.notation import bare
from cardsim.core.words import Entry, Line, Menu, by_suit
from cardsim.games.custom.values import CARD_IN_TEXT, text_of, texts_of
from cardsim.games.custom.view import RulesView
from cardsim.games.custom.words.phrases import described_blind, phrase, spelt

LONGEST_MENU = 48
COMMANDS = ("help", "hint", "quit")
_SHORTEST_RUN = 12  # So many numbers in a row are shown as the first and the last.
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]+)?")


class Choice(NamedTuple):
    """A legal move, with each way to say it."""

    move: Any
    number: int | None  # In the menu.
    text: str  # No other choice has the same.
    spelling: Line
    description: Line  # The game's own, if it has one.

    @property
    def line(self) -> Line:
        """What people read."""
        return self.description or self.spelling

    @property
    def entry(self) -> Line:
        """That, with what to type."""
        if self.number is not None:
            return [f"{self.number}) ", *self.line]
        return [*self.spelling, " (", *self.description, ")"] if self.description else self.spelling


def choices_in(view: RulesView, names: Sequence[str]) -> list[Choice]:
    """The legal moves. They have no numbers if someone might type a number to mean that much."""
    moves, choices = view.moves, []
    if len(moves) == len(view.legal):
        moves = by_suit(moves)
    texts = texts_of(moves)
    numbered = not any(map(_is_an_amount, texts))
    for number, (move, text) in enumerate(zip(moves, texts, strict=True), 1):
        spelling = spelt(move, names) if text == text_of(move) else [text]
        description = phrase(described_blind(view._setup, view.seat, move), names)
        choices.append(Choice(move, number if numbered else None, text, spelling, description))
    return choices


def _is_an_amount(text: str) -> bool:
    """As in `3`, `bid 3` or `3 H`, but not `ask 2 7` or `put QH 2`."""
    numbers = [word for word in text.split() if _NUMBER.fullmatch(word)]
    return len(numbers) == 1 and not CARD_IN_TEXT.search(text)


def menu_of(view: RulesView, choices: list[Choice], whole: bool) -> Menu:
    """The hand and the choices. Of very many, it has the first few of each kind."""
    if len(choices) == len(view.hand) == len(view.legal):
        above: list[Line] = [["Your hand:"]]
    else:
        above = [_hand(view), ["Your moves:"]] if view.hand else [["Your moves:"]]
    lines = _in_runs(choices) if choices[0].number is None else [(c, c.entry) for c in choices]
    shown = lines if whole or len(lines) <= LONGEST_MENU else _samples(lines)
    digits = len(str(len(choices))) + 1
    entries = [
        Entry([" " * (digits - len(str(choice.number or ""))), *line, " "])
        for choice, line in shown
    ]
    below: list[Line] = [
        [f"Here {word} is a move. For the command, type /{word}."]
        for word in COMMANDS
        if any(bare(choice.text) == word for choice in choices)
    ]
    if shortened := len(shown) < len(lines):
        how = "Type part of one to find it, or moves to see them all."
        below.insert(0, [f"There are {len(choices):,} moves in all. {how}"])
    return Menu(above, entries, below, shortened)


def _hand(view: RulesView) -> Line:
    """By suit in a game where single cards are played, and by rank in any other."""
    moves = [*view.moves, *(turn.move for turn in view.history)]
    cards = by_suit(view.hand) if any(isinstance(move, Card) for move in moves) else view.hand
    return ["Your hand: ", *spelt(tuple(cards), ())]


def _in_runs(choices: list[Choice]) -> list[tuple[Choice, Line]]:
    """An entry for each choice, but one for all of `bid 0` to `bid 50`."""

    def run(place: int) -> object:
        start, _, last = choices[place].text.rpartition(" ")
        return (start, int(last) - place) if re.fullmatch(r"-?[0-9]{1,18}", last) else place

    lines: list[tuple[Choice, Line]] = []
    for _, places in groupby(range(len(choices)), run):
        alike = [choices[place] for place in places]
        if len(alike) < _SHORTEST_RUN:
            lines += [(choice, choice.entry) for choice in alike]
        else:
            lines.append((alike[0], [*alike[0].spelling, " to ", *alike[-1].spelling]))
    return lines


def _samples(lines: list[tuple[Choice, Line]]) -> list[tuple[Choice, Line]]:
    """Each kind of move gets its share of the menu, so that a lone `pass` is not lost."""
    met: dict[object, int] = {}
    turns = []
    for choice, _ in lines:
        word = choice.text.partition(" ")[0]
        kind = word if word.islower() else choice.text.count(" ")
        met[kind] = met.get(kind, 0) + 1
        turns.append(met[kind])
    first = sorted(range(len(lines)), key=turns.__getitem__)[: LONGEST_MENU // 2]
    return [lines[place] for place in sorted(first)]
