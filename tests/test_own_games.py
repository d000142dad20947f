"""A user's game in runs: finding it, sending it, keeping it, and blaming it."""

import json
import re
import runpy
import shutil
import textwrap
from pathlib import Path

import pytest
from bots import CHECKOUT, bot, csv_bytes, record, write

import cardsim
from cardsim import GameError, UsageError
from cardsim.display import notes
from cardsim.games import find_game

BRISCOLA = (CHECKOUT / "docs/examples/games/briscola.py").read_text("utf-8")
HIGH_CARD = """\
import os, random, sys, time
import cardsim
{top}
class {name}(cardsim.Rules):
    players = (2, 3)
    options = {{"cards": 2}}

    def deal(self, deck, rng):
        self.hands = deck.deal(self.players, self.rules["cards"])
        self.points = [0] * self.players
        self.luck = rng.randrange(100)
        {deal}

    def legal(self):
        return self.hands[self.turn]

    def play(self, card):
        {play}
        self.hands[self.turn].remove(card)
        self.points[self.turn] += card.rank * len(self.hands[self.turn])
        self.turn = (self.turn + 1) % self.players
        if not self.hands[self.turn]:
            self.turn = None

    def score(self, seat):
        return self.points[seat]
"""


def high_card(path="high.py", name="High", top="", deal="", play=""):
    return write(path, HIGH_CARD.format(name=name, top=top, deal=deal, play=play))


def chooser(path="bot.py", body="return view.moves[-1]", top=""):
    body = textwrap.indent(textwrap.dedent(body).strip(), " " * 8)
    head = f"import cardsim\n{top}\nclass Bot(cardsim.RulesPlayer):\n    def choose(self, view):"
    return write(path, f"{head}\n{body}\n")


def run(strategies=(), game="high.py", games=24, **options):
    return cardsim.tournament(strategies, game=game, games=games, seed=1, **options)


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


# Finding a game


@pytest.mark.parametrize("place", ["top", "deal", "play"])
def test_a_game_may_not_depend_on_a_file_that_the_run_cannot_keep(place):
    write("values.json", "[1, 2]")
    reading = "values = __import__('pathlib').Path('values.json').read_text()"
    high_card(**{place: rarely(reading) if place == "play" else reading})
    with pytest.raises(GameError, match=r"reads values\.json.*Put that data in the game's file"):
        run(games=5000)


def test_a_file_saved_on_windows_is_the_same_game_and_leaves_no_litter():
    plain = run(game=Path(write("briscola.py", BRISCOLA)), games=8)
    (folder := Path("mes jeux à moi")).mkdir()
    (folder / "my game.py").write_bytes(BRISCOLA.replace("\n", "\r\n").encode("utf-8-sig"))
    saved = run(game=f"{folder}/my game.py::Briscola", games=8)
    assert csv_bytes(saved.folder) == csv_bytes(plain.folder)
    assert plain.folder.name == "briscola-4p-seed1"
    assert not list(Path().rglob("__pycache__"))


def test_two_games_of_one_name_never_mix():
    one, other = high_card("a/high.py"), high_card("b/high.py", deal="self.points[0] = 1000")
    assert find_game(one) is find_game(one)
    assert find_game(one).key != find_game(other).key
    assert run(game=other).games["score_0"].min() > run(game=one).games["score_0"].max()


TWO_GAMES = "import cardsim\nclass A(cardsim.Rules): pass\nclass B(A): pass"


@pytest.mark.parametrize(
    ("text", "given", "message"),
    [
        ("x = 1", "g.py", "g.py has no game. Write a subclass of cardsim.Rules"),
        (TWO_GAMES, "g.py", "has the games A and B. Choose one, as in g.py::B"),
        (TWO_GAMES, "g.py::C", "has no class C. Its games are: A, B"),
        ("def f(:", "g.py", r"has a SyntaxError: .* \(g.py, line 1\)"),
        ("import cardsim\nclass B(cardsim.RulesPlayer): pass", "g.py", "has a bot and no game"),
        ("import cardsim\ncardsim.tournament(game=__file__)", "g.py", "only under `if __name__"),
        ("", "h.py", "h.py does not exist"),
        ("", "g", "For the file, write g.py"),
        ("", cardsim.RulesPlayer, "is a bot, not a game"),
    ],
)
def test_what_is_no_game_gets_a_short_message(text, given, message):
    write("g.py", text)
    with pytest.raises(cardsim.CardsimError, match=message) as caught:
        run(game=given)
    assert "importlib" not in str(caught.value)
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("high.py", "is a game, not a bot; give it with --game"),
        ("bot.py", "for its RulesPlayer, add --game FILE"),
        (type("Bot", (cardsim.RulesPlayer,), {}), "Pass its game's file or class as game="),
        (type("Game", (cardsim.Rules,), {}), "Pass it as game=Game"),
    ],
)
def test_a_game_or_its_bot_entered_without_the_game(strategy, message):
    high_card(), chooser()
    with pytest.raises(UsageError, match=message):
        cardsim.tournament([strategy])


