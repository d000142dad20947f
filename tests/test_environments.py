"""The environments, held to their libraries' own tests and to games played without them."""

import sys

import numpy as np
import pytest
from bots import CHECKOUT, bot, write

import cardsim
from cardsim import BotFault, HeartsPlayer, PolicyPlayer, UsageError
from cardsim.games import GAMES

gymnasium = pytest.importorskip("gymnasium")
pettingzoo_test = pytest.importorskip("pettingzoo.test")

EXAMPLES = CHECKOUT / "docs" / "examples" / "games"
SHORT = {"game": "tricks", "hand_size": 3}


def first_legal(envs):
    return envs.action_masks().argmax(axis=1)


def endings(envs, steps, seed=1):
    """For each game that ends: the seat that moved last, its reward, and all rewards and scores."""
    _, infos = envs.reset(seed=seed)
    for _ in range(steps):
        seats = infos["seat"]
        _, rewards, ended, _, infos = envs.step(first_legal(envs))
        assert not rewards[~ended].any()
        for n in np.flatnonzero(ended):
            yield seats[n], rewards[n], infos["rewards"][n], infos["scores"][n]


@pytest.mark.filterwarnings(
    "error",
    "ignore:Observation numpy array is all zeros",
    # PettingZoo 1.24 says these of any observation that has a mask.
    "ignore:Observation space for each agent",
    "ignore:Observation is not a NumPy array",
)
@pytest.mark.parametrize(
    "options",
    [{"game": name} for name in GAMES]
    + [{"game": "euchre", "rule": "to=2"}, {"game": "crazy-eights", "players": 2, "decks": 1}]
    + [{"game": EXAMPLES / f"{name}.py"} for name in ("sueca", "president")],
    ids=lambda options: "-".join(getattr(each, "stem", str(each)) for each in options.values()),
)
def test_pettingzoos_own_tests(options):
    pettingzoo_test.api_test(cardsim.env(**options), num_cycles=40)
    pettingzoo_test.seed_test(lambda: cardsim.env(**options), num_cycles=5)


def test_an_agent_sees_its_view_and_every_agent_is_paid():
    env, paid = cardsim.env("hearts", render_mode="ansi"), {}
    env.reset(seed=4)
    assert f"Seat {env.view.seat} to move, holding" in env.render()
    for agent in env.agent_iter():
        seen, reward, over, _, info = env.last()
        if over:
            paid[agent] = reward, info["score"]
            assert not seen["action_mask"].any()
        else:
            assert (agent, reward) == (f"player_{env.view.seat}", 0)
            np.testing.assert_equal(seen["observation"], env.encoding.encode(env.view)[0])
            able = [other for other in env.agents if env.observe(other)["action_mask"].any()]
            assert able == [agent]
        env.step(None if over else seen["action_mask"].argmax())
    assert list(paid) == env.possible_agents
    assert all(reward == -score for reward, score in paid.values())
    assert sum(score for _, score in paid.values()) in (26, 78)
    assert "Scores: seat 0" in env.render()


def test_an_illegal_action_changes_nothing():
    env = cardsim.env("spades")
    with pytest.raises(UsageError, match="reset"):
        env.step(0)
    env.reset(seed=1)
    before = env.last()
    for action, message in (0, r"Action 0 \(2C\) is not legal"), (None, "not None"), (1e9, "whole"):
        with pytest.raises(UsageError, match=message):
            env.step(action)
    np.testing.assert_equal(env.last(), before)

    envs = cardsim.vector_env(3, "spades")
    envs.reset(seed=1)
    views = envs.views
    for actions, message in (
        ([52, 52, 7], r"In environment 2: Action 7 \(3S\) is not legal"),
        ([52, -1, 52], "In environment 1: An action is a whole number below 66"),
        ([52, 52], "each of the 3 environments"),
        ([52.0] * 3, "float64"),
    ):
        with pytest.raises(UsageError, match=message):
            envs.step(actions)
    assert all(now is then for now, then in zip(envs.views, views, strict=True))


