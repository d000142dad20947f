"""A class with parameters and a label, and a run that has no folder."""

import pickle
import tempfile
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from bots import write
from pandas.testing import assert_frame_equal

import cardsim
from cardsim import Entry, TrickPlayer, UsageError
from cardsim.usercode.pickling import by_value


class Picky(TrickPlayer):
    def __init__(self, place=0, ranks=None):
        self.place = place if ranks is None else int(ranks[0])

    def lead(self, view):
        return sorted(view.legal)[self.place % len(view.legal)]


class Last(Picky):
    def __init__(self):
        super().__init__(-1)


OPTIONS = {"against": "highest-card", "games": 40, "seed": 5}


def brief(strategies, **options):
    return cardsim.tournament(strategies, **OPTIONS | {"games": 4}, out=False, **options)


def scores(strategy, **options):
    games = cardsim.tournament(strategy, **OPTIONS, out=False, **options).games
    return games.filter(like="score").to_numpy().tolist()


@pytest.mark.parametrize("options", [{}, {"workers": 2}, {"isolate": True}], ids=str)
def test_an_entry_plays_as_the_subclass_with_those_arguments(options):
    entry = Entry(Picky, {"ranks": np.array([-1, 3])}, place=np.int64(2))
    assert scores(entry, **options) == scores(Last) != scores(Picky)


def test_entries_are_named_by_their_labels_or_their_parameters():
    entries = [Entry(Picky, place=1), Entry(Picky, place="1", ranks=[1], label="text"), Picky]
    run = cardsim.tournament(entries, games=8, seed=1, out=False)
    assert run.record.job.labels == ["picky:place=1", "text", "picky"]
    assert [each.parameters for each in run.record.entrants] == [{"place": 1}, {"place": "1"}, {}]


def test_an_entry_is_checked_and_analysed(monkeypatch):
    monkeypatch.setattr("cardsim.api.check.TABLES", ())
    monkeypatch.setattr("cardsim.api.check.GAMES_A_TABLE", 2)
    remarks = cardsim.check(Entry(Picky, place="x", label="broken"), game="whist")
    assert remarks[["strategy", "check", "status"]].values.tolist()[0] == [
        "broken",
        "legal",
        "failed",
    ]
    with pytest.raises(cardsim.BotFault, match="broken"):
        cardsim.analyse(hand="AS KD 4C", against=Entry(Picky, place="x", label="broken"), seed=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Entry(Picky, plaec=1), "Did you mean place?"),
        (lambda: Entry("bot.py", place=1), "takes a Player class"),
        (lambda: Entry(Picky, "name"), "by name"),
        (lambda: Entry(Picky, {1: 2}), "by name"),
        (lambda: brief(Picky).save(False), "False is not a path"),
        (lambda: brief(Picky).decisions().write(None), "None is not a path"),
        (lambda: cardsim.tune([Picky], "place=0..1"), "one STRATEGY"),
        (lambda: Entry(Picky, label="a\nb"), "printable"),
        (lambda: cardsim.tournament(Picky(), out=False), "cardsim.Entry"),
        (lambda: cardsim.tournament(Picky, out=True), "False for none"),
        (lambda: cardsim.tournament(Picky, games=10**8, out=False), "up to 10,000,000 games"),
    ],
)
def test_a_slip_is_explained(call, message):
    with pytest.raises(UsageError, match=message):
        call()


@pytest.mark.parametrize("call", [cardsim.tournament, cardsim.compare])
def test_a_run_in_memory_is_the_run_in_a_folder(call, tmp_path, monkeypatch):
    bots = [Entry(Picky, ranks=(-1,), label="=zoë"), "lowest-discard"]
    arguments = bots if call is cardsim.compare else [bots]
    options = {"game": "hearts", "games": 64, "seed": 3}
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "tempdir", str(tmp_path))
        patch.setattr("subprocess.Popen", None)
        run = call(*arguments, **options, out=False)
        story = cardsim.replay(run, 7)
        assert call is cardsim.compare or "ranking" in run.figures
        assert not list(tmp_path.iterdir())
    kept = call(*arguments, **options, out="kept")
    for table in ("summary", "head_to_head", "seats", "games", "faults", "ratings"):
        assert_frame_equal(getattr(run, table), getattr(kept, table))
    assert_frame_equal(story, cardsim.replay(kept, 7))
    moves = [chunk.moves.tolist() for chunk in run.decisions(bots[0])]
    assert moves == [chunk.moves.tolist() for chunk in kept.decisions("=zoë")] != []
    for needs_a_folder in (cardsim.report, cardsim.resume, cardsim.reproduce):
        with pytest.raises(UsageError, match=r"in memory.*run\.save"):
            needs_a_folder(run)

    assert run.save("saved") == run.folder == Path("saved")
    for file in Path("kept").glob("*.csv"):
        assert file.read_bytes() == Path("saved", file.name).read_bytes()
    assert Path("saved/watch.json").read_bytes() == Path("kept/watch.json").read_bytes()
    saved = cardsim.load("saved")
    assert saved.reproducible
    assert saved.record.is_as_sealed
    assert (saved.record.comparison, saved.record.files) == (
        kept.record.comparison,
        kept.record.files,
    )
    assert_frame_equal(story, cardsim.replay("saved", 7))


