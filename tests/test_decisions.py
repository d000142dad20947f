"""`run.decisions()`."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import cardsim
from cardsim import HeartsPlayer, PolicyPlayer

pytestmark = pytest.mark.xdist_group("decisions")
DATA = Path(__file__).parent / "data"


def joined(decisions):
    chunks = list(decisions)
    return type(chunks[0])(*map(np.concatenate, zip(*chunks, strict=True)))


@pytest.fixture(scope="module")
def seen():
    return []


@pytest.fixture(scope="module")
def run(seen, tmp_path_factory):
    class Net(PolicyPlayer):
        batch_size = 1

        def policy(self, observations, masks):
            moves = self.sample(np.zeros(masks.shape), masks)
            seen.append((observations.tobytes(), masks.tobytes(), int(moves[0])))
            return moves

    class Quits(HeartsPlayer):
        def lead(self, view):
            return view.legal.lowest() if len(view.hand) > 7 else None

    out = tmp_path_factory.mktemp("decisions") / "run"
    options = {"game": "hearts", "games": 70, "seed": 1, "on_fault": "forfeit", "out": out}
    return cardsim.tournament([Net, Quits, "ducker", "low-card", "random"], **options)


@pytest.fixture(scope="module")
def rows(run):
    return joined(run.decisions())


@pytest.mark.slow
def test_the_rows_are_what_a_model_was_shown_and_what_it_did(rows, seen):
    own = rows.strategies == "net"
    found = zip(rows.observations[own], rows.masks[own], rows.moves[own], strict=True)
    assert sorted((o.tobytes(), m.tobytes(), move) for o, m, move in found) == sorted(seen)


def test_outcomes_are_those_of_games_csv(run, rows):
    games = run.games.iloc[rows.games]
    own = np.arange(len(games)), rows.seats
    assert rows.scores.tolist() == games.filter(like="score_").values[own].tolist()
    assert rows.strategies.tolist() == games.filter(like="strategy_").values[own].tolist()
    winners = [str(cell).split("|") for cell in games["winners"]]
    shares = [
        each.count(str(seat)) / len(each) for each, seat in zip(winners, rows.seats, strict=True)
    ]
    assert rows.outcomes == pytest.approx(shares)
    assert set(rows.games[rows.forfeited]) == set(run.faults["game"])
    assert (np.diff(rows.games * 100 + rows.turns) > 0).all()


def test_the_random_moves_of_a_forfeited_seat_are_left_out(run, rows):
    encoding, own = run.decisions().encoding, rows.strategies == "quits"
    cards = rows.observations[:, encoding.fields["hand"]].sum(1)
    leads = own & (rows.observations[:, encoding.fields["trick"]].sum(1) == 0)
    assert len(run.faults) > 10
    assert cards[leads].min() == 8
    assert cards[own].min() < 7


@pytest.mark.parametrize("name", ["net.parquet", "new/NET.ARROW"])
def test_files_hold_the_chosen_bots_rows_and_the_encoding(run, rows, name):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    decisions = run.decisions(["Net", "ducker"], rows=100)
    own = np.isin(rows.strategies, ["net", "ducker"])
    assert decisions.write(name) == own.sum()
    table = pq.read_table(name) if name.islower() else pa.ipc.open_file(name).read_all()
    for column, expected in rows._asdict().items():
        assert table[column].to_pylist() == expected[own].tolist()
    facts = json.loads(table.schema.metadata[b"cardsim"])
    assert (facts["version"], facts["signature"]) == (1, decisions.encoding.signature)
    assert {len(each) for each in table.to_batches()[:-1]} <= {100}


def test_bad_requests(run):
    with pytest.raises(cardsim.UsageError, match="Did you mean"):
        run.decisions("duckr")
    with pytest.raises(cardsim.UsageError, match=r"End it in \.parquet"):
        run.decisions().write("data.csv")


def test_games_that_come_out_otherwise_give_no_rows():
    calls = []

    class Counts(HeartsPlayer):
        def lead(self, view):
            calls.append(view.seat)
            return view.legal[len(calls) % len(view.legal)]

    run = cardsim.tournament([Counts, "ducker"], game="hearts", games=8, seed=1)
    with pytest.raises(cardsim.UsageError, match=r"does not go as it did.*Does counts read"):
        next(iter(run.decisions()))


@pytest.mark.parametrize("folder", ["format-1/forfeits", "format-1/isolated", "format-3/rules"])
def test_old_folders_give_the_moves_of_their_replays(folder):
    shutil.copytree(DATA / Path(folder).parent, ".", dirs_exist_ok=True)
    run = cardsim.load(Path(folder).name)
    rows = joined(decisions := run.decisions(rows=50))
    assert rows.masks[np.arange(len(rows.moves)), rows.moves].all()
    # A replay writes an eight and the suit that it names as one move.
    replayed = [
        [(seat, part) for seat, move in moves for part in re.split(r"(?<=8.):", move)]
        for moves in cardsim.replay(run, f"0-{len(run.games) - 1}")["moves"]
    ]
    names = decisions.encoding.action_names
    for game, turn, seat, move in zip(rows.games, rows.turns, rows.seats, rows.moves, strict=True):
        mover, made = replayed[game][turn]
        assert (mover, made) in [(seat, names[move]), (seat, names[move].partition(":")[2])]
