"""Checks what the rest of cardsim expects of any Position and View."""

import copy
import json
import marshal
import pickle
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from cardsim.core.card import Card
from cardsim.core.moves import DRAW, MOVES, read_history
from cardsim.core.piles import Deck, Hand
from cardsim.core.position import Position
from cardsim.core.rng import Rng
from cardsim.games import game_of
from cardsim.runs.conformance.flaws import require
from cardsim.runs.conformance.trials import Trial, fields, state

_MOST_TRIED = 60  # Of the moves in one decision.


def _refuses(call: Callable[[], object], words: str = "", kind: type = ValueError) -> bool:
    try:
        call()
    except (ValueError, AttributeError) as error:
        return isinstance(error, kind) and words in str(error)
    return False


def every_card_is_accounted_for(trial: Trial) -> None:
    """In a game whose cards are kept by one of our engines."""

    def hidden(position: Position) -> Counter[Card]:
        return Counter([*position.face_down(), *(card for hand in position.hands for card in hand)])

    start = trial.deal()
    pack = hidden(start) | Counter(start.face_up())
    if DRAW in start.moves:
        pack = Counter(Deck(decks=trial.size.decks))
    for position in trial.decisions():
        view = position.view(Rng(0))
        played = [move for _, move in view.history if isinstance(move, Card)]
        shown = Counter([*played, *getattr(view, "table", position.face_up())])
        is_whole = shown + hidden(position) == pack or view.rules.get("reshuffle")
        require(is_whole, "each card is in one place")
        mine = Counter([*view.hand, *filter(None, [getattr(view, "buried", None)])])
        require(Counter(view.unseen) == hidden(position) - mine, "the hidden cards are unseen")


def the_best_score_wins(trial: Trial) -> None:
    """And partners have the same. Then there is no move and no view."""
    end, size = trial.end(), trial.size
    scores = end.scores
    best = min(scores) if size.lowest_wins else max(scores)
    require(end.winners == [s for s, score in enumerate(scores) if score == best], "the best win")
    require(scores == scores[: size.sides] * size.team, "partners have the same score")
    require(_refuses(lambda: end.play(MOVES[0]), "game is over"), "the end allows no move")
    require(_refuses(lambda: end.view(Rng(0)), "game is over"), "the end has no view")
    require(_refuses(lambda: end.score(size.players), "seat must be"), "only seats have scores")


def every_legal_move_can_be_made(trial: Trial) -> None:
    """The view offers them all, and trying them on copies leaves the position as it was."""
    for position in trial.decisions():
        before, legal, view = state(position), position.moves, position.view(Rng(0))
        require(view.moves == legal, "a view has the legal moves")
        require(view.rules == trial.size.rules, "a view has the options")
        for move in legal[:: 1 + len(legal) // _MOST_TRIED]:
            require(view.allows(move), "a view allows its moves")
            trial.try_out(position, move)
        require(state(position) == before, "a move in a copy leaves the original alone")


def only_the_seat_to_move_has_a_view(trial: Trial) -> None:
    """No other has a decision."""
    for position in trial.decisions():
        mine = position.view(Rng(0), position.turn)
        require(fields(mine) == fields(position.view(Rng(0))), "a view is of the seat to move")
        for seat in {*range(-1, position.players + 1), 2**70} - {position.turn}:
            is_refused = _refuses(partial(position.view, Rng(0), seat), "Only the seat to move")
            require(is_refused, "no other seat has a view")
        return


def a_view_holds_no_piece_of_the_position(trial: Trial) -> None:
    """Not even in a private attribute."""
    for position in trial.decisions():
        found: list[object] = [position.view(Rng(0))]
        for thing in found:
            is_piece = isinstance(thing, Hand | Deck | Position)
            require(
                not is_piece and thing is not (position.own_state() or found), "views are apart"
            )
            if type(thing).__module__.startswith("cardsim.games"):
                found += [getattr(thing, name) for name in dir(thing) if not name.startswith("__")]
        return


def a_view_is_a_snapshot(trial: Trial) -> None:
    """It stays as it was while the game goes on."""
    kept = [(view := position.view(Rng(0)), fields(view)) for position in trial.decisions()]
    for view, seen in kept:
        require(fields(view) == fields(copy.deepcopy(view)) == seen, "a view never changes")


def a_bot_cannot_change_the_game_through_its_view(trial: Trial) -> None:
    """Nor the view itself."""
    position = None
    for position in trial.decisions():
        view = position.view(Rng(0))
        before = copy.deepcopy(fields(view))
        attributes: dict[str, Any] = {**fields(view), "note": None}
        for name, value in attributes.items():
            is_refused = _refuses(partial(setattr, view, name, None), kind=AttributeError)
            require(is_refused, f"view.{name} cannot be set")
            with suppress(AttributeError):
                value.clear()
            for part in ("mask", "rank", "suit"):
                with suppress(AttributeError):
                    setattr(value, part, 0)
        require(fields(view) == before, "a bot cannot change its view")
    if position:
        require(state(position) == state(trial.at(trial.longest)), "a bot cannot change the game")


def a_view_can_be_rebuilt_in_another_process(trial: Trial) -> None:
    """From its numbers, which a process is sent for each of its seat's decisions in turn."""
    game, latest = trial.game, {}

    def send(position: Position) -> None:
        numbers = marshal.dumps(position.view(Rng(0)).numbers())
        latest[position.turn] = game.restore(marshal.loads(numbers), Rng(0))

    for position in trial.decisions(send):
        seen = fields(view := position.view(Rng(0)))
        require(fields(latest[position.turn]) == seen, "a view's numbers restore it")
        require(fields(pickle.loads(pickle.dumps(view))) == seen, "a view can be pickled")
        if game.guesser is None:
            require(fields(game.imagine(view).view(Rng(0))) == seen, "search has the same view")


def a_written_history_replays_the_game(trial: Trial) -> None:
    """As `replay --json` has it."""
    end, again = trial.at(trial.longest), trial.deal()
    written = json.loads(json.dumps(trial.game.words.history_text(end.history, again)))
    for seat, move in written if trial.game.own_state else read_history(written):
        require(again.turn == seat, "a written history has the right seats")
        again.play(move)
    require(state(again) == state(end), "a written history replays the game")


def the_base_player_answers_legally(trial: Trial) -> None:
    """So a bot need not define every decision."""
    for position in trial.decisions():
        view = position.view(Rng(trial.seed))
        require(game_of(view) is trial.game, "a view knows its game")
        if len(view.moves) > 1:
            require(view.allows(view.ask(trial.game.player())), "the base player is legal")
