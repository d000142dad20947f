"""Trains a Hearts bot with sb3-contrib's MaskablePPO, and compares it with `ducker`."""

import torch
from torch import nn

import cardsim

ENCODING = cardsim.encoding("hearts")
CARD_CELLS = ENCODING.fields["decision"].start  # The fields before it have a cell for each card.
WIDTH = 32


class CardScores(nn.Module):
    """Scores every card with the same small network, so what one teaches holds for the rest."""

    def __init__(self):
        super().__init__()
        rank, suit = torch.arange(52) // 4, torch.arange(52) % 4
        same_suit = suit[:, None] == suit
        self.lower = (same_suit & (rank[:, None] < rank)) / 4
        self.traits = torch.stack([rank / 6 - 1, suit == 2, suit == 3, (rank == 10) & (suit == 3)])
        self.card = nn.Linear(CARD_CELLS // 52 + 8, WIDTH)
        self.table = nn.Linear(ENCODING.size - CARD_CELLS, WIDTH)
        self.score = nn.Linear(WIDTH, 1)

    def forward(self, observations):
        cards = observations[:, :CARD_CELLS].unflatten(1, (-1, 52))
        held = cards[:, :2]  # Our hand and the unseen cards.
        traits = self.traits.expand(len(cards), -1, -1)
        cards = torch.cat([cards, held @ self.lower, held @ self.lower.T, traits], 1)
        hidden = self.card(cards.mT) + self.table(observations[:, None, CARD_CELLS:])
        return 4 * self.score(hidden.relu_()).squeeze(2)


class Trained(cardsim.PolicyPlayer):
    signature = ENCODING.signature

    def __init__(self, weights="hearts.pt"):
        self.net = CardScores()
        self.net.load_state_dict(torch.load(weights))

    @torch.no_grad()
    def policy(self, observations, masks):
        scores = self.net(torch.from_numpy(observations))
        return scores.masked_fill(~torch.from_numpy(masks), -torch.inf).argmax(1)


def train(steps=800_000):
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecNormalize

    torch.set_num_threads(1)
    envs = cardsim.vector_env(256, game="hearts", against="ducker").for_sb3()
    model = MaskablePPO(
        "MlpPolicy",
        VecNormalize(envs, norm_obs=False),
        policy_kwargs={"net_arch": {"pi": [], "vf": [32]}},
        learning_rate=lambda left: 0.004 * left,
        n_steps=16,
        batch_size=512,
        n_epochs=1,
        gamma=1,
        gae_lambda=0.8,
        seed=1,
        device="cpu",
    )
    model.policy.action_net = net = CardScores()
    model.policy.optimizer.add_param_group({"params": net.parameters()})
    model.learn(steps)
    torch.save(net.state_dict(), "hearts.pt")


if __name__ == "__main__":
    train()
    table = {"game": "hearts", "against": "ducker", "seed": 1}
    print(cardsim.compare(Trained, "ducker", **table))
    run = cardsim.tournament([Trained, "ducker"], games=10_000, **table)
    print(run.summary[["strategy", "mean_score", "score_ci_low", "score_ci_high"]])
