"""An analysis as a DataFrame."""

from html import escape
from typing import Any

import pandas as pd

from cardsim.display.choice import Analysis, rows, summary


class AnalysisFrame(pd.DataFrame):
    """In a notebook it has its verdict above it. Whatever is made from it is a plain DataFrame."""

    def _repr_html_(self) -> str:
        plain: Any = pd.DataFrame(self)
        verdict, method = (escape(self.attrs.get(name, "")) for name in ("conclusion", "method"))
        return f"<p><b>{verdict}</b></p>{plain._repr_html_() or ''}<p>{method}</p>"


def frame_of(found: Analysis) -> pd.DataFrame:
    """The rows, with all the rest in `attrs`."""
    frame = AnalysisFrame(rows(found))
    frame.attrs.update(summary(found))
    return frame
