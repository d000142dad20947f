"""The HTML report: its charts, its words and its template."""

from cardsim.display.report.defaults import import_matplotlib

import_matplotlib()
