"""One decision by a person."""

from collections.abc import Sequence
from functools import partial

from cardsim.core.game import Game, Size
from cardsim.core.moves import Move
from cardsim.core.view import View
from cardsim.core.words import Slip
from cardsim.display.advice import affordable, rated
from cardsim.display.keyboard.pages import show_hint, show_instructions, show_menu
from cardsim.display.keyboard.terminal import Terminal, command_in
from cardsim.search.flat import Estimate

HINT_DEALS = 400
HINT_STEPS = 60_000
ROUGH = 100  # A hint from fewer deals says so.


def ask_person(
    terminal: Terminal, game: Game, size: Size, view: View, names: Sequence[str]
) -> list[Move]:
    """Shows a view, and asks until the answer is legal, and returns the moves in it.

    Everything shown comes from the view, so nothing here can give away a hidden card.
    """
    console, words = terminal.console, game.words
    menu, is_move = words.menu(view, names, whole=False), partial(words.takes_word, view=view)
    hint: list[Estimate] = []
    deals = 0

    def show_table() -> None:
        terminal.say(*words.situation(view, names))
        show_menu(console, menu)

    show_table()
    while True:
        typed = terminal.ask(words.question(view), is_move)
        command = command_in(typed, is_move)
        if command in ("help", "?", "rules"):
            show_instructions(console, game, size)
            show_table()
        elif command == "hint":
            if not hint:
                deals = affordable(view, HINT_DEALS, len(view.moves), HINT_STEPS)
                hint = rated(view, deals)
            show_hint(console, hint, size, partial(words.choice, view=view, names=names))
            if deals < ROUGH:
                terminal.say([f"That is rough, as it comes from only {deals} deals."])
        elif command == "moves" and menu.shortened:
            show_menu(console, words.menu(view, names, whole=True))
        else:
            try:
                return words.read_typed(typed, view, names)
            except Slip as slip:
                terminal.explain(slip.line)
