"""The shipped Whist as a user would describe it. A seed gives the same games in both."""

import cardsim


class DescribedWhist(cardsim.TrickRules):
    """A side scores 1 for each trick over six."""

    teams = True
    trumps = "dealer's last"
    spread = 7

    def score(self, deal, seat):
        return max(deal.side_tricks[seat] - 6, 0)
