"""Run folders that cardsim 1.0.0 wrote, with the bots that played in them."""

import shutil
from pathlib import Path

import pytest
from bots import csv_bytes, played_bytes, record

import cardsim

FOLDERS = ["gauntlet", "forfeits", "comparison", "isolated", "stopped"]


@pytest.fixture(autouse=True)
def _course(_in_empty_folder):
    shutil.copytree(Path(__file__).parent / "data" / "format-1", ".", dirs_exist_ok=True)


@pytest.mark.parametrize("folder", [*FOLDERS, "search-eights"])
def test_it_opens_replays_and_reproduces(folder):
    run, before = cardsim.load(folder), csv_bytes(folder)
    assert len(run.games) == record(folder)["games_played"]
    replayed = cardsim.replay(run, f"0-{len(run.games) - 1}")
    assert replayed["scores"].tolist() == run.games.filter(like="score").values.tolist()
    assert cardsim.reproduce(run)["line"].isna().all()
    assert csv_bytes(folder) == before


def test_it_goes_on_although_the_search_bots_have_moved(caplog):
    longer = cardsim.resume("search-eights", games=9)
    assert len(longer.games) == 9
    assert cardsim.reproduce(longer)["matches"].all()
    assert "newer" not in caplog.text


def test_a_former_champion_of_tricks_is_reported_but_never_blended_with_todays(caplog):
    run, before = cardsim.load("search-tricks"), csv_bytes("search-tricks")
    assert len(run.games) == record("search-tricks")["games_played"]
    assert "champion" in cardsim.report(run).read_text("utf-8")
    with pytest.raises(cardsim.UsageError, match="newer champion"):
        cardsim.resume(run, games=9)
    cardsim.reproduce(run)
    assert caplog.text.count("has a newer") == caplog.text.count("has a newer champion") == 1
    assert csv_bytes("search-tricks") == before


def test_its_report_lists_the_forfeits():
    assert "IndexError" in cardsim.report("forfeits").read_text("utf-8")


@pytest.mark.slow
def test_it_goes_on_as_a_new_run_would_and_then_keeps_its_bots():
    longer = cardsim.resume("forfeits", games=160)
    whole = cardsim.tournament(["class", "default"], games=160, seed=2, on_fault="forfeit")
    assert played_bytes(longer.folder) == played_bytes(whole.folder)
    assert "score_ci_low" not in longer.summary
    assert longer.summary["win_rate"].equals(whole.summary["win_rate"])
    assert (longer.seats["ci_low"] < whole.seats["ci_low"]).all()
    shutil.rmtree("class")
    assert cardsim.reproduce(longer)["matches"].all()


def test_it_will_not_go_on_with_an_edited_bot_or_seed():
    path = Path("gauntlet/run.json")
    path.write_text(path.read_text().replace('"seed": 7', '"seed": 8'))
    with pytest.raises(cardsim.UsageError, match="no longer goes as it did"):
        cardsim.resume("gauntlet", games=32)
    Path("class/ann/end.txt").write_text("0")
    with pytest.raises(cardsim.UsageError, match=r"end\.txt has changed"):
        cardsim.resume("forfeits", games=160)


def test_the_new_streams_of_random_are_named_as_the_cause(caplog):
    assert not cardsim.reproduce("dice")["matches"].all()
    assert "If dice draws on `random` or NumPy, that is the cause" in caplog.text
    with pytest.raises(cardsim.UsageError, match="draws on `random`"):
        cardsim.resume("dice", games=32)
