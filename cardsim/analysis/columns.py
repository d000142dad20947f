"""What the tables call each measure, and the two ends of its interval."""

from cardsim.runs.settings import MeasureName

COLUMNS: dict[MeasureName, tuple[str, str, str]] = {
    "wins": ("win_rate", "ci_low", "ci_high"),
    "score": ("mean_score", "score_ci_low", "score_ci_high"),
    "margin": ("mean_margin", "margin_ci_low", "margin_ci_high"),
}
