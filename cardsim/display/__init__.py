"""Everything that people look at: tables, replays, keyboard play and the report."""
