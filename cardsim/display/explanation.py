"""Puts the findings of `explain` into words."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from cardsim.analysis.mistakes.findings import Cost, Example, Findings, Unproved
from cardsim.core.words import counted
from cardsim.display.lines import say
from cardsim.display.review import BRACKETS, UNITS, amount, cost_of, method, particulars

_ROWS = 12  # A user's game may have any number of situations.
_LITTLE = 0.02  # Of the span of the stakes. Deeper search takes as much even from a champion.


def show_findings(findings: Findings, title: str, console: Console) -> None:
    """Prints the verdict, the cost of each situation and the costliest moves."""
    say(console, [f"{findings.strategy} in {title}"], [], style="bold")
    say(console, *([sentence] for sentence in verdict(findings)))
    if findings.situations:
        say(console, [])
        console.print(_table(findings), soft_wrap=False)
        say(console, [], *([sentence] for sentence in _key(findings)), style="dim")
    if findings.examples:
        say(console, [], ["Its costliest moves, each measured again on fresh deals:"])
    for example in findings.examples:
        say(console, [], [caption(example, findings)], style="bold")
        say(console, *(["  ", *line] for line in particulars(example.regret, findings.stake)))
        console.print(f"  Replay: {example.command}")
        console.print(f"  Rate every move: {example.analysis}")
    say(console, [], *([sentence] for sentence in notes(findings)), style="dim")


def verdict(findings: Findings, remedy: bool = True) -> list[str]:
    """What the bot's author should know first. `remedy` adds how to find out more."""
    name, stake, total = findings.strategy, findings.stake, findings.total
    unit, said = f"{UNITS[stake]} a game", _faults(findings)
    if findings.blind:
        said.append(
            f"At {findings.blind:,} of {findings.judged:,} decisions search could not guess what "
            "was hidden, and so saw no mistake. The game needs an imagine() method."
        )
    if not findings.situations:
        return [*said, f"{name} made no choice in the games sampled, so there is nothing to judge."]
    if total.low is None or total.high is None:
        too_few = f"{counted(findings.deals, 'deal')} cannot show a pattern."
        return [*said, too_few + " Play more games." * remedy]
    worst = findings.situations[0]
    in_all = f"{amount(total.cost, stake)} {unit} (95% interval {interval(total, findings)})"
    if findings.unproved:
        return [
            *said,
            "Too few decisions were judged to prove a weakness, or to rule one out.",
            f"The likeliest, still unproved, is when {worst.name}: "
            f"{amount(worst.cost.cost, stake)} {unit}." + f" {_remedy(findings.unproved)}" * remedy,
            f"All its mistakes add up to {in_all}.",
        ]
    if not worst.cost.clear:
        if total.low > _LITTLE * findings.span:
            return [*said, f"No one situation stands out, but its mistakes add up to {in_all}."]
        most = f"{amount(max(total.high, 0), stake)} {unit}"
        rest = f"The moves that search preferred would gain at most {most}."
        return [*said, f"Nothing clear was found. {rest}"]
    habit = next((kind for kind, cost in worst.mistakes.items() if cost.clear and kind), "")
    return [
        *said,
        f"{name} loses most when {worst.name}: {amount(worst.cost.cost, stake)} {unit}."
        + f" Its costliest habit there is that it {habit}." * bool(habit),
        f"All its mistakes add up to {in_all}.",
    ]


def caption(example: Example, findings: Findings) -> str:
    """Where a mistake was made, and what it cost."""
    regret = example.regret
    where = f"Game {example.game}, seat {regret.seat}, {regret.moment.lower()}"
    return f"{where}: {cost_of(regret, findings.stake)}"


def notes(findings: Findings) -> list[str]:
    """How far to trust the findings."""
    if not findings.judged:
        return []
    said = [
        *[BRACKETS[findings.stake]] * bool(findings.examples),
        f"Judged {findings.judged:,} decision{'s' * (findings.judged != 1)} in "
        f"{counted(findings.games, 'game')}, with seed {findings.seed}. More --seconds finds more.",
        method(findings.skilled),
    ]
    if not findings.skilled:
        said.append("That is plain search, as this game has no champion. It misses deeper plans.")
    if findings.differing:
        said.append(
            f"{counted(findings.differing, 'game')} did not go as in the run, so a bot at the "
            "table does not reproduce. No example comes from those."
        )
    return said


def _remedy(unproved: Unproved) -> str:
    if unproved.seconds is None:
        return "If it is that small, no --seconds would settle it."
    run = f", on a run of {unproved.games:,} games" if unproved.games else ""
    return f"To settle it, try --seconds {unproved.seconds}{run}."


def _key(findings: Findings) -> list[str]:
    said = [f"Each row is for an average game, and costs are in {UNITS[findings.stake]}."]
    if findings.stake == "lead":
        said.append("A lead is by how much a side's score is better than the others' average.")
    if findings.situations[0].cost.clear:
        said.append(
            "* marks a cost that is clearly more than luck. The rows under it are part of it."
        )
    if findings.stake == "wins" and findings.total.cost > 0.5:
        said.append("Each move is measured alone, so the same win can be thrown away many times.")
    if any(amount(each.cost.cost, findings.stake)[0] == "-" for each in findings.situations):
        said.append("Below zero, the bot's own moves did better than those that search picked.")
    if more := findings.situations[_ROWS:]:
        said.append(f"--json has {counted(len(more), 'more situation')}.")
    return said


def _faults(findings: Findings) -> list[str]:
    name, said = findings.strategy, []
    if findings.retired_at is not None:
        said.append(f"{name} was retired, and forfeited every game from {findings.retired_at} on.")
    if stop := findings.stopped:
        said += [
            f"{name} stopped the run: it {stop.cause.rstrip('.')}.",
            f"To see that: {stop.command}",
        ]
    if forfeits := findings.forfeits:
        said += [
            f"Mend its faults first: it forfeited {forfeits.games} of the "
            f"{counted(findings.games, 'game')} sampled. In one it {forfeits.cause.rstrip('.')}.",
            f"To see that: {forfeits.command}",
        ]
    return said


def _table(findings: Findings) -> Table:
    """Each situation, and under a clear one its clear mistakes."""
    stake, table = findings.stake, Table(box=None, pad_edge=False, header_style="dim")
    for name in ("", "when", "times", "cost", "95% interval"):
        table.add_column(name, justify="left" if name == "when" else "right")

    def add(name: str, times: str, cost: Cost, mark: str) -> None:
        cells = mark, name, times, amount(cost.cost, stake), interval(cost, findings)
        table.add_row(*map(Text, cells))

    for each in findings.situations[:_ROWS]:
        add(each.name, f"{each.decisions:.1f}", each.cost, "*" * each.cost.clear)
        for kind, cost in each.mistakes.items():
            if each.cost.clear and cost.clear and kind:
                add(f"  {kind}", "", cost, "")
    return table


def interval(cost: Cost, findings: Findings) -> str:
    """A cost's 95% interval."""
    if cost.low is None or cost.high is None:
        return "-"
    return f"{amount(cost.low, findings.stake)} to {amount(cost.high, findings.stake)}"
