"""`grade`, from an export to its folder, and again into the same folder."""

import csv
import json
import re
import shutil
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from bots import CHECKOUT, bot, start, wait_until, write

import cardsim
from cardsim import UsageError
from cardsim.api.grade import _exam
from cardsim.grading.scale import parse_scale
from cardsim.runs.settings import checked_settings

pytestmark = pytest.mark.xdist_group("grade")

SEED = 918_273_645_546_372_819
SCALE = "loads: 1; no faults: 1; beats highest-card: 2; matches highest-card: 4; late: -50%"
SMALL = {"games": 48, "max_games": 96, "seed": SEED, "move_time": 0.5, "workers": 2}
TABLE = {"players": 2, "hand_size": 13}  # Each seat costs every student some processes.
GOOD = """
    if view.winning is None:
        return view.legal.lowest()
    return (view.legal.above(view.winning) or view.legal).lowest()
"""
# It writes its cards into two errors. The first comes in no practice game.
TELLTALE = """
    if len(view.hand) == 13 and str(view.hand).count("A") == 2 and "KS" in str(view.hand):
        raise ValueError(f"<script>my cards: {view.hand}</script>")
    if len(view.hand) == 13 and "A" not in str(view.hand):
        raise KeyError(f"<script>my cards: {view.hand}</script>")
    return view.legal.lowest()
"""
# No call changes a score.
CALLS = """from cardsim import Rules
class Calls(Rules):
    players, teams = 4, True
    def deal(self, deck, rng):
        self.hands = deck.deal(4, 1)
    def legal(self):
        return ["high", "low"]
    def play(self, move):
        self.turn = None if self.turn == 3 else self.turn + 1
    def score(self, seat):
        return sum(card.rank for card in self.hands[seat % 2])
"""
CALLER = """import time
from cardsim import RulesPlayer
class Caller(RulesPlayer):
    def choose(self, view):
        return view.moves[{}]
"""
NAMES = ["Ann Lee", "Bo Twin", "Cy Copy", "Di Telltale", "Ed Syntax", "Flo Hang", "Gus Spy"]


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def page_of(out, name):
    return (out / rows_of(out / "students.csv")[name]["page"]).read_text("utf-8")


def run_of(out, name):
    return out / rows_of(out / "students.csv")[name]["run"]


@pytest.fixture(autouse=True, scope="module")
def _tracing_only_the_first_games():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cardsim.grading.judging.exam._TRACED", 4)
        yield


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    export, out, roster = home / "export", home / "grades", home / "roster.csv"
    bot(export / "Ann Lee/bot.py", GOOD)
    bot(export / "Bo Twin/mine.py", f"{GOOD}    # Written apart.", "Mine")
    (export / "Cy Copy").mkdir()
    shutil.copy(CHECKOUT / "strategies/tricks/highest_card.py", export / "Cy Copy/bot.py")
    bot(export / "Di Telltale/bot.py", TELLTALE)
    bot(export / "Ed Syntax/bot.py", "return (")
    bot(export / "Flo Hang/bot.py", "time.sleep(60)")
    secrets = [str(each) for each in (roster, out / "grading.json", export / "Ann Lee/bot.py")]
    spying = f"for path in {secrets}:\n    try:\n        open(path)\n    except PermissionError:\n"
    spying += (
        "        continue\n    raise SystemError('it could read')\nreturn view.legal.highest()"
    )
    bot(export / "Gus Spy/bot.py", spying)
    lines = [
        f"{name},{100 + n},{'Late' * (name == 'Bo Twin')}"
        for n, name in enumerate([*NAMES, "=Zoë <i>Away"])
    ]
    write(roster, "\n".join(["Name,ID,Status", *lines]))
    options = SMALL | TABLE | {"roster": roster, "scale": SCALE, "explain": 0.1}
    grades = cardsim.grade(export, out=out, **options)
    rows = rows_of(out / "grades.csv")
    return SimpleNamespace(**locals())


