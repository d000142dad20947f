"""Finds the move of a Rules game that a person means, or says why there is no such one."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from cardsim.core.card import Card
from cardsim.core.notation import RANK_WORDS, bare, read_rank, read_suit, words_and_cards
from cardsim.core.suits import Suit
from cardsim.core.words import Line, Slip, listed
from cardsim.errors import suggest
from cardsim.games.custom.view import RulesView
from cardsim.games.custom.words.menus import COMMANDS, Choice
from cardsim.games.custom.words.phrases import is_cards, spelt

MOST_OFFERED = 8
_PLURALS = {f"{word}s": rank for rank, word in enumerate(RANK_WORDS, 2)} | {"sixes": 6}

type Part = Card | Suit | str


def read_move(typed: str, view: RulesView, choices: list[Choice]) -> Any:
    """The move that a line names. Raises Slip unless there is exactly one."""
    if exact := [choice for choice in choices if choice.text == typed]:
        return exact[0].move
    if choices[0].number is not None and (number := bare(typed)).isdecimal():
        if found := [each for each in choices if str(each.number) == number.lstrip("0")]:
            return found[0].move
        raise Slip(["No move has that number. ", *_remedy(choices)])
    found = next(filter(None, _candidates(typed, choices)), [])
    if len(found) == 1:
        return found[0].move
    if found:
        more = len(found) - MOST_OFFERED
        offered = listed(
            (each.entry for each in found[:MOST_OFFERED]), ", " if more > 0 else " or "
        )
        raise Slip(["That could be ", *offered, f" or {more:,} more" * (more > 0), ". Which?"])
    raise Slip([*_why_not(typed, view, choices), *_remedy(choices)])


def _candidates(typed: str, choices: list[Choice]) -> Iterator[list[Choice]]:
    """The choices that fit a line, by ever looser tests."""
    readings = _readings(typed)
    own = [_parts(choice.spelling) for choice in choices]
    other = [
        _parts(each.description or (["play ", *each.spelling] if is_cards(each.move) else []))
        for each in choices
    ]
    for fits in (_in_order, _in_any_order, _in_short):
        for spellings in (own, other):
            for words in readings:
                yield [choices[n] for n, parts in enumerate(spellings) if fits(words, parts)]


def _words(text: str) -> list[str]:
    return [word for each in re.split(r"[\s,;:()]+", text) if (word := bare(each))]


def _parts(line: Line) -> list[Part]:
    parts: list[Part] = []
    for piece in line:
        parts += [piece] if isinstance(piece, Card | Suit) else _words(str(piece))
    return parts


def _readings(typed: str) -> list[list[str]]:
    """The ways to divide a line, since `3 h` may be a card or a number and a suit."""
    words = _words(typed[:1000])
    needed = [word for word in words if word not in ("and", "the")]
    apart = [part for word in needed for part in re.split(r"(?<=[0-9])(?=[^0-9.])", word)]
    readings = (words, words_and_cards(words), words_and_cards(needed), apart)
    return [list(each) for each in dict.fromkeys(map(tuple, readings)) if each]


def _in_order(words: Sequence[str], parts: Sequence[Part]) -> bool:
    return len(words) == len(parts) and all(map(_names, words, parts, strict=True))


def _in_any_order(words: Sequence[str], parts: Sequence[Part]) -> bool:
    return len(words) == len(parts) and _picks_out(words, parts, _names)


def _in_short(words: Sequence[str], parts: Sequence[Part]) -> bool:
    return len(words) <= len(parts) and _picks_out(words, parts, _stands_for)


def _picks_out(
    words: Sequence[str], parts: Sequence[Part], fits: Callable[[str, Part], bool]
) -> bool:
    """Whether each word has a part of its own: cards in any order, and the rest in theirs.

    All of the cards must be named or none, so that nobody plays a pair by naming one card.
    """
    cards = [part for part in parts if isinstance(part, Card)]
    unnamed, others = cards.copy(), [part for part in parts if not isinstance(part, Card)]
    for word in sorted(words, key=lambda word: _card(word) is None):
        if len(alike := [card for card in unnamed if card.rank == _PLURALS.get(word)]) > 1:
            unnamed = [card for card in unnamed if card not in alike]
        elif (card := next((card for card in unnamed if fits(word, card)), None)) is not None:
            unnamed.remove(card)
        elif (place := next((n for n, p in enumerate(others) if fits(word, p)), None)) is not None:
            del others[: place + 1]
        else:
            return False
    return len(unnamed) in (0, len(cards))


def _names(word: str, part: Part) -> bool:
    if isinstance(part, Card):
        return bool(_card(word) == part)
    return _read(read_suit, word) is part if isinstance(part, Suit) else word == part


def _stands_for(word: str, part: Part) -> bool:
    """Also the start of a word, a card's rank, and a rank however it is written."""
    if _names(word, part):
        return True
    if isinstance(part, Suit):
        return part.name.lower().startswith(word)
    if isinstance(part, Card):
        return word not in _PLURALS and _rank(word) == int(part.rank)
    is_start = part.startswith(word) and not word[-1].isdigit()
    return is_start or (_rank(word) is not None and _rank(word) == _rank(part))


def _card(word: str) -> Any:
    """The card that a word names. `queens` is not the queen of spades."""
    return None if word in _PLURALS else _read(Card, word)


def _rank(word: str) -> int | None:
    """The rank in `7`, `seven`, `sevens`, `q` or `12`."""
    if word in ("11", "12", "13", "14"):
        return int(word)
    rank: int | None = _PLURALS.get(word) or _read(read_rank, word)
    return rank


@lru_cache(maxsize=1024)
def _read(reader: Callable[[str], Any], word: str) -> Any:
    try:
        return reader(word)
    except ValueError:
        return None


def _why_not(typed: str, view: RulesView, choices: list[Choice]) -> Line:
    words = words_and_cards(_words(typed[:1000]))
    if not words:
        return []
    offered = [part for choice in choices for part in _parts(choice.line)]
    cards = [card for word in words if (card := _card(word)) is not None]
    playable = {part for part in offered if isinstance(part, Card)}
    if playable and (strangers := [c for c in cards if c not in view.hand and c not in playable]):
        return ["You do not hold ", strangers[0], ". "]
    if len(cards) == len(words):
        return ["You cannot play ", *spelt(tuple(cards[:13]), ()), " now. "]
    known = sorted({part for part in offered if isinstance(part, str)}.union(COMMANDS))
    first = words[0][:20]
    is_odd = first.isalpha() and not any(word.startswith(first) for word in known)
    return [f"That is not one of your moves.{suggest(first, known) if is_odd else ''} "]


def _remedy(choices: list[Choice]) -> Line:
    first = choices[0]
    if len(choices) == 1:
        return ["Your only move is ", *first.entry, "."]
    if first.number is None:
        return ["Type a move such as ", *first.spelling, ", help or quit."]
    return [f"Type a number from 1 to {len(choices)}, a move's words, help or quit."]
