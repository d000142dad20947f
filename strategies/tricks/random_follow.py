from cardsim import TrickPlayer


class RandomFollow(TrickPlayer):
    """Plays any legal card at random."""

    # That is what TrickPlayer does for every decision that a bot leaves out.