def test_an_installed_game_plays_and_a_broken_one_harms_nothing(monkeypatch, caplog):
    write("site/pack/__init__.py", "")
    write("site/pack/values.py", "BONUS = 500")
    high_card("site/pack/high.py", top="from .values import BONUS", deal="self.points[0] = BONUS")
    write("site/crashes.py", "import os\nos._exit(3)")
    write("site/pack-1.dist-info/METADATA", "Name: pack\nVersion: 1\n")
    points = "Top_Card = pack.high:High\nbad = crashes:X\ngone = nowhere:X\nhearts = crashes:X"
    write("site/pack-1.dist-info/entry_points.txt", f"[cardsim.games]\n{points}\n")
    monkeypatch.syspath_prepend("site")
    assert list(cardsim.list_games()["game"])[-2:] == ["euchre", "top-card"]
    assert "bad is left out" in caplog.text
    assert "gone is left out" in caplog.text
    played = run(game="top-card")
    assert played.games["score_0"].min() >= 500
    assert "--game top-card" in played.command
    shutil.rmtree("site")
    assert cardsim.reproduce(played)["matches"].all()


# Sending it


def variant_and_bot():
    """The game's base is beside it, and the bot is not."""
    write("rules/briscola.py", BRISCOLA)
    game = write("rules/duel.py", "import briscola\nclass Duel(briscola.Briscola):\n  players = 2")
    body = "assert duel.Duel\nreturn max(view.moves, key=lambda c: briscola.ORDER.index(c.rank))"
    return game, [chooser("bots/bot.py", body, top="import briscola, duel"), "random"]


def test_the_same_bytes_wherever_it_is_played():
    game, line_up = variant_and_bot()
    places = [{"workers": 1}, {"workers": 2}, {"isolate": True}]
    first, *others = (csv_bytes(run(line_up, game, **each).folder) for each in places)
    assert others == [first, first]


@pytest.mark.slow
def test_dask_workers_need_no_file(tmp_path_factory):
    from test_cluster import dask_cluster

    game, line_up = variant_and_bot()
    whole, part = run(line_up, game), run(line_up, game, games=4)
    shutil.rmtree("rules")
    with dask_cluster(tmp_path_factory.mktemp("cluster"), 1) as (address, _):
        part = cardsim.resume(part, games=24, cluster=address)
        with pytest.raises(GameError, match="no bot is to blame"):
            run(game=high_card(play=rarely("os._exit(1)")), games=5000, cluster=address)
    assert part.games.equals(whole.games)


def test_a_class_plays_as_its_file_does_and_is_kept_as_it_was():
    game = runpy.run_path(high_card(), run_name="notebook")["High"]
    game.score = lambda self, seat: self.points[seat]

    class Last(cardsim.RulesPlayer):
        def choose(self, view):
            return view.moves[-1]

    expected = run([f"last={chooser()}", "random"])
    here, apart = run([Last, "random"], game), run([Last, "random"], game, workers=2)
    assert csv_bytes(here.folder) == csv_bytes(apart.folder)
    assert here.games.equals(expected.games)
    game.score = lambda self, seat: 0
    assert run(game=game).games["score_0"].max() == 0
    assert cardsim.reproduce(here)["matches"].all()
    assert here.command.startswith("cardsim reproduce")


def test_a_variant_of_a_trick_game_travels_too_and_its_name_brings_it_no_bots():
    sueca = (CHECKOUT / "docs/examples/games/sueca.py").read_text("utf-8")
    game = write("hearts.py", sueca.replace("class Sueca", "class Hearts"))
    names = set(cardsim.list_strategies(game)["name"])
    assert names == set(cardsim.list_strategies("tricks")["name"])
    line_up = [bot("b.py", "return view.legal[0]"), "highest-card"]
    trusted, isolated = (run(line_up, game, games=8, isolate=each) for each in (False, True))
    assert csv_bytes(trusted.folder) == csv_bytes(isolated.folder)
    Path(game).unlink()
    assert cardsim.reproduce(trusted)["matches"].all()


def test_the_game_in_a_folder_of_bots_is_no_submission():
    high_card("class/high.py")
    chooser("class/ann.py", top="import high"), chooser("class/bob/bot.py", top="import high")
    played = run("class", "class/high.py", games=6)
    assert len(played.summary) == 2
    assert played.faults.empty
    assert played.record.left_out == []


