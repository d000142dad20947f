from pathlib import Path

import utils

from cardsim import TrickPlayer

END = int(Path("end.txt").read_text())


class Bot(TrickPlayer):
    def lead(self, view):
        return utils.pick(view.legal, END)