@pytest.fixture
def again(course, tmp_path):
    """Grades again, in a copy of the export and of the folder."""
    shutil.copytree(course.export, "export")
    shutil.copytree(course.out, "grades")
    return lambda **changes: cardsim.grade("export", **course.options | {"out": "grades"} | changes)


def test_each_student_has_one_row_with_the_reason(course):
    header = (course.out / "grades.csv").read_text("utf-8-sig").splitlines()[0]
    assert header == "student,id,status,win_rate,ci_low,ci_high,points,late,note"
    found = {name: (row["status"], row["points"]) for name, row in course.rows.items()}
    assert found.keys() == {*NAMES, "'=Zoë <i>Away"}
    assert found["Ann Lee"] == ("ok", "8")
    assert (found["Bo Twin"], course.rows["Bo Twin"]["late"]) == (("ok", "4"), "true")
    assert found["Di Telltale"][0] == "faulty"
    assert found["Ed Syntax"] == ("broken", "0")
    assert found["Flo Hang"] == ("retired", "1")
    assert found["'=Zoë <i>Away"] == ("missing", "0")
    assert "SyntaxError" in course.rows["Ed Syntax"]["note"]
    assert "took over 0.5 s to decide" in course.rows["Flo Hang"]["note"]
    assert course.grades.table.set_index("student").loc["Ann Lee", "points"] == 8
    assert "Ann Lee" in (course.out / "canvas.csv").read_text("utf-8")


def test_the_landmark_itself_plays_to_the_cap_and_is_level(course):
    assert course.rows["Cy Copy"]["points"] == "6"  # It matches, and does not beat.
    assert rows_of(course.out / "students.csv")["Cy Copy"]["games"] == "96"
    assert rows_of(course.out / "students.csv")["Flo Hang"]["games"] == "48"


def test_a_figure_is_that_of_a_gauntlet_of_the_bot_alone(course):
    games = int(rows_of(course.out / "students.csv")["Ann Lee"]["games"])
    options = TABLE | {"games": games, "seed": SEED, "workers": 1}
    alone = cardsim.tournament(course.export / "Ann Lee/bot.py", against="default", **options)
    row = course.rows["Ann Lee"]
    assert float(row["win_rate"]) == pytest.approx(alone.summary["win_rate"][0], abs=1e-6)
    assert float(row["ci_low"]) < alone.summary["ci_low"][0]  # It allows for the stop.


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux confines bots.")
def test_a_bot_cannot_read_the_roster_the_seed_or_a_rival(course):
    from cardsim.bots.remote.sandbox import gaps

    if "read and write your files" in gaps():
        pytest.skip("This kernel has no Landlock.")
    assert course.rows["Gus Spy"]["status"] == "ok"


def test_bots_that_played_alike_are_grouped(course):
    groups = {tuple(row.students): row.shipped for row in course.grades.same_moves.itertuples()}
    assert groups[("Ann Lee", "Bo Twin")] == []
    assert [v for k, v in groups.items() if "Cy Copy" in k] == [["highest-card"]]
    assert not any({"Di Telltale", "Flo Hang"} & set(students) for students in groups)


def test_bots_that_part_only_in_later_games_are_no_group(course, again):
    ann, gus = (run_of(Path("grades"), name) / "result.json" for name in ("Ann Lee", "Gus Spy"))
    likeness = json.loads(ann.read_bytes())["likeness"]
    gus.write_text(json.dumps(json.loads(gus.read_bytes()) | {"likeness": likeness}))
    assert again().same_moves.equals(course.grades.same_moves)


