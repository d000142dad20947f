"""A games.csv that a spreadsheet has saved reads the same, or the cause is named."""

import shutil
from pathlib import Path

import pytest

import cardsim


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    bots = ["Zoë=long-suit", "007=random-follow", "+1=highest-card", "True=cheapest-win"]
    return cardsim.tournament(bots, games=40, seed=1, workers=1, out=tmp_path_factory.mktemp("run"))


def resaved(original, change):
    path = shutil.copytree(original.folder, Path("copy")) / "games.csv"
    changed = change(path.read_text("utf-8-sig"))
    path.write_bytes(changed if isinstance(changed, bytes) else changed.encode())
    return cardsim.load("copy")


HARMLESS = {
    "line ends": lambda text: text.replace("\n", "\r\n"),
    "accents apart": lambda text: text.replace("ë", "e\N{COMBINING DIAERESIS}"),
    "no apostrophes": lambda text: text.replace("'", ""),
    "an extra column": lambda text: text.replace("\n", ",note\n"),
    "quotes": lambda text: '"' + text.replace(",", '","').replace("\n", '"\n"')[:-1],
    "half a character at the end": lambda text: (text + "40,10,0,Zoë").encode()[:-1],
}
SPOILT = {
    "separated by commas": lambda text: text.replace(",", ";"),
    "no longer UTF-8": lambda text: text.encode("cp1252"),
    "UTF-8 text": lambda text: text.encode("utf-16"),
    "starts with its column names": lambda text: "My games\n" + text,
    "lost its column winners": lambda text: text.replace("winners", "won"),
    "'7' under strategy": lambda text: text.replace("007", "7"),
    "sorted": lambda text: "\n".join(sorted(text.splitlines(), reverse=True)),
    "only 9 of": lambda text: "\n".join(text.splitlines()[:10]),
    "only 0 of": lambda text: text.splitlines()[0],
    "other results": lambda text: text.replace("Zoë", "007", 1),
    "empty": lambda text: "",
}


@pytest.mark.parametrize("change", HARMLESS)
def test_a_harmless_change_gives_the_same_ratings(original, change):
    assert resaved(original, HARMLESS[change]).ratings.equals(original.ratings)


@pytest.mark.parametrize("cause", SPOILT)
def test_damage_is_named_and_nothing_is_written(original, cause):
    with pytest.raises(cardsim.UsageError, match=f"games.csv .*{cause}.*cardsim reproduce"):
        cardsim.report(resaved(original, SPOILT[cause]))
    assert not Path("copy/ratings.csv").exists()
