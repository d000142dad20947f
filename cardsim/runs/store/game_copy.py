"""The run folder's copy of a user's game, with which its games are played again."""

from pathlib import Path

from msgspec.structs import replace

from cardsim.errors import UsageError
from cardsim.games.custom.files.finding import read_source
from cardsim.games.custom.files.loading import load
from cardsim.runs.opening import open_source
from cardsim.runs.own_game import OwnGame
from cardsim.runs.settings import Settings
from cardsim.runs.store.folder import replace_file
from cardsim.runs.store.record import Record
from cardsim.usercode.reading import fingerprint
from cardsim.usercode.silence import silenced

GAME_FOLDER = "game"


def keep_game(folder: Path, settings: Settings) -> None:
    """Copies into the run folder what it lacks of the game."""
    own = settings.own_game
    for name, code in own.code.items() if own else ():
        if _read(path := folder / GAME_FOLDER / name, fingerprint(code)) is None:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, code)


def restored_game(folder: Path, record: Record, current: bool) -> tuple[Settings, list[str]]:
    """The run's settings with the game loaded, and those of its files that have changed or gone.

    The game is the one that was played, or with `current` its files as they are now.
    """
    settings = record.settings
    if (own := settings.own_game) is None:
        return settings, []
    if own.kind == "class":
        record.check_python(own.class_name)
    originals = {} if own.kind == "class" else own.hashes
    paths = {Path(own.root, name): held for name, held in originals.items()}
    edited = [str(path) for path, held in paths.items() if _read(path, held) is None]
    if current and edited:
        return _as_it_is_now(settings, own), edited
    own = replace(own, code={name: _true_copy(folder, own, name) for name in own.hashes})
    with silenced():
        return replace(settings, own_game=replace(own, key=load(own.source).key)), edited


def _as_it_is_now(settings: Settings, own: OwnGame) -> Settings:
    if not own.source.path.is_file():
        raise UsageError(f"{own.source.path} has gone. Put it back, or leave out --current.")
    game = open_source(read_source(own.source), settings.load_time)
    asked = (settings.hand_size, settings.decks)
    hand_size, decks = (None, None) if asked == own.usual else asked
    return settings.with_size(game, game.size(settings.players, hand_size, decks, settings.rule))


def _true_copy(folder: Path, own: OwnGame, name: str) -> bytes:
    copy = folder / GAME_FOLDER / name
    for path in (copy, Path(own.root, name)):
        if (code := _read(path, own.hashes[name])) is not None:
            return code
    raise UsageError(
        f"{copy} has been changed or removed, and no other copy of the game as it was played is "
        "left. Restore it, or start a new run."
    )


def _read(path: Path, held: str) -> bytes | None:
    """The file's contents, if they have that hash."""
    code = path.read_bytes() if path.is_file() else None
    return code if code is not None and fingerprint(code) == held else None
