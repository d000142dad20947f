from cardsim import EightsPlayer


class High(EightsPlayer):
    def play(self, view):
        return view.moves[0]
