"""The scale, the stopping rule and what is told of a fault, none of which needs a game."""

from pathlib import Path

import numpy as np
import pytest
from bots import write
from hypothesis import given
from hypothesis import strategies as st

from cardsim import UsageError
from cardsim.analysis.results import SEAT
from cardsim.bots.entrant import Entrant
from cardsim.games import GAMES
from cardsim.grading.intake.submissions import Submission
from cardsim.grading.judging.likeness import alike
from cardsim.grading.judging.thresholds import Judge
from cardsim.grading.judging.troubles import troubles_in
from cardsim.grading.options import to_remember, with_earlier
from cardsim.grading.scale import Criterion, Scale, default_scale, parse_scale, read_scale
from cardsim.grading.students import Student
from cardsim.runs.faults import Fault
from cardsim.runs.play.rows import FORFEITED, WON
from cardsim.runs.settings import checked_settings

USUAL = (Criterion("loads", 2), Criterion("beats", 7.5, "long-suit"))


@pytest.mark.parametrize(
    "text",
    [
        "loads: 2; beats `long-suit`: 7.5",
        "\ufeffLoads : 2\r\n\r\nBEATS  long\u2011suit: 7,5 points  # the main thing\r\n",
        '# Week 3\n- loads = 2\n- beats "long-suit":\t7.5;\n',
        "loads\t2\nbeats\u00a0long-suit\t7.5",
    ],
)
def test_a_scale_as_people_write_it(text):
    assert read_scale(write("scale.txt", text)) == Scale(USUAL)


def test_the_other_lines_of_a_scale():
    scale = read_scale("wins 30%: 1; scores -2.5: 2; matches mix:lead=lowest: 3; late: -10%")
    assert scale.criteria == (
        Criterion("wins", 1, threshold=0.3),
        Criterion("scores", 2, threshold=-2.5),
        Criterion("matches", 3, "mix:lead=lowest"),
    )
    assert (scale.full_marks, scale.penalty(5)) == (6, 0.5)
    assert [parse_scale("loads: 9; late: 2").penalty(earned) for earned in (9, 1)] == [2, 1]
    assert {default_scale(game).full_marks for game in GAMES.values()} == {10}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("loads: 2\nbeets random: 3", "line 2: .* Did you mean beats"),
        ("loads", "must end with a colon and its points"),
        ("loads: 2, beats random: 3", "one to a line"),
        ("beats random: 3 loads: 2", "one to a line"),
        ("loads: 1; Loads: 2", "comes twice"),
        ("wins 0.3: 2", "needs a percentage"),
        ("beats: 2", "names no bot"),
        ("loads: -2", "0 or more"),
        ("loads: 1,000", "two ways"),
        ("loads: 1; late: 120%", "more than 100%"),
        ("late: -1", "must have 1 to 50 lines"),
    ],
)
def test_a_bad_scale_is_refused_with_its_cause(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_scale(text)


@given(st.text("loadsbet wi%:;=,.-019\n\t#`"))
def test_any_text_is_a_scale_or_is_refused(text):
    try:
        scale = parse_scale(f"no faults: 1\n{text}")
    except UsageError:
        return
    assert 0 <= scale.penalty(scale.full_marks) <= scale.full_marks


def test_options_are_remembered_as_they_would_be_read_from_any_folder():
    file = Path(write("ref.py", "")).absolute()
    given = {"against": iter(["ref.py:depth=2", "random"]), "game": Scale, "rule": {"jack": 1}}
    kept = to_remember(with_earlier(given | {"title": "ref.py", "by": None}, {})[0])
    against = [f"{file}:depth=2", "random"]
    assert kept == {"against": against, "game": None, "rule": {"jack": 1}, "title": "ref.py"}
    with pytest.raises(UsageError, match="a Python object as `game`"):
        with_earlier({"game": None}, kept)
    options, recalled = with_earlier({"game": "hearts", "against": (), "title": ""}, kept)
    assert options == kept | {"game": "hearts", "title": ""}
    assert recalled == ["--against", "--rule"]


def test_a_team_is_not_said_to_play_like_itself():
    ann, bo, cy = (Submission(Student(n), origin=frozenset(o)) for n, o in ("Ax", "Bx", "Cy"))
    assert alike([(ann, 1), (bo, 1), (cy, 2)], {"random": 3}) == []
    assert alike([(ann, 1), (bo, 1), (cy, 1)], {}) == [([ann, bo, cy], [])]


def games_with(**fields):
    """Two-sided games in which the bot, which changes sides, has these flags or scores."""
    count = len(next(iter(fields.values())))
    results, games = np.zeros((count, 2), SEAT), np.arange(count)
    for name, values in fields.items():
        results[name][games, games % 2] = values
    return results


def final_call(judge, ours, theirs):
    calls = (judge.against_landmark(ours[:games], theirs[:games]) for games in judge.looks)
    return next(call for call in calls if call.clear or call.games == judge.looks[-1])


def test_stopping_when_it_is_clear_errs_at_most_one_time_in_twenty():
    judge, rng = Judge(checked_settings("tricks", 2, 100, 1), 1500), np.random.default_rng(1)
    assert judge.looks == [100, 200, 400, 800, 1500]

    def calls(ours, theirs, times):
        for _ in range(times):
            yield final_call(
                judge, *(games_with(flags=WON * (rng.random(1500) < p)) for p in (ours, theirs))
            )

    assert sum(call.clear for call in calls(0.3, 0.3, 200)) <= 10
    better = list(calls(0.42, 0.3, 20))
    assert all(call.clear and call.side == "ahead" for call in better)
    assert np.median([call.games for call in better]) <= 400


def test_where_the_lowest_score_wins_and_a_forfeit_is_the_worst():
    judge = Judge(checked_settings("hearts", 4, 400, 1, by="score"), 400)
    scores = np.tile([0, 2, 4, 6, 8], 80)
    low, high = games_with(score=scores), games_with(score=scores + 3)
    call = judge.against_landmark(low, high)
    assert (call.side, call.clear, call.gap.mean, call.other) == ("ahead", True, -3, 7)
    assert judge.against_figure(low, "score", 6).side == "ahead"
    assert judge.against_figure(low, "score", 4).side == "level"
    quitter = games_with(score=scores, flags=np.full(400, FORFEITED))
    assert judge.figure(quitter, "score").mean == 26
    assert judge.against_landmark(quitter, high).side == "behind"


def test_a_fault_of_graded_games_alone_is_told_in_the_students_own_lines():
    code = {"bot.py": b"import os\nraise Oops(cards)\n"}
    student = Entrant("file", "bot.py", "/course/runs/ann/submission", code=code)
    frames = [("/course/runs/ann/submission/bot.py", 2), ("/AS/KS.py", 1), ("bot.py", 777)]
    detail = "".join(f'  File "{file}", line {n}, in AS_KS\n    AS KS\n' for file, n in frames)
    graded = [
        Fault("exception", "raised AS_KS: AS KS", 1, detail),
        Fault("illegal", "chose AS in lead(), where the legal moves were KS", 1),
        Fault("exception", "raised QH_JH: QH JH", 1, detail),
    ]
    first, second = troubles_in(graded, [], student, GAMES["tricks"])
    assert (first.cause, first.times, first.withheld) == ("raised an exception", 2, True)
    assert first.detail.splitlines()[1:-1] == ['  File "bot.py", line 2', "    raise Oops(cards)"]
    assert second.cause == "made a move that is not legal in lead()"
