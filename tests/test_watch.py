"""`replay --html`, `cardsim.watch` and the report's games, as far as no browser is needed."""

import json
import pickle
import re
import shutil
from pathlib import Path

import msgspec
import pytest

import cardsim
from cardsim.api.highlights import highlights
from cardsim.api.replay import transcripts
from cardsim.display.watch import embed, film

pytestmark = pytest.mark.xdist_group("watch")

BOT = """from cardsim import TrickPlayer
class Mine(TrickPlayer):
    def lead(self, view):
        if len(view.hand) == 1 + view.seat * 4:
            raise OSError("no file in /home/ann")
        return view.legal.highest()
"""
GAME = """import os
from cardsim import Rules
assert "HANDS_OFF" not in os.environ
class Tally(Rules):
    players = 2
    options = {"moves": 12}
    def deal(self, deck, rng):
        self.hands, self.past = deck.deal(2, 2), []
    def legal(self):
        return ["rest"] if len(self.past) % 3 == 2 else ["up", "down"]
    def play(self, move):
        self.past.append(move)
        assert len(self.past) < int(os.environ.get("BREAKS_AT", 9999))
        self.turn = None if len(self.past) == self.rules["moves"] else 1 - self.turn
    def score(self, seat):
        return self.past[seat::2].count("up")
    def visible(self, seat):
        if len(self.legal()) == 1:  # No seat is ever shown this.
            return {"theirs": list(self.hands[1 - seat])}
        return {"past": " ".join(self.past) * 100}
"""


def play(*bots, **options):
    return cardsim.tournament(bots, **{"games": 32, "seed": 1, "workers": 1, **options})


def states(shot):
    state = {}
    for step in shot.steps:
        state = state | step.changes
        yield state


def codes(text):
    return sorted(re.findall("..", text))


@pytest.fixture(scope="module")
def hearts(tmp_path_factory):
    return play(game="hearts", rule="to=30", out=tmp_path_factory.mktemp("hearts"))


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    (file := tmp_path_factory.mktemp("bot") / "mine.py").write_text(BOT)
    return play(str(file), "long-suit", on_fault="forfeit", out=file.with_name("secret-run"))


@pytest.fixture(scope="module")
def matches(hearts):
    rows = cardsim.replay(hearts, "0-4").to_dict("records")
    return list(zip(rows, cardsim.watch(hearts, "0-4").games, strict=True))


@pytest.mark.parametrize("game", range(5))
def test_a_match_shows_each_deal_every_card_and_the_scores(matches, game):
    told, shot = matches[game]
    shown = list(zip(shot.steps, states(shot), strict=True))
    deals = [state for step, state in shown[:-1] if step.mover is None]
    assert [[codes(state[f"hand{n}"]) for n in range(4)] for state in deals] == [
        [sorted(hand) for hand in deal["hands"]] for deal in told["deals"]
    ]
    played = [
        [step.mover, state[f"laid{step.mover}"][0][0][0]]
        for step, state in shown
        if "trick" in state["moment"]
    ]
    assert played == [move for move in told["moves"] if ":" not in move[1]]
    for seat, score in enumerate(told["scores"]):
        assert f"score {score}" in shown[-2][1][f"tags{seat}"]
        assert ("winner" in shown[-1][1][f"tags{seat}"]) == (seat in told["winners"])


def test_a_film_is_plain_data_that_gives_away_nothing_of_its_run(faulty):
    game = int(faulty.faults["game"][0])
    (transcript,) = transcripts(faulty, game, None, retry=False, current=False, trust=False)
    chosen = faulty.record.settings
    shot = film(chosen.rules, chosen.size, transcript, ["you", "b", "c", "d"])
    assert pickle.loads(pickle.dumps(shot)) == shot
    assert "had a fault (exception)" in embed([shot])
    assert not re.search("/home|secret-run|mine|long-suit", msgspec.json.encode(shot).decode())
    assert "no file in /home/ann" in cardsim.watch(faulty, game).html


def test_what_a_game_shows_without_a_choice_reaches_no_seat():
    Path("tally.py").write_text(GAME)
    shot = cardsim.watch(play(game="tally.py", games=2), 0).games[0]
    tables = [state["table"] for state in states(shot)]
    assert {bool(table["seenBy"]) for table in tables if table["piles"]} == {False}
    assert not shot.counts


