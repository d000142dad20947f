"""One replayed game, for people."""

from cardsim.display.console import out_console
from cardsim.display.story import tell
from cardsim.runs.batches import Transcript
from cardsim.runs.job import Job


def show_transcript(job: Job, transcript: Transcript, review_seat: int | None) -> None:
    """Prints the game, its faults, and a review of one seat if asked."""
    console, game = out_console(), job.settings.rules
    names = [job.entrants[entrant].label for entrant in transcript.seats]
    start, history = transcript.start, transcript.end.history
    console.print(f"Game {transcript.game}", style="bold")
    tell(game, job.settings.size, start, history, names, transcript.winners, console)
    for fault in transcript.faults:
        console.print(f"{names[fault.seat]} (seat {fault.seat}) {fault.cause}", style="red")
        if transcript.end.over:
            position = start.copy()
            for turn in transcript.own_play(fault.seat):
                position.play(turn.move)
            moment = game.words.moment(position)
            console.print(f"From then on ({moment}), its moves were made at random.")
        if fault.detail:
            console.print(fault.detail.rstrip())
        if fault.incident:
            console.print("That is from the run's record. With --retry the bot is called again.")
    if review_seat is not None:
        from cardsim.analysis.mistakes.regrets import under_review
        from cardsim.analysis.mistakes.yardstick import yardstick
        from cardsim.display.review import review

        settings, own = job.settings, transcript.own_play(review_seat)
        choices = under_review(start, own, review_seat, settings.seed)
        review(choices, review_seat, yardstick(game, settings.size, settings.by), console)
    console.print()
