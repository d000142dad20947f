"""The sentence and the examples that end a comparison."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.commands import command
from cardsim.display.wording import wording
from cardsim.runs.store.record import Record

if TYPE_CHECKING:
    from rich.console import Console


def sentence(record: Record) -> str:
    """The verdict in plain words."""
    assert record.comparison is not None
    result, job = record.comparison, record.job
    a, b = job.ranked_labels
    words, margin = wording(job.settings), result.get("margin", job.settings.margin or 0.0)
    claim = {
        "better": f"{a} is better than {b}",
        "worse": f"{a} is worse than {b}",
        "equal": f"{a} is equal to {b} to within {words.amount(margin, 'g')}",
        "unclear": f"It is unclear whether {a} is better than {b}",
    }[result["verdict"]]
    figures = words.difference(result["difference"], result["ci_low"], result["ci_high"])
    finding = f"its {words.noun} differs by {figures} after {record.games_played:,} games."
    return f"{claim}: {finding}{' Lower is better.' * words.lower_is_better}"


def show_verdict(record: Record, folder: Path, console: Console) -> None:
    """Prints the verdict, and the deals on which the two fared most differently."""
    assert record.comparison is not None
    console.print(sentence(record), style="bold")
    if record.comparison["verdict"] == "unclear" and record.status == "finished":
        console.print(
            f"To play on: {command('resume', folder, '--games', 2 * record.games_played)}"
        )
    if examples := record.comparison["examples"]:
        console.print("\nThe deals on which they fared most differently:")
    for example in examples:
        console.print("  " + "\n    ".join(example_sentences(record, example)))
        console.print(f"    {command('replay', folder, example['game'], example['game'] + 1)}")


def example_sentences(record: Record, example: dict[str, Any]) -> list[str]:
    """Who fared better on one deal, and where the two parted if that is known."""
    a, b = record.job.ranked_labels
    words, games = wording(record.settings), record.settings.size.sides
    lead = example["difference"] * games * words.sign
    sentences = [f"Deal {example['deal']}: {a if lead > 0 else b} {words.lead(abs(lead), games)}."]
    if "move" in example:
        sentences.append(
            f"{example['moment']}: in seat {example['seat']} with {example['hand']}, "
            f"{a} chose {example['a']} and {b} chose {example['b']}."
        )
    return sentences
