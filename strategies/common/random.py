from cardsim import Player


class Random(Player):
    """Makes every decision at random."""

    # That is what each game's base class does for a decision that a bot leaves out.
