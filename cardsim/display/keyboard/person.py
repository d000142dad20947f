"""One decision by a person."""

from collections.abc import Sequence
from typing import Any

from cardsim.core.game import Size
from cardsim.core.moves import Move
from cardsim.core.view import View
from cardsim.core.words import Words
from cardsim.display.keyboard.answers import Slip, plain, read_answer
from cardsim.display.keyboard.pages import show_hand, show_hint, show_instructions
from cardsim.display.keyboard.terminal import Terminal
from cardsim.search import chances


def ask_person(
    terminal: Terminal, words: Words[Any, Any], size: Size, view: View, names: Sequence[str]
) -> Move:
    """Shows a view, and asks until the answer is a legal move.

    Everything shown comes from the view, so nothing here can give away a hidden card.
    """
    console = terminal.console
    hint: list[tuple[Move, float]] = []

    def show_table() -> None:
        terminal.say(*words.situation(view, names))
        show_hand(console, view)

    show_table()
    while True:
        typed = terminal.ask(words.question(view))
        if plain(typed) in ("help", "?", "rules"):
            show_instructions(console, words, size)
            show_table()
        elif plain(typed) == "hint":
            hint = hint or chances(view)
            show_hint(console, hint)
        else:
            try:
                return read_answer(typed, view, words)
            except Slip as slip:
                terminal.explain(slip.line)
