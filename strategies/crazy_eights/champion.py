from ..common import champion


class Champion(champion.Champion):
    """Guesses the other hands from their draws and plays, and looks three rounds ahead."""

    def __init__(self, iterations: int = 2500) -> None:
        super().__init__(iterations)