class Single(gymnasium.Env):
    """Self-play through the AEC environment, for Gymnasium's own vector class to run."""

    def __init__(self):
        self.game = cardsim.env(**SHORT)
        self.observation_space = self.game.observation_space("player_0")["observation"]
        self.action_space = self.game.action_space("player_0")

    def seen(self):
        seen = self.game.last()[0]
        return seen["observation"], {
            "action_mask": seen["action_mask"],
            "seat": self.game.view.seat,
        }

    def reset(self, seed=None, options=None):
        self.game.reset(seed)
        return self.seen()

    def step(self, action):
        game, mover = self.game, self.game.agent_selection
        game.step(action)
        if game.view:
            return self.seen()[0], 0.0, False, False, self.seen()[1]
        return np.zeros(game.encoding.size, np.float32), game.rewards[mover], True, False, {}


@pytest.mark.parametrize("mode", gymnasium.vector.AutoresetMode)
def test_it_steps_as_gymnasiums_own_vector_environment_does(mode):
    ours = cardsim.vector_env(3, **SHORT, autoreset_mode=mode)
    theirs = gymnasium.vector.SyncVectorEnv([Single] * 3, autoreset_mode=mode)
    for name in ("observation_space", "action_space"):
        assert getattr(ours, name) == getattr(theirs, name)
        assert getattr(ours, f"single_{name}") == getattr(theirs, f"single_{name}")
    np.testing.assert_equal(ours.reset(seed=7), theirs.reset(seed=7))
    games = 0
    for _ in range(25):
        actions = first_legal(ours)
        (*got, infos), (*wanted, their_infos) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(got, wanted)
        assert [each.dtype for each in got] == [each.dtype for each in wanted]
        assert got[0] in ours.observation_space
        for key in {"_final_obs", "_final_info"} & {*infos, *their_infos}:
            np.testing.assert_equal(infos[key], their_infos[key])
        if (playing := their_infos.get("_seat")) is not None:
            for key in ("seat", "action_mask"):
                np.testing.assert_equal(infos[key][playing], their_infos[key][playing])
        games += (ended := got[2]).sum()
        if mode.name == "DISABLED" and ended.any():
            with pytest.raises(UsageError, match="autoreset is disabled"):
                ours.step(actions)
            firsts = [envs.reset(options={"reset_mask": ended})[0] for envs in (ours, theirs)]
            np.testing.assert_equal(*firsts)
    assert games > 6


def test_gymnasiums_wrappers_work():
    wrappers = gymnasium.wrappers.vector
    inner = cardsim.vector_env(2, "hearts", against="default")
    envs = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(inner))
    envs.reset(seed=2)
    found = [info for _ in range(20) for info in envs.step(first_legal(inner))[4]]
    episodes = [info for info in found if "episode" in info]
    assert episodes
    assert all(-info["episode"]["r"] in info["scores"] for info in episodes)


def test_seeds():
    envs = cardsim.vector_env(2, "hearts", against="default")
    first, following = envs.reset(seed=5)[0], envs.reset()[0]
    np.testing.assert_equal(envs.reset(seed=[6, 5])[0], first[::-1])
    assert (first != following).any()
    assert (envs.reset(seed=5)[0] != cardsim.vector_env(2, "hearts").reset()[0]).any()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"game": "hearts"}, lambda scores: -scores),
        ({"game": "hearts", "by": "wins"}, lambda s: (s == s.min()) / (s == s.min()).sum()),
        ({**SHORT, "by": "score"}, lambda scores: scores),
        (SHORT, lambda s: (s == s.max()) / (s == s.max()).sum()),
        ({"game": "spades"}, lambda scores: scores - np.roll(scores, 1)),
        ({"game": "whist", "by": "wins"}, lambda scores: scores == scores.max()),
    ],
)
@pytest.mark.parametrize("against", [None, "random"])
def test_rewards_follow_the_measure_and_more_is_better(options, expected, against):
    found = list(endings(cardsim.vector_env(2, **options, against=against), 66))
    assert found
    for seat, reward, rewards, scores in found:
        assert rewards == pytest.approx(expected(scores).astype(float))
        assert reward == rewards[seat]


def test_the_learner_has_each_side_in_turn_and_both_its_seats():
    envs, sides = cardsim.vector_env(1, "whist", against="default"), [set()]
    _, infos = envs.reset(seed=0)
    while len(sides) < 3:
        sides[-1] |= {infos["seat"][0]} - {-1}
        _, _, ended, _, infos = envs.step(first_legal(envs))
        sides += [set()] * int(ended[0])
    assert sides[:2] == [{0, 2}, {1, 3}]


