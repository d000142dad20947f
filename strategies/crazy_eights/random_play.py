from cardsim import EightsPlayer


class RandomPlay(EightsPlayer):
    """Plays any playable card at random, and names any suit."""

    # That is what EightsPlayer does for every decision that a bot leaves out.