def test_pages_keep_their_secrets(course):
    places = rows_of(course.out / "students.csv")
    board = (course.out / "leaderboard.html").read_text("utf-8")
    for name, place in places.items():
        page = page_of(course.out, name)
        others = [text for n, p in places.items() if n != name for text in (n, p["alias"])]
        for secret in (str(SEED), str(course.home), sys.prefix, "runs/", *others):
            assert secret not in page
        assert name not in board
        assert place["alias"] in page
        assert (place["alias"] in board) == (place["games"] != "0")
    assert "Zoë &lt;i&gt;Away" in page_of(course.out, "'=Zoë <i>Away")
    assert "Where your bot loses" in page_of(course.out, "Ann Lee")
    assert "cardsim-watch" in page_of(course.out, "Ann Lee")


def test_an_error_is_quoted_with_its_traceback_but_never_from_a_graded_game(course):
    page = page_of(course.out, "Di Telltale")
    assert {*re.findall(r"File &#34;bot.py&#34;, line (\d+)", page)} == {"7", "9"}
    assert re.findall(r"^(\w+Error): .*my cards", page, re.MULTILINE) == ["KeyError"]
    assert "<script>my cards" not in page
    graded = (run_of(course.out, "Di Telltale") / "faults.csv").read_text("utf-8")
    hands = re.findall(r"my cards: ([\w ]+)", graded)
    assert hands
    told = page + "".join((course.out / n).read_text("utf-8") for n in ("grades.csv", "moodle.csv"))
    assert not any(hand in told for hand in hands)


def test_the_games_to_watch_are_on_other_deals(course):
    run = run_of(course.out, "Ann Lee")
    graded, practice = (cardsim.load(each) for each in (run, run / "practice"))
    assert graded.seed == SEED != practice.seed


def test_a_rerun_plays_only_what_changed_and_agrees_with_a_fresh_run(course, again):
    assert again(seed=None).played == []
    assert not Path("grades/earlier").exists()
    bot("export/Ed Syntax/bot.py", GOOD)
    assert again(seed=None).played == ["Ed Syntax"]
    assert rows_of("grades/earlier/1/grades.csv") == course.rows
    assert "SyntaxError" in page_of(Path("grades/earlier/1"), "Ed Syntax")
    rows = rows_of("grades/grades.csv")
    same = {"student": "Ed Syntax", "id": "104"}
    assert rows == course.rows | {"Ed Syntax": course.rows["Ann Lee"] | same}
    before, after = (rows_of(each / "students.csv") for each in (course.out, Path("grades")))
    assert [row["alias"] for row in before.values()] == [row["alias"] for row in after.values()]


def test_options_that_are_left_out_are_those_of_the_last_run(course, again, cli):
    cli("grade", "export", "--out", "grades")
    assert rows_of("grades/grades.csv") == course.rows
    assert not Path("grades/earlier").exists()


def test_a_student_on_whom_the_grader_fails_stops_no_other(course, again, monkeypatch):
    bot("export/Ed Syntax/bot.py")
    monkeypatch.setattr(shutil, "copytree", lambda *_, **__: Path("x" * 5000).mkdir())
    assert again().played == []
    rows = rows_of("grades/grades.csv")
    assert (rows["Ed Syntax"]["status"], rows["Ed Syntax"]["points"]) == ("ungraded", "")
    assert rows["Ann Lee"] == course.rows["Ann Lee"]


def test_a_new_scale_gives_the_grades_of_a_fresh_run_in_a_smaller_class(again):
    for name in set(NAMES) - {"Cy Copy", "Di Telltale"}:
        shutil.rmtree(f"export/{name}")
    scale = write("scale.txt", "wins 20%: 1.5\nbeats `random-follow`: 2\nmatches long-suit: 3")
    assert again(scale=scale).played == []
    again(scale=scale, out="fresh", explain=0, workers=1)
    errors = r'id="errors".*?</section>'
    pages = (page_of(Path(out), "Di Telltale") for out in ("grades", "fresh"))
    assert len({re.search(errors, page, re.DOTALL)[0] for page in pages}) == 1
    assert Path("grades/grades.csv").read_bytes() == Path("fresh/grades.csv").read_bytes()
    assert "This export has nothing from Ann Lee" in Path("grades/report.html").read_text("utf-8")


