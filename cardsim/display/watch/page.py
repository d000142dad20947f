"""Puts films into HTML, with the script and the styles that play them."""

import base64
import hashlib
import html
import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec

from cardsim.commands import typed_path
from cardsim.display.watch.films import Film, Pair
from cardsim.errors import UsageError
from cardsim.runs.store.folder import replace_file

_START = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="cardsim replay">
"""
_PAGE = """<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
style-src 'unsafe-inline'; script-src {script}">
<title>cardsim: {title}</title>
<style>
html {{ color-scheme: light dark; background: light-dark(#f3f5f8, #11151b); }}
body {{ max-width: 76rem; margin: 0 auto; padding: min(1rem, 1.5vw); }}
</style>
<main data-whole-page>{games}</main>
</html>
"""


def embed(games: Sequence[Film | Pair]) -> str:
    """HTML that plays the games and needs nothing else. A link to `#watch-2` opens the second."""
    if not games:
        return ""
    data = json.dumps(msgspec.to_builtins(games), separators=(",", ":")).replace("<", "\\u003c")
    return (
        '<div class="cardsim-watch" data-lm-suppress-shortcuts="true">'
        "<p>Watching a game needs JavaScript. In a notebook, run the cell again or trust it.</p>"
        f"<template><style>{_read('player.css')}</style>{_read('player.html')}</template>"
        f'<script type="application/json">{data}</script></div>'
        f"<script>{_script()}</script>"
    )


def script_source() -> str:
    """What lets `embed`'s script run under a Content-Security-Policy, and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(_script().encode()).digest()).decode()}'"


class Page:
    """Games to watch. A notebook shows them inline, and `save` writes them as one offline page."""

    def __init__(self, title: str, games: Sequence[Film | Pair]) -> None:
        self.title = title
        self.games = games

    @property
    def html(self) -> str:
        """The whole page."""
        parts = {"title": html.escape(self.title), "games": embed(self.games)}
        return _START + _PAGE.format(script=script_source(), **parts)

    def save(self, file: str | os.PathLike[str]) -> Path:
        """Writes the page, and returns its path. It replaces no file but another such page."""
        path = free_path(file)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, self.html.encode(errors="replace"))
        except OSError as error:
            raise _unwritable(path, error) from None
        return path

    def __repr__(self) -> str:
        return f"<{self.title}: show it in a notebook, or save(FILE)>"

    def _repr_html_(self) -> str:
        return embed(self.games)


def free_path(file: str | os.PathLike[str]) -> Path:
    """The path for a page. It is refused if writing there would lose anything else."""
    path = typed_path(file)
    try:
        if path.is_file():
            with path.open("rb") as old:
                start = old.read(2 * len(_START))
            if not start or _START.splitlines()[-1].encode() in start:
                return path
        elif not path.exists():
            return path
    except OSError as error:
        raise _unwritable(path, error) from None
    what = "is a folder" if path.is_dir() else "is no page of replay's, and would be lost"
    raise UsageError(f"{path} {what}. Name a new file, such as game.html.")


def _unwritable(path: Path, error: OSError) -> UsageError:
    return UsageError(f"Cannot write {path}: {error.strerror}. Name another file.")


def _script() -> str:
    """In a block, so that a page can have it many times."""
    return f"{{\n{_read('cards.js')}\n{_read('player.js')}}}"


@cache
def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
