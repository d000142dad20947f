"""Makes the top-level strategies/ folder importable as `cardsim.strategies` in a checkout.

An installed cardsim has that folder inside it, and Python prefers the folder to this file.
"""

from pathlib import Path

__path__ = [str(Path(__file__).parent.with_name("strategies"))]
