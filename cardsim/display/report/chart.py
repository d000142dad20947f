"""The figure that every chart is drawn on."""

import io
import warnings

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cardsim.display.report.defaults import default_style

INK, GREY, FAINT, BLUE, PALE_BLUE = "#1c2430", "#5b6675", "#dfe3e9", "#2166ac", "#9cc3e6"
FONT_SIZE = 9.5
# Inches. At this width the text is legible on a phone, and a desktop fits two charts abreast.
WIDTH = 4.6
_MISSING_GLYPHS = "Glyph .* missing|Matplotlib currently does not"


class Chart(Figure):
    """A matplotlib figure that a notebook can show without pyplot."""

    def svg(self) -> str:
        """The chart as SVG, the same every time. Its text is left to the viewer's fonts."""
        text = io.StringIO()
        with default_style(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", _MISSING_GLYPHS)
            self.savefig(text, format="svg", dpi=200, metadata={"Date": None, "Creator": None})
        return text.getvalue()

    _repr_svg_ = svg

    def png(self) -> bytes:
        """The chart as a picture."""
        picture = io.BytesIO()
        with default_style(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", _MISSING_GLYPHS)
            self.savefig(picture, format="png", dpi=130, metadata={"Software": None})
        return picture.getvalue()


def blank(height: float, x_label: str) -> tuple[Chart, Axes]:
    """A new chart with quiet axes."""
    chart = Chart(figsize=(WIDTH, height), layout="constrained")
    return chart, quiet(chart.add_subplot(), x_label)


def quiet(axes: Axes, x_label: str) -> Axes:
    """The axes, with no frame or ticks to draw the eye."""
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(FAINT)
    axes.tick_params(which="both", length=0, pad=5, labelsize=FONT_SIZE, labelcolor=GREY)
    axes.set_xlabel(x_label, color=GREY, size=FONT_SIZE)
    axes.set_axisbelow(True)
    return axes


def caption(rank: int, label: str, longest: int = 50) -> str:
    """An entrant's name for a chart, cut to fit."""
    if len(label) > longest:
        label = f"{label[: longest // 2]}…{label[-((longest - 1) // 2) :]}"
    return literal(f"{rank}. {label}")


def literal(text: str) -> str:
    """A user's text, with `$` kept from starting mathtext."""
    return text.replace("$", r"\$")