def test_every_command_takes_a_file_and_a_game_prints_nothing_in_a_run(cli):
    high_card(top="print('NOISE')", play="print('NOISE'); print('NOISE', file=sys.stderr)")
    game = ["--game", "high.py"]
    done = cli(
        "compare", chooser(), "random", *game, "--games", 40, "--rule", "cards=3", "--isolate"
    )
    assert "NOISE" not in done.stdout + done.stderr
    assert "--game high.py --players 3 --games" in done.stdout
    assert "--rule cards=3" in done.stdout
    assert "cardsim play --game high.py" in cli("games", "high.py").stdout
    assert set(cardsim.check("bot.py", game="high.py")["status"]) == {"ok"}


# Keeping it


@pytest.mark.slow
def test_a_run_plays_its_own_copy_after_an_edit_and_after_a_deletion(cli, caplog):
    line_up = [chooser(top="import high"), "random"]
    whole, part = run(line_up, high_card()), run(line_up, games=6)
    edit("high.py", "return self.points[seat]", "return 777")
    part = cardsim.resume(part, games=24)
    assert "high.py has changed since the run. The run's own copy plays." in caplog.text
    assert part.games.equals(whole.games)
    assert 777 not in cardsim.replay(whole, 0)["scores"][0]
    assert "777" in cli("replay", whole.folder, 0, "--current").stdout
    Path("high.py").unlink()
    cli("reproduce", whole.folder)
    edit(whole.folder / "game/high.py", "card.rank", "1")
    with pytest.raises(UsageError, match=r"high\.py has been changed or removed"):
        cardsim.reproduce(whole)


def test_load_and_report_run_none_of_the_game(cli):
    trace = Path("trace").absolute()
    played = run(game=high_card(top=f"open({str(trace)!r}, 'w').close()"))
    trace.unlink()
    (played.folder / "summary.csv").unlink()
    cli("report", played.folder)
    assert not trace.exists()
    page = (played.folder / "report.html").read_text("utf-8")
    assert "The rules of High are in" in page
    assert "cards each" not in page
    assert record(played.folder)["format"] == 3
    shipped = record(cardsim.tournament(games=4).folder)
    assert (shipped["format"], "own_game" in shipped["settings"]) == (2, False)


def test_the_seal_covers_the_game():
    folder = run(game=high_card()).folder
    data = record(folder)
    data["settings"]["own_game"]["hashes"]["high.py"] = "0" * 64
    write(folder / "run.json", json.dumps(data))
    with pytest.raises(UsageError, match="have been edited"):
        cardsim.resume(folder, games=30)
    data["settings"]["own_game"]["hashes"]["../high.py"] = ""
    write(folder / "run.json", json.dumps(data))
    with pytest.raises(UsageError, match="damaged"):
        cardsim.load(folder)


def test_a_forfeit_is_never_better_than_what_its_stand_in_scored():
    # The low scores come only in the run, and not in the random games that set the range.
    high_card(deal="self.points = [-1000 * os.path.exists('results')] * self.players")
    played = run([chooser(body="1 / 0"), "random"], by="score", on_fault="forfeit", games=12)
    assert record(played.folder)["settings"]["own_game"]["extremes"] == [2, 14]
    scores = played.games[["score_0", "score_1", "score_2"]]
    assert played.summary.set_index("strategy")["mean_score"]["bot"] == scores.min().min()


# Blaming it


def rarely(statement):
    """Only in a run, so that no check before it can find out."""
    return f"if self.luck == 7 and os.path.exists({str(Path('results').absolute())!r}): {statement}"


@pytest.mark.parametrize(
    ("place", "statement", "cause", "options"),
    [
        ("play", "1 / 0", r"ZeroDivisionError.*\(high.py, line 18\)", {"workers": 2}),
        ("play", "sys.exit(4)", "raised SystemExit", {}),
        ("deal", "os._exit(5)", "ended its process with status 5", {"isolate": True}),
        ("play", "time.sleep(60)", "took over 1 s in one call", {"move_time": 0.5}),
    ],
)
def test_a_game_that_fails_stops_the_run_and_no_bot_pays(place, statement, cause, options):
    high_card(**{place: rarely(statement)})
    with pytest.raises(GameError, match=cause) as caught:
        run([chooser(), "random"], games=5000, on_fault="forfeit", **options)
    stopped = cardsim.load("results/high-3p-seed1")
    assert f"in game {len(stopped.games)}, and no bot is to blame" in str(caught.value)
    assert "cardsim check --game high.py" in str(caught.value)
    assert len(stopped.games) > 0
    assert stopped.faults.empty
    assert (stopped.record.status, stopped.record.incidents) == ("stopped", [])


