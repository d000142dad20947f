"""Keeps the user's matplotlib settings out of the report, and leaves them as they were."""

import os
import sys
from contextlib import AbstractContextManager, suppress
from typing import Any

_SVG = {"svg.fonttype": "none", "svg.hashsalt": "cardsim"}


def import_matplotlib() -> None:
    """A plain import fails if MPLBACKEND names a missing back end, though the report needs none."""
    if "matplotlib" in sys.modules or not (backend := os.environ.get("MPLBACKEND")):
        return
    del os.environ["MPLBACKEND"]
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = backend


def default_style() -> AbstractContextManager[None]:
    """Matplotlib's built-in settings. It reads them both to make a chart and to draw it."""
    import matplotlib

    # rc_context does not restore the back end.
    defaults: Any = {k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"}
    return matplotlib.rc_context(defaults | _SVG)
