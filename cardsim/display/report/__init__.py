"""The HTML report: its charts, its words and its template."""
