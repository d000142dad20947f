"""Brings the run.json of an earlier release into today's shape."""

from typing import Any


def from_format_1(data: dict[str, Any]) -> dict[str, Any]:
    """cardsim 1.0 confined nothing: its `--isolate` only gave bots processes of their own."""
    settings, stopped_by = data["settings"], data["stopped_by"]
    entrants = [
        each | {"apart": settings["isolate"] and each["kind"] in ("file", "class")}
        for each in data["entrants"]
    ]
    return data | {
        "settings": settings | {"trust": not settings["isolate"] and _has_files(entrants)},
        "entrants": entrants,
        "incidents": [each | {"incident": True} for each in data["incidents"]],
        "stopped_by": stopped_by and stopped_by | {"incident": stopped_by in data["incidents"]},
        "rechecked": int(data["reproducible"] is not None),
    }


def _has_files(entrants: list[dict[str, Any]]) -> bool:
    """Whether repeating the run's command might now isolate its bots."""
    return any(each["kind"] in ("file", "program") for each in entrants)