def test_a_page_grows_in_step_with_the_moves_though_the_game_shows_its_whole_past():
    Path("tally.py").write_text(GAME)
    runs = (play(game="tally.py", games=1, rule=f"moves={n}") for n in (12, 24))
    short, long = (len(msgspec.json.encode(cardsim.watch(run, 0).games)) for run in runs)
    assert long < 2.5 * short


def test_a_game_that_breaks_off_is_shown_as_far_as_it_got(cli):
    Path("tally.py").write_text(GAME)
    run = play(game="tally.py", games=2)
    cli("replay", run.folder, 0, "--html", "g.html", env={"BREAKS_AT": "5"}, status=1)
    assert "The game stopped here" in Path("g.html").read_text("utf-8")


def test_the_command_writes_the_page_of_the_library(cli, hearts):
    done = cli("replay", hearts.folder, "2-3", 0, 2, "--html", "new/games.html")
    assert Path(done.stdout.strip()).read_text("utf-8") == cardsim.watch(hearts, [2, 3, 0]).html


def test_only_an_earlier_page_is_replaced(hearts):
    page = cardsim.watch(hearts, 0)
    assert page.save("a.html") == page.save("a.html")
    Path("essay.html").write_text("mine")
    for name, why in [("essay.html", "be lost"), (".", "is a folder"), ("a.html/b", "Cannot")]:
        with pytest.raises(cardsim.UsageError, match=why):
            page.save(name)
    assert Path("essay.html").read_text() == "mine"


@pytest.mark.parametrize(("games", "why"), [(["0-31"] * 4, "up to 100 games"), ([], "no game")])
def test_too_many_games_or_none_are_refused(hearts, games, why):
    with pytest.raises(cardsim.UsageError, match=why):
        cardsim.watch(hearts, games)


def test_the_telling_games_are_the_leaders_extremes(hearts):
    leader, leads = hearts.summary["strategy"][0], {}
    for row in hearts.games.to_dict("records"):
        scores = {row[f"strategy_{seat}"]: row[f"score_{seat}"] for seat in range(4)}
        own = scores.pop(leader)
        leads[row["game"]] = min(scores.values()) - own
    (best, first), (worst, second), *_ = highlights(hearts)
    assert (best.games, worst.games) == ((max(leads, key=leads.get),), (min(leads, key=leads.get),))
    assert first.names[first.seat] == second.names[second.seat] == leader
    assert not (hearts.folder / "watch.json").exists()


def test_a_run_keeps_the_same_games_whatever_the_workers(faulty):
    cardsim.reproduce(faulty, workers=2, out="again")
    assert Path("again/watch.json").read_bytes() == (faulty.folder / "watch.json").read_bytes()
    pick, shot = highlights(faulty)[0]
    assert (pick.games, shot.notes[0].kind) == ((faulty.faults["game"][0],), "fault")


def test_a_report_shows_a_users_game_without_running_it(cli):
    Path("tally.py").write_text(GAME)
    folder = play(game="tally.py").folder
    cli("report", folder, env={"HANDS_OFF": "1"})
    assert 'href="#watch-2"' in (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize("damage", [{"results_crc": 1}, {"films": [1]}, None])
def test_games_that_are_stale_damaged_or_gone_are_not_shown(faulty, damage):
    kept = shutil.copytree(faulty.folder, Path("run")) / "watch.json"
    if damage:
        kept.write_text(json.dumps(json.loads(kept.read_bytes()) | damage))
    else:
        kept.unlink()
    assert {shown for _, shown in highlights(cardsim.load("run"))} == {None}


def test_a_bot_that_is_only_said_to_be_shipped_is_not_run(faulty):
    record = json.loads((shutil.copytree(faulty.folder, Path("run")) / "run.json").read_bytes())
    bot = record["entrants"][0]
    path = str(Path(bot["root"], bot["source"]))
    bot |= {"kind": "shipped", "source": path, "hashes": {path: bot["hashes"]["mine.py"]}}
    Path("run/run.json").write_text(json.dumps(record))
    assert {shown for _, shown in highlights(cardsim.load("run"))} == {None}
