"""Describes what a bot did wrong, in its author's terms and without our own stack frames."""

import re
import reprlib
import traceback
from itertools import pairwise
from pathlib import Path

from cardsim.core.arguments import whole
from cardsim.core.card import Card
from cardsim.core.moves import LISTED, MOVES, NO_MOVE, number_of
from cardsim.core.said import Said
from cardsim.core.suits import Suit
from cardsim.core.view import View
from cardsim.core.words import some_of
from cardsim.errors import GameError, plain_text

_PACKAGE = Path(__file__).parents[2]
# Addresses, our packages' names and the folders of a quoted path all vary between runs.
_CIRCUMSTANCES = re.compile(
    r" at 0x[0-9A-Fa-f.]+|cardsim_(bot|game)_\w+\.|cardsim(\.[a-z_]+)+\.(?=[A-Z])"
    r"|(?<=['\"])(/|[A-Z]:\\)[^'\"]*[/\\]"
)
_details: dict[tuple[object, ...], tuple[str, str]] = {}


def describe_error(error: BaseException) -> tuple[str, str]:
    """One line on an exception, and the bot's own traceback."""
    summary = "".join(traceback.format_exception_only(error))
    places = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    # A broken bot may raise in every game, and a traceback takes fifty games' time to format.
    if (key := (summary, *places)) not in _details:
        if len(_details) > 1000:
            _details.clear()
        _details[key] = _format(error)
    return _details[key]


def describe_import_error(error: BaseException) -> tuple[str, str]:
    """The same, for an exception in importing a user's file."""
    text = str(error) if isinstance(error, SyntaxError | ValueError) else ""
    if "null bytes" in text or "utf-8" in text.lower():
        return "is not UTF-8 text, or imports a file that is not; save it as UTF-8", ""
    return describe_error(error)


def describe_answer(view: View, answer: object) -> str:
    """One line on an answer that is not a legal move."""
    if view._kind == LISTED:
        return _describe_unlisted(view, answer)
    legal = " ".join(map(str, view.moves))
    if view._kind:
        cards = " ".join(map(str, view.legal))
        moves = " ".join(f"Suit.{m.name}" if isinstance(m, Suit) else str(m) for m in view.moves)
        wanted = (
            f"three different cards of {cards}" if view.decision == "give" else f"one of {moves}"
        )
        parts = answer if isinstance(answer, list | tuple | set) else [answer]
        wanted += ", and not as text" * any(isinstance(each, str) for each in parts)
        shown = answer if isinstance(answer, Card | Suit | Said) else reprlib.repr(answer)
        return one_line(f"returned {shown} from {view.decision}(), where it must return {wanted}")
    bare_number = whole(answer) is not None and not isinstance(answer, Suit)
    if (number := number_of(answer)) != NO_MOVE and not bare_number:
        return f"chose {MOVES[number]} in {view.decision}(), where the legal moves were {legal}"
    advice = (
        "is a return missing?" if answer is None else "return a move itself, not text or a list"
    )
    if bare_number:
        answer, naming = whole(answer), isinstance(view.moves[0], Suit)
        advice = "a suit is a number from 0 to 3" if naming else "return a card, not a number"
    return one_line(
        f"returned {reprlib.repr(answer)} from {view.decision}(), "
        f"where the legal moves were {legal}; {advice}"
    )


def _describe_unlisted(view: View, answer: object) -> str:
    """Any text or number may be a move here, so moves are shown as they are written in Python."""

    def parts(code: str) -> list[str]:
        return sorted(re.findall(r"-?\w+", re.sub(r"\bCards?\(", "", code).lower()))

    shown, legal = reprlib.repr(answer)[:80], [repr(move) for move in view.moves]
    wanted = parts(shown)
    if answer is None:
        advice = "is a return missing?"
    elif alike := next((move for move in legal if parts(move) == wanted), None):
        advice = f"write it as {alike}"
    else:
        advice = "return one of view.moves"
    return one_line(
        f"returned {shown} from {view.decision}(), "
        f"where the legal moves were {some_of(legal)}; {advice}"
    )


def is_the_games(error: BaseException) -> bool:
    """Whether it is a GameError that came by way of a game or a host, and not a bot's own."""
    frames = traceback.walk_tb(error.__traceback__)
    files = (Path(frame.f_code.co_filename) for frame, _ in frames)
    return isinstance(error, GameError) and any(
        ("cardsim", "games") in pairwise(file.parts) or file.match("bots/remote/client.py")
        for file in files
    )


def out_of_memory(megabytes: int | None = None) -> str:
    """One line on a bot that met its limit on memory, or the machine's."""
    if megabytes is None:
        return "ran out of memory"
    return f"needed over {megabytes:,} MB of memory; keep less or raise --memory"


def one_line(text: str) -> str:
    """Text fit for a cell of faults.csv: short, printable and the same from run to run."""
    text = _CIRCUMSTANCES.sub("", " ".join(plain_text(text[:2000]).split()))
    return "".join(letter if letter.isprintable() else "?" for letter in text[:400])


def _format(error: BaseException) -> tuple[str, str]:
    report = traceback.TracebackException.from_exception(error)
    called = next(
        (
            b.name
            for a, b in pairwise(report.stack)
            if _is_ours(b.filename) and not _is_ours(a.filename)
        ),
        "",
    )
    misused = (
        called
        and _is_ours(report.stack[-1].filename)
        and isinstance(error, TypeError | AttributeError)
        and not str(error).endswith(".")  # Our own hints are sentences, and Python's are not.
    )
    link: traceback.TracebackException | None = report
    while link is not None:
        link.stack[:] = [frame for frame in link.stack if not _is_ours(frame.filename)]
        link = link.__cause__ or link.__context__
    name = type(error).__name__
    if isinstance(error, SyntaxError) and error.filename:
        cause = f"has a {name}: {error.msg} ({Path(error.filename).name}, line {error.lineno})"
    else:
        cause = f"raised {name}: {report}" if str(report) else f"raised {name}"
        if misused:  # Compiled and uncompiled code would complain in different words.
            cause = f"gave {called}() an argument of the wrong type"
        # The outermost file is the bot's; deeper ones may be libraries that it called.
        own = [frame for frame in report.stack if frame.filename == report.stack[0].filename]
        cause += "".join(f" ({Path(at.filename).name}, line {at.lineno})" for at in own[-1:])
    return one_line(cause), re.sub(r"cardsim_(bot|game)_\w+\.", "", "".join(report.format()))


def _is_ours(filename: str) -> bool:
    # Compiled frames carry paths such as cardsim/core/cards.py.
    path = Path(filename)
    inside = path.is_relative_to(_PACKAGE) or path.is_relative_to("cardsim")
    return filename.startswith("<frozen ") or (inside and "strategies" not in path.parts[-3:])