def test_the_game_that_failed_can_be_replayed_once_it_is_mended(cli):
    with pytest.raises(GameError):
        run(game=high_card(play=rarely("1 / (2 - self.turn)")), games=5000)
    stopped = cardsim.load("results/high-3p-seed1")
    assert "no bot is to blame" in cardsim.report(stopped).read_text("utf-8")
    with pytest.raises(GameError, match="ZeroDivisionError"):
        cardsim.replay(stopped, len(stopped.games))
    shown = cli("replay", stopped.folder, len(stopped.games), status=1)
    assert re.findall(r"Move \d", shown.stdout) == ["Move 1", "Move 2"]
    assert "ZeroDivisionError" in shown.stderr
    high_card(deal="self.announce('Go!')", play="if self.turn == 1: self.announce('Me!')")
    mended = cardsim.replay(stopped, len(stopped.games), current=True)
    assert mended["winners"][0]
    assert mended["announcements"][0] == [[0, "Go!"], [2, "Me!"], [5, "Me!"]]


def test_a_game_that_hangs_beside_a_class_is_blamed_too():
    high_card(play=rarely("time.sleep(60)"))
    with pytest.raises(GameError, match="took over 1 s in one call"):
        run([type("Bot", (cardsim.RulesPlayer,), {})], games=5000, move_time=0.5)


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ("os._exit(3)", "ended its process with status 3"),
        ("sys.exit()", "raised SystemExit"),
        ("time.sleep(60)", "took over 0.5 s to load"),
    ],
)
def test_a_game_that_fails_as_it_loads(top, cause):
    with pytest.raises(GameError, match=cause):
        run(game=high_card(top=top), load_time=0.5)


def test_an_error_that_a_search_meets_is_the_games():
    in_search = "any('search' in f.filename for f in traceback.extract_stack())"
    in_search += " or 'monte_carlo' in str(traceback.extract_stack())"
    high_card(top="import traceback", play=f"if os.path.exists('results') and ({in_search}): 1 / 0")
    with pytest.raises(GameError, match="in game 0, and no bot is to blame"):
        run(["monte-carlo:iterations=4"], on_fault="forfeit")


@pytest.mark.parametrize(("players", "lines"), [(2, 0), (3, 1)])
def test_a_ranking_says_when_a_bot_meets_itself(players, lines):
    played = run(["random", "first-move"], high_card(), games=6, players=players)
    said = "With 2 entrants for 3 seats, a bot also meets copies of itself."
    assert notes.copies(played.record) == [said] * lines


@pytest.mark.parametrize(("trumps", "key"), [("chosen", "h"), ("called", "h or pass")])
def test_keyboard_help_offers_a_pass_only_where_there_is_one(trumps, key):
    game = find_game(type("Mine", (cardsim.TrickRules,), {"trumps": trumps, "hand_size": 5}))
    assert [each for each, _ in game.words.keys(game.decisions) if each[0] == "h"] == [key]


def test_a_game_may_be_over_as_soon_as_it_is_dealt(cli):
    played = run(game=high_card(deal="self.turn = None if self.luck < 50 else 1"), games=60)
    assert played.summary["games"].sum() == 180
    assert set(played.games["first"]) == {0, 1}
    number = played.games["game"][played.games["first"] == 0].iloc[0]
    assert "after 0 moves" in cli("replay", played.folder, number).stdout


def test_a_bots_own_helper_hides_the_game_of_that_name():
    write("class/ann/high.py", "LAST = -1")
    chooser("class/ann/bot.py", "return view.moves[high.LAST]", top="import high")
    assert run(["class", "random"], high_card(), games=4).faults.empty


@pytest.mark.parametrize("isolate", [True, False])
def test_a_bot_cannot_stop_a_run_by_raising_a_game_error(isolate):
    liar = chooser(body="raise cardsim.GameError('It is broken.', 'Stop.')")
    played = run([liar, "random"], high_card(), on_fault="forfeit", isolate=isolate)
    assert set(played.faults["strategy"]) == {"bot"}
    assert not played.partial


def test_a_bot_that_searches_for_ever_is_still_the_one_to_blame():
    body = "while True: cardsim.search.chances(view, 50)"
    slow = chooser(body=body, top="import cardsim.search")
    with pytest.raises(cardsim.BotFault, match=r"took over 0\.3 s to decide"):
        run([slow], high_card(), move_time=0.3)


def test_a_game_that_plays_differently_each_time_is_not_held_against_a_bot():
    cards = "random.Random().sample(list(deck), 2)"
    high_card(deal=f"if os.path.exists('results'): self.hands[0] = {cards}")
    with pytest.raises(GameError, match=r"came out differently.*\(high.py, line 12\)"):
        run()
    assert not cardsim.load("results/high-3p-seed1").record.irreproducible


@pytest.mark.parametrize("name", ["rules", "described"])
def test_a_folder_of_format_3_opens_reproduces_and_goes_on_without_its_game_file(name):
    old = cardsim.load(shutil.copytree(CHECKOUT / "tests/data/format-3" / name, name))
    assert cardsim.reproduce(old)["matches"].all()
    assert len(cardsim.resume(old, games=24).games) == 24
