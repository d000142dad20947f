"""One decision by a person."""

from collections.abc import Sequence

from cardsim.core.game import Game, Size
from cardsim.core.moves import Move
from cardsim.core.view import View
from cardsim.display.advice import rated
from cardsim.display.keyboard.answers import Slip, plain, read_answer
from cardsim.display.keyboard.pages import in_points, show_hand, show_hint, show_instructions
from cardsim.display.keyboard.terminal import Terminal
from cardsim.search.flat import Estimate


def ask_person(
    terminal: Terminal, game: Game, size: Size, view: View, names: Sequence[str]
) -> list[Move]:
    """Shows a view, and asks until the answer is legal, and returns the moves in it.

    Everything shown comes from the view, so nothing here can give away a hidden card.
    """
    console, words = terminal.console, game.words
    hint: list[Estimate] = []

    def show_table() -> None:
        terminal.say(*words.situation(view, names))
        show_hand(console, view)

    show_table()
    while True:
        typed = terminal.ask(words.question(view))
        if plain(typed) in ("help", "?", "rules"):
            show_instructions(console, game, size)
            show_table()
        elif plain(typed) == "hint":
            hint = hint or rated(view, skilled=not in_points(size))
            show_hint(console, hint, size)
        else:
            try:
                return read_answer(typed, view, words)
            except Slip as slip:
                terminal.explain(slip.line)
