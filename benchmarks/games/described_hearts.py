"""The shipped Hearts as a user would describe it. A seed gives the same games in both."""

import cardsim


class DescribedHearts(cardsim.TrickRules):
    """Avoid hearts and the queen of spades, or take them all."""

    passing = "left right across none"
    opening_card = "2C"
    no_first_trick = "hearts QS"
    no_lead = "hearts"
    broken_by = "QS"
    points = {"hearts": 1, "QS": 13}
    lowest_wins = True
    spread = 26

    def score(self, deal, seat):
        points = deal.points
        return 26 - points[seat] if 26 in points else points[seat]
