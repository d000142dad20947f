"""What `new` and `train` write. The bot for a shipped game is in a file named after that game."""

import base64
import re
import string
from importlib import resources

from cardsim.bots.starters.samples import examples
from cardsim.core.game import Game, Size, usual_table
from cardsim.games import GAMES
from cardsim.games.tricks.player import TrickPlayer


def starter_game(name: str) -> str:
    """The code of a small game, whose class has that name."""
    return _filled(_template("game"), name=name)


def starter_bot(name: str, game: Game) -> str:
    """The code of a bot for a game."""
    if not game.key:
        return _filled(_template(game.name), name=name)
    size = game.size(usual_table(game.tables()))
    if game.accepts is TrickPlayer:
        return _for_variant(name, game, size)
    fields, moves = examples(game, size)
    return _filled(
        _template("rules"),
        name=name,
        title=game.words.title,
        fields=_in_docstring(fields),
        moves=_in_docstring(moves),
    )


def starter_bots() -> list[str]:
    """The code of the bot for each shipped game, and of that for any `Rules` game."""
    for_rules = _filled(_template("rules"), name="Bot", title="", fields="", moves="")
    return [for_rules, *(starter_bot("Bot", game) for game in GAMES.values())]


def trained_bot(name: str, game: Game, weights: bytes, about: list[str]) -> str:
    """The code of a champion that carries its own weights."""
    return _filled(
        _template("champion"),
        name=name,
        about=_in_docstring(about).strip().replace("\n    ", "\n"),
        base=game.player.__name__,
        decisions=" = ".join(game.decisions),
        weights=base64.encodebytes(weights).decode(),
    )


def _for_variant(name: str, game: Game, size: Size) -> str:
    """The template has a paragraph for every decision, and the game may need only some."""
    paragraphs = _template("variant").split("\n\n")
    methods = (re.match(r" +def (\w+)", paragraph) for paragraph in paragraphs)
    needed = zip(paragraphs, methods, strict=True)
    template = "\n\n".join(text for text, each in needed if not each or each[1] in game.decisions)
    base, ducks = game.player.__name__, size.lowest_wins
    imports = ["Card", base, "TrickView", *["Suit"] * ("call" in game.decisions)]
    return _filled(
        template,
        name=name,
        title=game.words.title,
        base=base,
        imports=", ".join(sorted(imports)),
        aim="Loses" if ducks else "Wins",
        unwanted="-3:" if ducks else ":3",
        leading="min" if ducks else "max",
        wanted="view.legal - view.winners" if ducks else "view.winners",
        following="max" if ducks else "min",
    )


def _in_docstring(lines: list[str]) -> str:
    text = "\n".join(f"        {line}" for line in lines)
    return text.replace("\\", "\\\\").replace('"""', r"\"\"\"")


def _template(name: str) -> str:
    return (resources.files(__name__) / f"{name}.txt").read_text("utf-8")


def _filled(template: str, **values: str) -> str:
    return string.Template(template).substitute(values)
