"""Sueca, from Portugal. Try it with `cardsim play --game sueca.py`."""

import cardsim


class Sueca(cardsim.TrickRules):
    """Take the cards that count. There are 120 points, and the side with more of them scores 1.

    It scores 2 with over 90, and 4 with every trick.
    """

    players = 4
    teams = True
    deck = order = "A 7 K J Q 6 5 4 3 2"  # The order is from high to low.
    trumps = "dealer's last"
    points = {"A": 11, "7": 10, "K": 4, "J": 3, "Q": 2}

    score_name = "games"
    spread = 4  # The largest lead. With it, bots are ranked by their scores and not by wins.

    def score(self, deal, seat):
        if deal.side_tricks[seat] == deal.hand_size:
            return 4
        if deal.side_points[seat] > 90:
            return 2
        return 1 if deal.side_points[seat] > 60 else 0
