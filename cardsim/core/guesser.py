"""What search draws its positions from."""

from cardsim.core.position import Position


class Guesser:
    """Makes up whole positions that one view might be of."""

    def sample(self) -> Position:
        """A new position with every card in place."""
        raise NotImplementedError

    def how_it_fits(self) -> str:
        """Whether its positions agree with all of the view, "exact", or are "rough" or "none"."""
        return "exact"