class Lowest(HeartsPlayer):
    def give(self, view):
        return view.hand[:3]

    def lead(self, view):
        return view.legal.lowest()

    follow = discard = lead


class LowestPolicy(PolicyPlayer):
    batch_size = 2

    def policy(self, observations, masks):
        assert observations.shape == (2, 633)
        return masks.argmax(axis=1)


FORGETFUL = """
from cardsim import HeartsPlayer

SEEN = set()  # The cards of this game's tricks, which only a bot with one game can count on.

class Bot(HeartsPlayer):
    def __init__(self):
        SEEN.clear()

    def give(self, view):
        return view.hand[:3]

    def lead(self, view):
        assert not SEEN & set(view.unseen)
        SEEN.update(view.trick)
        return view.legal.lowest()

    follow = discard = lead
"""


ENCODING = """
import cardsim

class Bot(cardsim.HeartsPlayer):
    def lead(self, view):
        encoding = cardsim.encoding(view)
        return encoding.move(view, encoding.encode(view)[1].argmax())

    give = follow = discard = lead
"""


@pytest.mark.parametrize("kind", ["class", "globals", "policy", "file", "isolated"])
def test_any_kind_of_opponent_plays_the_same_moves(kind, caplog):
    """The learner plays as they do, so the scores are those of self-play."""
    exec(FORGETFUL, names := {"__name__": "__main__"})
    classes = {"class": Lowest, "globals": names["Bot"], "policy": LowestPolicy}
    against = classes.get(kind) or write("bot.py", FORGETFUL if kind == "file" else ENCODING)
    count = 1 if kind == "isolated" else 3
    with cardsim.vector_env(count, "hearts", against=against, isolate=kind == "isolated") as envs:
        got = sorted(scores.tolist() for *_, scores in endings(envs, 16))
    wanted = [scores.tolist() for *_, scores in endings(cardsim.vector_env(count, "hearts"), 130)]
    assert len(got) >= count
    assert ("has a copy" in caplog.text) == (kind == "globals")
    assert all(each in wanted for each in got)


def test_other_peoples_bots_are_not_let_in_for_the_sake_of_speed():
    bot("class/ann/bot.py")
    with pytest.raises(UsageError, match=r"768 of them\. Use at most 21 environments, or pass"):
        cardsim.vector_env(256, against="class")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("return 'AS', 'KS'", "returned"),
        ("time.sleep(60)", "took over 0.05 s to decide"),
    ],
)
def test_an_opponents_fault_is_named(body, cause):
    class Bad(cardsim.TrickPlayer):
        def lead(self, view):
            scope = {}
            exec(f"import time\ndef act(): {body}", scope)
            return scope["act"]()

        follow = discard = lead

    envs = cardsim.vector_env(2, against=Bad, move_time=0.05)
    with pytest.raises(BotFault, match=rf"In environment \d, bad \(seat \d\) .*{cause}"):
        list(endings(envs, 3))
    with pytest.raises(UsageError, match="reset"):
        envs.step([0, 0])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: cardsim.vector_env("hearts"), "number of games at once"),
        (lambda: cardsim.vector_env(0), "from 1 to 65,536"),
        (lambda: cardsim.vector_env(1, autoreset_mode="never"), "NextStep, SameStep or Disabled"),
        (lambda: cardsim.vector_env(1, against="nobody"), "nobody"),
        (lambda: cardsim.vector_env(2).reset(seed=[1]), "one for each of the 2"),
        (lambda: cardsim.env(render_mode="rgb_array"), "'ansi' or 'human'"),
        (lambda: cardsim.env(hand_size=1).reset(), "no choice to make"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(UsageError, match=message):
        make()


def test_a_missing_extra_has_a_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(UsageError, match=r'env needs PettingZoo.*pip install ".\[env\]"'):
        cardsim.env()


def test_the_page_on_learning_runs_and_shows_the_example_as_it_is():
    page = (CHECKOUT / "docs" / "learning.md").read_text("utf-8")
    aec, vector, example, *_ = (part.split("```")[0] for part in page.split("```python\n")[1:])
    exec(aec, {})
    exec(vector, {})
    assert example == (EXAMPLES.parent / "train_hearts.py").read_text("utf-8")
