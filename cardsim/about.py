"""Which cardsim this is."""

from cardsim.core import bits

VERSION = "3.1.0"
COMPILED = not bits.__file__.endswith(".py")

WHY_SLOW = (
    "The core is not compiled, so games give the same results but run over ten times slower. "
    "Install a C compiler, then reinstall cardsim without --editable."
)
