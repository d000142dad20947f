"""Commands for people to copy, quoted so that their shell reads each word as text."""

import os
import re
import shlex


def command(*words: object) -> str:
    """A cardsim command line."""
    return " ".join(["cardsim", *(_quoted(str(word)) for word in words)])


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w.:=/\\-]+", word) else '"' + word.replace('"', '""') + '"'
