"""Finds and weighs the scratch folder of an isolated bot, given only its pid."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from cardsim.bots.remote.janitor import PREFIX, remove_folder

_BLOCK = 4096  # The least that a file takes up.


def note(folder: str, pid: int) -> None:
    """Says whose a janitor's folder is, in a file beside it, where the bot cannot write."""
    Path(folder).with_name(f"pid-{pid}").write_bytes(os.fsencode(folder))


def remove(folder: str, pid: int) -> None:
    """Removes the folder and that note."""
    Path(folder).with_name(f"pid-{pid}").unlink(missing_ok=True)
    remove_folder(folder)


def holds_over(pid: int, most: int) -> bool:
    """Whether the folder takes up more bytes than that, or has a part that cannot be weighed."""
    waiting = []
    with suppress(OSError):
        notes = Path(tempfile.gettempdir()).glob(f"{PREFIX}*/pid-{pid}")
        waiting = [os.fsdecode(each.read_bytes()) for each in notes]
    while waiting and most >= 0:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        most -= max(entry.stat(follow_symlinks=False).st_size, _BLOCK)
                    waiting += [entry.path] * entry.is_dir(follow_symlinks=False)
        except (FileNotFoundError, NotADirectoryError):  # The bot has just removed it.
            continue
        except OSError:
            return True
    return most < 0
