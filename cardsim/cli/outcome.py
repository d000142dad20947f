"""What the commands that play games print when they end."""

import json
import sys
from collections.abc import Callable

from typer import Exit

import cardsim


def show_outcome(play: Callable[[], cardsim.Run], as_json: bool = False) -> None:
    """Plays, and prints the results, also those of a run that Ctrl-C cut short."""
    from cardsim.api.notices import Interrupted

    try:
        _show(play(), as_json)
    except Interrupted as interruption:
        _show(interruption.run, as_json)
        print(interruption, file=sys.stderr)
        raise Exit(130) from None


def _show(run: cardsim.Run, as_json: bool) -> None:
    from cardsim.display.console import out_console
    from cardsim.display.notes import slowest
    from cardsim.display.ranking import show_ranking
    from cardsim.display.verdict import show_verdict

    console = out_console()
    if not isinstance(run, cardsim.Comparison):
        show_ranking(run.record, run.claims, console)
    elif as_json:
        print(json.dumps(run.to_dict()))
        return
    else:
        show_verdict(run.record, run.folder, console)
    console.print(f"\nSeed    {run.seed}\nFolder  {run.folder}")
    if run.record.fault_rows:
        console.print(f"Faults  {run.record.fault_rows:,}, listed in {run.folder / 'faults.csv'}")
    if slow := slowest(run.record):
        console.print(f"Slowest {slow}")
    if run.record.irreproducible:
        console.print(f"Not reproducible, because of {', '.join(run.record.irreproducible)}")
    else:
        console.print(f"Repeat  {run.command}")
