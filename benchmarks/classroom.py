"""Writes a class of 100 submissions, ten of them broken in different ways."""

from pathlib import Path

BOT = """\
import os, sys
from cardsim import TrickPlayer
import utils
{top}

class MyBot(TrickPlayer):
    def lead(self, view):
        {lead}
        return utils.lead(view.legal)

    def follow(self, view):
        winners = [card for card in view.legal if card.rank > view.winning.rank]
        return min(winners or view.legal, key=lambda card: card.rank)

    def discard(self, view):
        return view.legal.lowest()
"""
BROKEN = [
    {"top": "def oops(:"},
    {"top": "import not_installed"},
    {"top": "while True: pass"},
    {"lead": "while True: pass"},
    {"lead": "os._exit(1)"},
    {"lead": "sys.exit()"},
    {"lead": "input('Which card? ')"},
    {"lead": "1 / 0"},
    {"lead": "return view.unseen.highest()"},
    {"lead": "print('debug'); return None"},
]


def write_class(folder: Path, broken: bool = True, students: int = 100) -> Path:
    """The folder, with a subfolder for each student."""
    for number in range(students):
        home = folder / f"student {number:02}"
        home.mkdir(parents=True)
        flaw = BROKEN[number // 10 % len(BROKEN)] if broken and number % 10 == 5 else {}
        (home / "bot.py").write_text(BOT.format_map({"top": "", "lead": "pass"} | flaw))
        (home / "utils.py").write_text(f"def lead(cards): return cards[-1 - {number} % len(cards)]")
    return folder
