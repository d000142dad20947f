"""The commands that take a run folder."""

import contextlib
import json
import sys
from typing import Annotated

from typer import Argument, Exit, Option

import cardsim
from cardsim.cli import options
from cardsim.cli.outcome import show_outcome


def replay(
    run: options.Run,
    games: Annotated[
        list[str], Argument(metavar="GAME...", help="A number such as 17, or a range: 0-499.")
    ],
    as_json: Annotated[bool, Option("--json", help="Print each game as a line of JSON.")] = False,
    html: Annotated[
        str | None, Option(metavar="FILE", help="Write a page on which to watch the games.")
    ] = None,
    review: Annotated[
        int | None, Option(metavar="SEAT", help="Mark where this seat gave up most.")
    ] = None,
    retry: Annotated[
        bool,
        Option("--retry", help="Call a bot even where it is on record as hanging or crashing."),
    ] = False,
    current: Annotated[
        bool,
        Option("--current", help="Play the bots' and the game's files as they are now."),
    ] = False,
    trust: options.Trust = False,
) -> None:
    """Show games of a run move by move."""
    from cardsim.api.replay import as_data, transcripts

    if html is not None:
        if as_json:
            raise cardsim.UsageError("--html writes a page in place of --json. Leave one out.")
        from cardsim.api.watch import write_page

        path, faulted = write_page(html, run, games, review, retry, current, trust)
        print(path)
        raise Exit(faulted)
    opened = cardsim.load(run)
    settings = opened.record.job.settings
    results, faulted = sys.stdout, False
    # Bots may print under replay, but not in the middle of the JSON.
    with contextlib.redirect_stdout(sys.stderr if as_json else results):
        for transcript in transcripts(
            opened, games, review, retry=retry, current=current, trust=trust
        ):
            faulted |= bool(transcript.faults) and settings.on_fault == "stop"
            if as_json:
                print(json.dumps(as_data(opened, transcript, review)), file=results)
            else:
                from cardsim.display.transcript import show_transcript

                show_transcript(opened.record.job, transcript, review)
    raise Exit(faulted)


def explain(
    run: options.Run,
    strategy: Annotated[str, Argument(metavar="STRATEGY", help="Its label in the run.")],
    seconds: Annotated[
        float, Option(metavar="N", help="About how long to work on one core. More finds more.")
    ] = 10,
    seed: Annotated[
        int | None, Option(metavar="N", help="Fixes the sample. By default, the run's.")
    ] = None,
    workers: options.Workers = None,
    as_json: Annotated[bool, Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Find where a bot loses its points, and its costliest moves."""
    found = cardsim.explain(run, strategy, seconds=seconds, seed=seed, workers=workers)
    if as_json:
        print(json.dumps(found.to_dict()))
    else:
        found.show()


def report(run: options.Run) -> None:
    """Write report.html and ratings.csv."""
    print(cardsim.report(run))


def reproduce(
    run: options.Run,
    workers: options.Workers = None,
    out: Annotated[str | None, Option(metavar="DIR", help="Keep the new copy here.")] = None,
) -> None:
    """Play a run again, and check that its CSVs match."""
    files = cardsim.reproduce(run, workers=workers, out=out)
    identical = files["line"].isna()
    for (name, matches, line), same in zip(files.itertuples(index=False), identical, strict=True):
        unlike = "the same faults, in other words" if matches else f"differs from line {line}"
        print(f"{name:18}{'identical' if same else unlike}")
    same, how = bool(files["matches"].all()), " byte for byte" * bool(identical.all())
    print(f"The run reproduces{how}." if same else "The run does not reproduce.")
    raise Exit(not same)


def resume(
    run: options.Run,
    games: Annotated[int | None, Option(metavar="N", help="Extend the run to this many.")] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
) -> None:
    """Finish an interrupted run, or extend a finished one."""
    show_outcome(lambda: cardsim.resume(run, games=games, workers=workers, cluster=cluster))