def test_a_bot_that_reads_the_clock_is_found_out_when_asked(caplog):
    class Clock(TrickPlayer):
        def lead(self, view):
            return list(view.legal)[time.perf_counter_ns() // 1000 % len(view.legal)]

    run = cardsim.tournament(Clock, **OPTIONS, out=False)
    assert run.reproducible is False
    assert run.summary["status"].tolist() == ["irreproducible"]
    assert "not reproducible" in caplog.text


def test_a_bot_that_remembers_is_found_out_at_once():
    class Counter(TrickPlayer):
        calls = []  # noqa: RUF012

        def lead(self, view):
            self.calls.append(0)
            return list(view.legal)[len(self.calls) % len(view.legal)]

    assert cardsim.tournament(Counter, **OPTIONS, out=False).record.irreproducible


def test_a_fault_names_no_folder():
    with pytest.raises(cardsim.BotFault, match=r"(?s)TypeError.*seed=5 without out=False"):
        scores(Entry(Picky, place=None))
    assert not list(Path().iterdir())


def test_an_isolated_bot_replays_with_its_data():
    write("bots/ann/place.txt", "-1")
    code = "from cardsim import *\nN = int(open('place.txt').read())\nclass A(TrickPlayer):\n"
    write("bots/ann/bot.py", f"{code} def lead(self, view): return sorted(view.legal)[N]")
    run = cardsim.tournament("bots", **OPTIONS, out=False)
    assert cardsim.replay(run, 3)["scores"][0] == scores(Last)[3]


def test_an_argument_that_cannot_be_pickled_plays_here():
    class Locked(Last):
        def __init__(self, lock):
            super().__init__()

    locked = Entry(Locked, lock=threading.Lock())
    assert scores(locked) == scores(Last)
    (chunk,) = brief(locked).decisions(locked)
    assert set(chunk.games) == {0, 1, 2, 3}


@pytest.mark.parametrize("isolate", [False, True])
def test_a_class_that_goes_on_learning_and_its_run_leave_each_other_alone(isolate):
    class Learner(TrickPlayer):
        place = 0

        def lead(self, view):
            return sorted(view.legal)[self.place]

    run = brief(Learner, isolate=isolate)
    story = cardsim.replay(run, 0)
    Learner.place = -1
    assert_frame_equal(cardsim.replay(run, 0), story)
    assert Learner.place == -1


def test_a_class_with_a_constant_slice_can_be_played_again():
    class Slicer(TrickPlayer):
        def lead(self, view):
            def last(cards):
                return cards[-1:][0]

            return last(sorted(view.legal)[:99])

    assert pickle.loads(by_value(Slicer))().lead(SimpleNamespace(legal=[2, 3, 1])) == 3


def test_weights_that_are_overwritten_later_are_no_fault_of_the_bots(caplog):
    class Reader(Picky):
        def __init__(self):
            super().__init__(int(Path("place.txt").read_text("utf-8")))

    Path("place.txt").write_text("0", "utf-8")
    duel = cardsim.compare(Reader, Last, **OPTIONS, out=False)
    Path("place.txt").write_text("-1", "utf-8")
    assert (duel.reproducible, duel.examples) == (None, [])
    with pytest.raises(UsageError, match="does not go as it did"):
        list(duel.decisions(Reader))
    assert "place.txt has changed since the run" in caplog.text


def test_entries_that_differ_only_in_an_array_are_told_apart():
    first, second = Entry(Picky, ranks=[0]), Entry(Picky, ranks=[-1])
    run = brief([first, second])
    assert "of picky in" in repr(run.decisions(first))
    assert "of picky-2 in" in repr(run.decisions(second))
    with pytest.raises(UsageError, match="labels: picky, picky-2"):
        run.decisions(Entry(Picky, ranks=[-1]))


def test_numpys_values_are_plain_ones():
    plain = Entry(Picky, place=np.True_, ranks=np.str_("1")).plain
    assert repr(plain) == "{'place': True, 'ranks': '1'}"


def test_a_refused_save_leaves_the_folder_as_it_was():
    Path("taken/notes").mkdir(parents=True)
    with pytest.raises(UsageError, match="not an empty folder"):
        brief(Picky).save("taken")
    assert [path.name for path in Path("taken").iterdir()] == ["notes"]