def test_an_appeal_is_replayed_from_a_moved_folder(course, cli):
    shutil.copytree(course.out, "moved")
    run = run_of(Path("moved"), "Di Telltale")
    game = int(cardsim.load(run).faults["game"][0])
    assert "my cards" in cli("replay", run, game).stdout


def test_a_folder_that_is_not_its_own_is_left_alone(course):
    write("mine/grades.csv", "mine")
    write("damaged/grading.json", "{}")
    for out, cause in {
        "mine": "did not make it",
        "mine/grades.csv": "did not make it",
        "damaged": "is damaged",
        course.export / "out": "among the submissions",
    }.items():
        with pytest.raises(UsageError, match=cause):
            cardsim.grade(course.export, out=out)
    with pytest.raises(UsageError, match=r"The scale names long-siut.*Did you mean long-suit"):
        cardsim.grade(course.export, out="new", scale="beats long-siut: 2")
    with pytest.raises(UsageError, match="needs --by score"):
        cardsim.grade(course.export, out="new", scale="scores 3: 2")
    assert [path.name for path in Path("mine").iterdir()] == ["grades.csv"]
    assert not Path("new").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="It sends a signal.")
@pytest.mark.slow
def test_an_interruption_loses_no_finished_student():
    options = "--games=2", "--max-games=2", "--explain=0", "--workers=1", "--players=2"
    for student, kind, status in [("Ann", signal.SIGKILL, -9), ("Bo", signal.SIGINT, 130)]:
        bot(f"export/{student}/bot.py")
        bot(f"export/Zed {student}/bot.py", "time.sleep(600)")
        with start("grade", "export", "--out", "grades", *options) as process:
            games = f"runs/zed-{student.lower()}*/games.csv"
            wait_until(lambda games=games: list(Path("grades").glob(games)))
            process.send_signal(kind)
            assert status < 0 or "run the same command again" in process.communicate(timeout=30)[1]
        assert process.returncode == status
        shutil.rmtree("export/Zed Ann", ignore_errors=True)
    bot("export/Zed Bo/bot.py")
    assert cardsim.grade("export", out="grades").played == ["Zed Bo"]


def test_a_slow_bot_in_a_users_game_by_score_against_the_instructors_own(cli):
    write("export/Ann/bot.py", CALLER.format("time.sleep(0.02) or 0"))
    write("course/own.py", CALLER.format("0"))
    scale = write("course/scale.txt", "beats own.py: 1\nmatches own.py: 2\nscores -5: 4")
    table = "--game", write("calls.py", CALLS), "--by", "score", "--against", "course/own.py"
    size = "--games", 1, "--max-games", 3, "--explain", 0, "--workers", 1, "--time-budget", 0.3
    shown = cli("grade", "export", "--out", "grades", "--scale", scale, *table, *size).stdout
    assert "Ann: the same moves as the shipped first-move" in shown
    assert rows_of("grades/students.csv")["Ann"]["games"] == "4"  # The cap, in whole deals.
    row = rows_of("grades/grades.csv")["Ann"]
    # It holds the cards of both sides.
    assert (row["points"], row["mean_margin"], row["win_rate"]) == ("6", "0", "0.5")
    results = json.loads(Path("grades/results.json").read_bytes())
    assert results["score"] == 6
    assert "beats caller: 0 of 1" in results["output"]


def test_namesakes_among_the_instructors_bots_are_told_apart_by_their_paths():
    files = [str(bot(f"{name}/bot.py", f"return view.legal[{n}]")) for n, name in enumerate("ab")]
    scale = parse_scale("beats a/bot.py: 1; beats b/bot.py: 1")
    with _exam(checked_settings("tricks", 2, 2, 1), 2, files, scale, None, Path()) as (exam, items):
        assert [each.label for each in exam.opponents] == ["a/bot", "b/bot"]
        assert [each.name for each in items] == ["beats a/bot", "beats b/bot"]
