"""The question that only the user can answer: whose a loose file is."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cardsim.bots.files import RECORDS
from cardsim.commands import quoted
from cardsim.core.words import some_of
from cardsim.errors import UsageError, plain_text


class FilesInDoubt(UsageError):
    """Isolated bots name files that may not be theirs. `doubts` has the bots that name each."""

    def __init__(self, doubts: Mapping[str, Sequence[str]]) -> None:
        super().__init__(doubts)
        self.doubts = doubts

    def __str__(self) -> str:
        # The example may be pasted, so it is never a file that looks like the user's own records.
        plain = [each for each in self.doubts if not RECORDS.search(Path(each).name.lower())]
        file = max(plain, key=lambda each: len(self.doubts[each]), default="FILE")
        bots = self.doubts.get(file, ["BOT"])
        refusals = quoted(*(word for each in self.doubts for word in ("--withhold", each)))
        lines = [
            self.listing(),
            f"To give them to no bot, add: {refusals}",
            f"To give one to the bots that name it, write instead: {quoted('--share', file)}",
            *[f"Or to one bot alone: {quoted('--share', f'{bots[0]}={file}')}"] * (len(bots) > 1),
            "Both options take folders and quoted patterns. For your own bots, use --trust.",
        ]
        return plain_text("\n".join(lines))

    def listing(self) -> str:
        """Each file with its bots."""
        lines = (f"  {file}, named by {some_of(bots)}" for file, bots in self.doubts.items())
        return "\n".join(["Isolated bots name files that may not be theirs:", *lines])
