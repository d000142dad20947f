"""docs/examples/games/briscola.py for four players, as an OpenSpiel Python game.

It is as lean as OpenSpiel allows: cards are small numbers, and it has no observer.
"""

import pyspiel

NAME = "python_briscola"
POINTS = [0, 0, 0, 0, 0, 2, 3, 4, 10, 11]  # By strength. A card is 4 * strength + suit.
TYPE = pyspiel.GameType(
    short_name=NAME,
    long_name="Python Briscola",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.CONSTANT_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=4,
    min_num_players=4,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)
INFO = pyspiel.GameInfo(40, 40, 4, 0.0, 120.0, 240.0, 40)


class Game(pyspiel.Game):
    def __init__(self, params=None):
        super().__init__(TYPE, INFO, params or {})

    def new_initial_state(self):
        return State(self)


class State(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.stock = list(range(40))
        self.hands = [[], [], [], []]
        self.waiting = [0, 1, 2, 3] * 3  # The seats that are to get a card.
        self.turned = None
        self.trick = []
        self.points = [0, 0]
        self.turn = 0

    def current_player(self):
        if self.waiting:
            return pyspiel.PlayerId.CHANCE
        return self.turn if self.hands[self.turn] else pyspiel.PlayerId.TERMINAL

    def is_terminal(self):
        return not (self.waiting or self.hands[self.turn])

    def chance_outcomes(self):
        chance = 1 / len(self.stock)
        return [(card, chance) for card in self.stock]

    def _legal_actions(self, player):
        return sorted(self.hands[player])

    def _apply_action(self, card):
        if self.waiting:
            self._draw(card)
            return
        self.hands[self.turn].remove(card)
        self.trick.append(card)
        self.turn = (self.turn + 1) % 4
        if len(self.trick) == 4:
            trump, led = self.turned % 4, self.trick[0] % 4
            best = max(self.trick, key=lambda c: (c % 4 == trump, c % 4 == led, c))
            self.turn = (self.turn + self.trick.index(best)) % 4
            self.points[self.turn % 2] += sum(POINTS[c // 4] for c in self.trick)
            self.trick = []
            if self.stock:
                self.waiting = [(self.turn + step) % 4 for step in range(4)]

    def _draw(self, card):
        self.stock.remove(card)
        if self.turned is None:
            self.turned = card
            return
        self.hands[self.waiting.pop(0)].append(card)
        if not self.stock:
            self.hands[self.waiting.pop()].append(self.turned)

    def returns(self):
        return [float(points) for points in self.points * 2]


pyspiel.register_game(TYPE, Game)
