"""The base of every bot, and that of a trained model."""

from typing import Any

MOST_ROWS = 1024


class Player:
    """A strategy. Subclass TrickPlayer or EightsPlayer, and define the decisions you care about.

    Each seat gets a new instance for each game, so state on `self` lasts one game. Arguments of
    `__init__` become the strategy's parameters. A move with no alternative is made for you.
    """


class PolicyPlayer(Player):
    """A trained model, which plays any game by its encoding. Define `policy`.

    A process makes one instance, which answers for many games at once. So load the model in
    `__init__`, whose arguments become the strategy's parameters, and keep nothing about a game.
    """

    batch_size: int = 128
    trained_on: str | None = None  # A game's name. It then refuses any other.
    signature: str | None = None  # That of an encoding. It then refuses any other.
    luck: Any  # During `policy`, a seeded number from 0 up to 1 for each row.

    def policy(self, observations: Any, masks: Any) -> Any:
        """An action for each row that its mask allows, as an array, a tensor or a list.

        The arguments are NumPy arrays of float32 and of bool, with `batch_size` rows or one.
        """
        raise NotImplementedError

    def sample(self, logits: Any, masks: Any) -> Any:
        """For each row, one of the legal actions, drawn by `luck` from the softmax of `logits`.

        When you call `policy` yourself, as in an environment, `numpy.random` gives the luck.
        """
        import numpy as np

        logits, masks = as_array(logits), as_array(masks)
        if masks.ndim != 2 or logits.shape not in (masks.shape, masks[:1].shape, masks.shape[1:]):
            raise ValueError(
                f"sample() needs a logit for each row and action, but the logits have the shape "
                f"{logits.shape} and the masks {masks.shape}."
            )
        luck = self.luck if hasattr(self, "luck") else np.random.random(len(masks))
        logits = np.where(masks, logits, -np.inf)
        if not np.isfinite(best := logits.max(axis=1, keepdims=True)).all():
            raise ValueError("The best logit of the legal actions must be finite, and none NaN.")
        totals = np.exp(logits - best).cumsum(axis=1, dtype=float)
        return (totals > luck[:, None] * totals[:, -1:]).argmax(axis=1)


def as_array(values: Any) -> Any:
    """Numbers as a NumPy array. A tensor may have gradients, or be on another device."""
    import numpy as np

    if hasattr(values, "detach"):
        values = values.detach().cpu()
        values = values.double() if values.is_floating_point() else values  # NumPy has no bfloat16.
    return np.asarray(values)
