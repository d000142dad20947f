"""`cardsim report`, and the same tables and figures in the library."""

import csv
import html
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import cardsim
from cardsim.analysis.frames import read_table

LABELS = ["<script>", "=1+1", "a,b", "Zoë", "$x^$", "_牌"]
BROKEN = """from cardsim import TrickPlayer
class Broken(TrickPlayer):
    def lead(self, view):
        raise ValueError("<b>oops")
"""


def play(*bots, **options):
    return cardsim.tournament(bots, **{"games": 48, "seed": 1, "workers": 1, **options})


def words_of(run):
    page = cardsim.report(run).read_text("utf-8")
    assert not re.search(r">[^<]*\bnan\b", page)
    page = re.sub(r'(?s)<div class="cardsim-watch".*</script>', "", page)
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    bots = [f"{label}=random-follow" for label in LABELS]
    run = play(*bots, out=tmp_path_factory.mktemp("run"))
    cardsim.report(run)
    return run


def test_the_command_writes_the_same_files_every_time(cli, hostile):
    files = [hostile.folder / name for name in ("report.html", "ratings.csv")]
    before = [path.read_bytes() for path in files]
    done = cli("report", hostile.folder)
    assert (done.stdout.strip(), done.stderr) == (str(files[0]), "")
    assert [path.read_bytes() for path in files] == before
    assert read_table(files[1]).values.tolist() == hostile.ratings.values.tolist()


def test_labels_stay_text_in_the_page_and_the_csv(hostile):
    page = (hostile.folder / "report.html").read_text("utf-8")
    assert page.count("<script") == 2  # The player and its games.
    assert "&lt;script&gt;" in page
    for name in ("ratings.csv", "summary.csv", "head_to_head.csv"):
        with (hostile.folder / name).open(encoding="utf-8-sig", newline="") as file:
            cells = {row["strategy"] for row in csv.DictReader(file)}
        assert cells == {*LABELS, "'=1+1"} - {"=1+1"}


def test_labels_stay_text_in_the_terminal(cli):
    labels = [*LABELS, "[bold]x"]
    shown = cli("tournament", *(f"{label}=random-follow" for label in labels), "--games", 8).stdout
    assert all(f" {label} " in shown.partition("Seed")[0] for label in labels)


def test_figures_show_in_a_notebook_with_their_labels_as_typed(hostile):
    assert list(hostile.figures) == ["ranking", "head_to_head", "scores", "seats", "trend"]
    for name in ("ranking", "head_to_head", "trend"):
        texts = ElementTree.fromstring(hostile.figures[name]._repr_svg_()).itertext()
        assert set(LABELS) <= {text.partition(". ")[2] for text in texts}


def test_the_trend_ends_at_the_win_rates_and_the_scores_have_the_right_means(hostile):
    survey, summary = hostile._survey, hostile.summary
    scores = survey.scores[summary["strategy"]]
    assert survey.trend[summary["strategy"]].loc[48].tolist() == pytest.approx(
        summary["win_rate"].tolist(), abs=1e-6
    )
    means = scores.index.to_numpy() @ scores / scores.sum()
    assert means.tolist() == pytest.approx(summary["mean_score"].tolist(), abs=1e-6)


def test_loading_a_run_imports_no_heavy_library(hostile):
    code = "import sys, cardsim; cardsim.load(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code, hostile.folder], text=True)
    assert not {"pandas", "numpy", "matplotlib", "jinja2"} & set(loaded.split())


def test_one_game_of_crazy_eights_with_an_entrant_left_unseated():
    assert "0 games" in words_of(play(game="crazy-eights", players=2, games=1))


def test_a_gauntlet_of_one():
    words = words_of(play("long-suit", against="highest-card"))
    assert "The average opponent rates 1500" in words
    assert "Head to head" not in words


def test_a_comparison_leads_with_its_verdict():
    run = cardsim.compare("card-counter", "random-follow", seed=1, workers=1)
    assert "card-counter is better than random-follow: its win rate differs" in words_of(run)


def test_faults_are_summed_up():
    Path("bots").mkdir()
    Path("bots/broken.py").write_text(BROKEN)
    Path("bots/typo.py").write_text(BROKEN + "def (")
    run = play("bots", "long-suit", on_fault="forfeit")
    (run.folder / "watch.json").unlink()
    words = words_of(run)
    assert re.search(r"The first fault cardsim replay \S+ \d+ --html", words)
    assert f"exception {run.record.forfeits}" in words
    assert "<b>oops" in words
    assert "load 1" in words
    (run.folder / "faults.csv").write_text("game,seat,strategy,kind,cause\n")
    with pytest.raises(cardsim.UsageError, match=r"faults\.csv no longer lists"):
        cardsim.report(run)


def test_a_retired_bot_is_marked():
    Path("crash.py").write_text(
        BROKEN.replace('raise ValueError("<b>oops")', "__import__('os')._exit(1)")
    )
    words = words_of(play("crash.py", "default", on_fault="forfeit"))
    assert "· retired" in words
    assert "was retired after" in words


def test_a_run_that_a_fault_stopped_at_once():
    Path("broken.py").write_text(BROKEN)
    with pytest.raises(cardsim.BotFault):
        play("broken.py", out="run")
    words = words_of("run")
    assert "No games have been played." in words
    assert "stopped in game 0: broken" in words


@pytest.mark.parametrize("saved", [0, 48])
def test_a_killed_run(hostile, saved):
    folder = shutil.copytree(hostile.folder, Path("killed"))
    record = json.loads((folder / "run.json").read_text())
    record |= {"status": "running", "tables": {}, "games_played": saved}
    (folder / "run.json").write_text(json.dumps(record))
    with (folder / "games.csv").open("a" if saved else "w") as file:
        file.write("48,12,")
    assert f"PARTIAL: {saved} of 48 games" in words_of(folder)
    assert cardsim.load(folder).ratings["games"].sum() == 4 * saved


def test_the_facts_under_a_name_are_spaced():
    run = cardsim.tournament(game="hearts", games=4, seed=1, workers=1)
    page = cardsim.report(run).read_text("utf-8")
    assert re.search(r"wins [\d.]+%\s+· thinks", page)
