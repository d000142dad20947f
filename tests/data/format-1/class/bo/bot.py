from cardsim import TrickPlayer


class Bot(TrickPlayer):
    def lead(self, view):
        return view.legal[9]
