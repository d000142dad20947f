"""What stands in for the folder of a run that was played with `out=False`."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cardsim.bots.files import changed_data, data_paths, lay_out
from cardsim.bots.python.classes import portable
from cardsim.bots.remote.janitor import Janitor
from cardsim.commands import command
from cardsim.errors import UsageError
from cardsim.runs.job import Job
from cardsim.runs.store.copies import Restored, keep_bots
from cardsim.runs.store.folder import mark_unfinished, new_folder, replace_file
from cardsim.runs.store.game_copy import keep_game
from cardsim.runs.store.record import RECORD_FILE, Extent
from cardsim.runs.store.writers import MemoryWriter

if TYPE_CHECKING:
    from cardsim.analysis.results import Results
    from cardsim.analysis.sums import Sums


class Memory:
    """A run's games, its sums and its bots.

    `job` has the classes as they were when it began. `owed` are the checks that were put off.
    """

    def __init__(
        self, writer: MemoryWriter, sums: Sums, job: Job, owed: list[Callable[[], None]]
    ) -> None:
        self.writer, self.sums, self.owed = writer, sums, owed
        self._players = [(portable(each) if each.remote else each).player for each in job.entrants]

    def games(self) -> Iterator[Results]:
        """The run's games in order."""
        from cardsim.analysis.results import unpack

        return (unpack(each, self.writer.record.settings.players) for each in self.writer.packed)

    @contextmanager
    def restored(self) -> Iterator[Restored]:
        """The job that was played. Bots that had a temporary folder get a new one."""
        record, entrants = self.writer.record, []
        originals = [replace(each, snapshot="") for each in record.entrants]
        edited = {n: [*map(str, changed_data(each))] for n, each in enumerate(originals)}
        edited = {number: paths for number, paths in edited.items() if paths}
        with closing(Janitor()) as janitor:
            for entrant, player in zip(record.entrants, self._players, strict=True):
                if entrant.snapshot:
                    data = data_paths(replace(entrant, snapshot=""))
                    for lost in (path for path in data.values() if not path.is_file()):
                        raise UsageError(
                            f"{entrant.label} needs {lost}, and a run in memory keeps no copy of "
                            "it. Play the run again without out=False."
                        )
                    entrant = lay_out(entrant, data, janitor.new_folder())
                entrants.append(replace(entrant, player=player))
            yield Restored(Job(record.settings, entrants), edited, [*chain(*edited.values())], [])

    def save(self, out: Path | None) -> Path:
        """Writes the folder that the run would have had."""
        record = self.writer.record
        with self.restored() as restored, new_folder(out, record.settings) as folder:
            keep_game(folder, record.settings)
            keep_bots(folder, record, restored.job)
            for name in record.files:
                replace_file(folder / name, contents := self.writer.contents(name))
                record.files[name] = Extent(len(contents), hashlib.sha256(contents).hexdigest())
            self.sums.write(folder)
            if record.status != "finished":
                mark_unfinished(folder, command("resume", folder))
            replace_file(folder / RECORD_FILE, record.to_json(folder))
        return folder
