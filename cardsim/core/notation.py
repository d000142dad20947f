"""Reads ranks and suits as people write them."""

import re
import unicodedata
from collections.abc import Sequence

from cardsim.core.suits import Suit

RANK_LETTERS = "23456789TJQKA"
RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905

_RANKS = {
    spelling: rank
    for rank, (letter, word) in enumerate(zip(RANK_LETTERS.lower(), RANK_WORDS, strict=True), 2)
    for spelling in (letter, word)
} | {"10": 10}
_SUITS = {
    spelling: suit
    for suit, outline in zip(Suit, "♧♢♡♤", strict=True)
    for word in [suit.name.lower()]
    for spelling in (word, word[:-1], word[0], suit.symbol, outline)
}
_CARD = rf"({'|'.join(_RANKS)})\s*(?:of\s*)?({'|'.join(_SUITS)})"
_SHORT_RANK, _SYMBOLS = "(?:10|[2-9tjqka])", "♣♦♥♠♧♢♡♤"
_SHORT_CARD = f"{_SHORT_RANK}[cdhs{_SYMBOLS}]"
_SUIT_FIRST = f"([{_SYMBOLS}])({_SHORT_RANK}+)"


def _tidy(text: str) -> str:
    # Phones add a variation selector to a suit's symbol to make it an emoji.
    return text.replace("\ufe0f", "").strip().lower()


def read_rank(text: str) -> int:
    """The rank in `q`, `Queen` or `10`."""
    if (rank := _RANKS.get(_tidy(text))) is None:
        raise ValueError(f"{text!r} is not a rank. Write 2 to 10, J, Q, K or A.")
    return rank


def read_suit(text: str) -> Suit:
    """The suit in `h`, `Hearts` or `♥`."""
    if (suit := _SUITS.get(_tidy(text))) is None:
        raise ValueError(f"{text!r} is not a suit. Write C, D, H or S.")
    return suit


def read_card(text: str) -> tuple[int, Suit]:
    """The rank and suit in `QH`, `q♥`, `10 h` or `queen of hearts`."""
    if not (match := re.fullmatch(_CARD, _tidy(text))):
        raise ValueError(f"{text!r} is not a card. Write a rank and a suit, such as QH, TS or 2C.")
    return _RANKS[match[1]], _SUITS[match[2]]


def words_and_cards(words: Sequence[str]) -> list[str]:
    """The words, with those that name one card joined, as in `10 h` and `queen of hearts`."""
    parts, rest = [], list(words)
    while rest:
        length = next((n for n in (3, 2) if re.fullmatch(_CARD, _tidy(" ".join(rest[:n])))), 1)
        parts.append(" ".join(rest[:length]))
        del rest[:length]
    return parts


def typed_words(text: str) -> list[str]:
    """The words of a list of cards or moves. Runs of cards, `AsKs` or `♠AK`, are parted."""
    tidy = unicodedata.normalize("NFKC", text.replace("\ufe0f", "").replace("\ufeff", ""))
    words: list[str] = []
    for word in re.findall(r"""[^\s,;/|.()\[\]'"]+""", tidy):
        words += _parted(word)
    return words


def _parted(word: str) -> list[str]:
    if re.fullmatch(f"({_SHORT_CARD})+", word, re.IGNORECASE):
        return re.findall(_SHORT_CARD, word, re.IGNORECASE)
    if re.fullmatch(f"({_SUIT_FIRST})+", word, re.IGNORECASE):
        return [
            rank + suit
            for suit, ranks in re.findall(_SUIT_FIRST, word, re.IGNORECASE)
            for rank in re.findall(_SHORT_RANK, ranks, re.IGNORECASE)
        ]
    return [word]


def bare(typed: str) -> str:
    """Text without its case, or the punctuation around it."""
    return unicodedata.normalize("NFKC", typed).casefold().strip(" .,!'\"()[]*#")


def plain(typed: str) -> str:
    """A bare answer without a leading `play the`."""
    return re.sub(r"^(play )?(the )?", "", bare(typed))
