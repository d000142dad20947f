"""Which bots the referee may call without looking their methods up each time."""

import pytest

from cardsim.bots.python.methods import keeps_its_methods

TOP = "import random\nfrom cardsim import TrickPlayer\nclass Bot(TrickPlayer):\n"
LEAD = " def lead(self, view): "


def verdict(body, **helpers):
    names = {"__name__": "bot"}
    exec(TOP + body, names)
    code = {"bot.py": (TOP + body).encode()} | {f"{n}.py": text for n, text in helpers.items()}
    return keeps_its_methods(names["Bot"], code, ["lead", "follow", "discard", "bid"])


@pytest.mark.parametrize(
    "body",
    [
        " pass",
        LEAD + "return random.choice(view.legal)",
        " def __init__(self): super().__init__(); self.seen = []",
        LEAD + "return self.follow(view)\nif __name__ == '__main__': print(Bot.lead)",
    ],
)
def test_an_ordinary_bot_keeps_its_methods(body):
    assert verdict(body)


@pytest.mark.parametrize(
    "body",
    [
        LEAD + "self.follow = print",
        LEAD + "self.bid, other = 3, 4",
        LEAD + "del Bot.lead",
        LEAD + "setattr(self, view.decision, print)",
        LEAD + "vars(self).update(lead=print)",
        LEAD + "self.__class__ = TrickPlayer",
        LEAD + "getattr(self, '__dict__')['lead'] = print",
        LEAD + "exec('self.lead = print')",
        LEAD + "from unittest import mock",
        " def __new__(cls): return TrickPlayer()",
        " def __getattr__(self, name): return print",
        " lead = staticmethod(print)",
        " bid = 3",
    ],
)
def test_any_way_to_another_method_is_seen(body):
    assert not verdict(body)


def test_helpers_are_read_too():
    body = LEAD + "import helper"
    assert verdict(body, helper=b"def note(bot): bot.seen = 1")
    assert not verdict(body, helper=b"def switch(bot): bot.lead = print")
    assert not verdict(body, helper=b"unreadable(")
    assert not verdict(body)
