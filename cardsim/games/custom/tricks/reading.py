"""Turns the attributes of a TrickRules into the engine's Variant, or says what is wrong."""

import inspect
import re
from annotationlib import Format
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from cardsim.core import bits
from cardsim.core.arguments import shown, whole
from cardsim.core.card import CARDS, Card
from cardsim.core.cards import Cards, masked
from cardsim.core.game import Size
from cardsim.core.notation import read_rank, read_suit
from cardsim.core.suits import SUITS, Suit
from cardsim.core.words import joined
from cardsim.errors import GameError, suggest
from cardsim.games.custom.description import Description, named_cards, pack_of, shaped
from cardsim.games.custom.guard import broken
from cardsim.games.custom.tricks.calls import Caller, bid_mask
from cardsim.games.tricks import variant as v
from cardsim.games.tricks.order import ACE_HIGH, NO_SUIT
from cardsim.games.tricks.outcome import plain_score

_MOST_POINTS = 100_000  # For one card. Then no match's total can pass 32 bits.
_CALLED, _CHOSEN, _AUCTION = "called", "chosen", "highest bidder"
_TURNS_UP = {"dealer's last": v.DEALERS_LAST, "turned": v.NEXT_CARD, _CALLED: v.OFFERED_CARD}
_TRUMPS = ["none", *(suit.name.lower() for suit in SUITS), *_TURNS_UP, _CHOSEN, _AUCTION]
_DUTIES = {
    "must_follow": ("or trump", v.OR_TRUMP),
    "must_trump": ("unless partner is winning", v.UNLESS_PARTNER),
    "must_beat": ("in trumps", v.IN_TRUMPS),
}
_NEED_TRUMPS = ("trump_order", "top_trumps", "bowers", "trump_points", "must_trump")


def refuse_unknown(game: type, names: Iterable[str], known: list[str]) -> None:
    """Refuses a name that cardsim would ignore, since it was most likely meant as a rule."""
    for name in names:
        if name in known or name.startswith("_"):
            continue
        meant = name.lower()
        if name.isupper() and (meant not in known or getattr(game, meant, None) is not None):
            continue  # A constant.
        remedy = f"{suggest(meant, known)} Start a name of your own with an underscore."
        if name in ("deal", "legal", "play", "visible"):
            remedy = "To write the play yourself, subclass cardsim.Rules."
        raise broken(game, name, "is not part of TrickRules", remedy.lstrip())


def decisions_at(table: Any) -> list[str]:
    """The decisions that a table has before its first trick."""
    trumps = _plain(table.trumps)
    found = {
        "give": any(_plain(way) != "none" for way in _words(table.passing)),
        "call": trumps in (_CALLED, _CHOSEN, _AUCTION),
        "bury": trumps == _CALLED,
        "go_alone": table.go_alone and trumps in (_CALLED, _CHOSEN),
        "bid": table.bids is not None and table.bids is not False,
    }
    return [name for name, has in found.items() if has]


class Reading:
    """The rules at one table. `given` has the value there of each attribute."""

    def __init__(self, table: Description, given: dict[str, Any]) -> None:
        self._table, self._given = table, given
        self._size = shaped(Size(table.players, 0, 1), table)
        self._deck = self._read_deck()
        self._trumps = self._word("trumps", _trumps_word(given["trumps"]), _TRUMPS)
        self._caller = Caller(table)
        self.variant = v.Variant(
            team=self._size.team,
            lowest_wins=self._flag("lowest_wins"),
            spread=self._size.spread,
            deck=self._deck.mask,
            **self._ranking(),
            **self._opening(),
            **self._duties(),
            **self._bans(),
            **self._scoring(),
        )
        self.hand_sizes = self._read_hand_sizes()  # The usual, and those allowed.

    # The parts of a game.

    def _read_deck(self) -> Cards:
        deck = Cards(pack_of(self._table))
        if deck.doubles:
            problem = f"has {masked(deck.doubles, 0).lowest()} twice"
            raise self._broken("deck", problem, "For a double deck, subclass cardsim.Rules.")
        with suppress(ValueError):
            ranks = [read_rank(word) for word in _words(self._given["deck"])]
            if self._given["order"] is None and sorted(ranks) not in (ranks, ranks[::-1]):
                remedy = 'If they run from high to low, write deck = order = "...". Or sort them.'
                raise self._broken("deck", "lists ranks in an order that has no effect", remedy)
        return deck

    def _ranking(self) -> dict[str, Any]:
        for name in _NEED_TRUMPS:
            if self._given[name] and self._trumps == "none" and not self._may_vary("trumps"):
                raise self._broken(name, "needs trumps", "Set `trumps`, or remove it.")
        top, bowers = self._cards("top_trumps"), self._flag("bowers")
        if len(set(top)) < len(top) or (bowers and any(card.rank == 11 for card in top)):
            remedy = "Name each once, and no jack beside `bowers`."
            raise self._broken("top_trumps", "has a card in two places", remedy)
        if len(top) > len(_words(self._given["top_trumps"])):
            remedy = 'Name the cards from high to low, as in "JC JS JH JD".'
            raise self._broken("top_trumps", "does not say which suit is highest", remedy)
        ranks = self._ranks("order", ACE_HIGH, Cards(top))
        return {
            "ranks": ranks,
            "trump_ranks": self._ranks("trump_order", ranks, Cards(top)),
            "top_trumps": tuple(card.number for card in top),
            "bowers": bowers,
        }

    def _opening(self) -> dict[str, Any]:
        trumps, passing = self._trumps, self._passing()
        stick, alone, shows = map(self._flag, ("stick_dealer", "go_alone", "show_leftovers"))
        bidding, calling = self._bidding(), trumps in (_CALLED, _CHOSEN)
        varies = self._may_vary("trumps")
        if trumps == _AUCTION and not bidding:
            raise self._broken("trumps", "go to the highest bidder", "Set `bids` too.")
        if trumps == _CALLED and any(passing):
            raise self._clash("passing", 'trumps = "called"')
        if trumps in _TURNS_UP and shows:
            raise self._clash("show_leftovers", "a card that is turned up for trumps")
        if stick and trumps != _CALLED and not varies:
            raise self._broken("stick_dealer", 'needs trumps = "called"', "Set that, or remove it.")
        if alone and (self._size.team != 2 or not (calling or varies)):
            problem = 'needs sides of two, and trumps that are "called" or "chosen"'
            raise self._broken("go_alone", problem, "Set `teams` and `trumps`, or remove it.")
        if alone and (bidding or self._given["opening_card"]):
            raise self._clash("go_alone", "`bids`" if bidding else "`opening_card`")
        return {
            "turn_up": _TURNS_UP.get(trumps, v.LEFTOVERS if shows else v.NOTHING),
            "trump": int(Suit[trumps.upper()]) if trumps in _TRUMPS[1:5] else NO_SUIT,
            "passing": passing,
            "calling": calling,
            "auction": trumps == _AUCTION,
            "stick": stick,
            "alone": alone and calling,
            "bidding": bidding,
        }

    def _passing(self) -> tuple[int, ...]:
        players = self._size.players
        ways = {"left": 1, "right": players - 1, "across": players // 2, "none": 0}
        named = [self._word("passing", each, ways) for each in _words(self._given["passing"])]
        if "across" in named and players % 2:
            problem = f"has no seat across with {players} players"
            raise self._broken("passing", problem, "Change it or `players`, or make it a property.")
        return tuple(ways[name] for name in named) or (0,)

    def _bidding(self) -> Any:
        bids = self._given["bids"]
        if bids is None or bids is False:
            return None
        if self._given["score"] is None and self._trumps != _AUCTION:
            raise self._broken("bids", "would count for nothing", "Add score(self, deal, seat).")
        if bids is True:
            return v.any_bid
        if callable(bids):
            self._has_method("bids")
            return self._caller.bids
        if not (mask := bid_mask(bids)):
            remedy = "Give True, numbers from 0 to 57 such as range(1, 14), or a method."
            raise self._broken("bids", f"is {shown(bids)}", remedy)
        return lambda deal, seat: mask

    def _duties(self) -> dict[str, Any]:
        found = {}
        for name, (phrase, duty) in _DUTIES.items():
            given = self._given[name]
            if not isinstance(given, bool) and _plain(given) != phrase:
                raise self._broken(name, f"is {shown(given)}", f'Give True, False or "{phrase}".')
            found[name] = v.ALWAYS if given is True else duty if given else v.NEVER
            if found["must_follow"] != v.ALWAYS and given and name != "must_follow":
                raise self._clash(name, f"must_follow = {self._given['must_follow']!r}")
        return found

    def _bans(self) -> dict[str, Any]:
        opening, held = self._cards("opening_card"), _words(self._given["no_lead"])
        if len(opening) > 1:
            raise self._broken("opening_card", "is not one card", 'Name one, such as "2C".')
        if opening and self._trumps == _AUCTION:
            raise self._clash("opening_card", "the highest bidder's lead")
        if self._given["broken_by"] and not held:
            raise self._broken("broken_by", "has nothing to break", "Set `no_lead`, or remove it.")
        cards = [word for word in held if _plain(word) not in ("trump", "trumps")]
        no_lead = self._set("no_lead", cards).mask
        return {
            "opening_card": opening[0].number if opening else v.NO_CARD,
            "no_lead": no_lead,
            "no_trump_lead": len(cards) < len(held),
            "breakers": no_lead | self._set("broken_by", self._given["broken_by"]).mask,
            "no_first": self._set("no_first_trick", self._given["no_first_trick"]).mask,
        }

    def _scoring(self) -> dict[str, Any]:
        points, scores = self._points("points"), self._has_method("score")
        if self._has_method("bags") and not scores:
            raise self._broken("bags", "would count for nothing", "Add score(self, deal, seat).")
        target = self._table.rules["to"] or self._given["to"] or None
        if target is not None and not 0 < (whole(target) or 0) < 2**31:
            raise self._broken("to", f"is {shown(target)}", "Give the score that ends a match.")
        floor = self._given["floor"]
        if floor is not None and (whole(floor) is None or floor >= 0):
            raise self._broken("floor", f"is {shown(floor)}", "Give a score below 0, such as -200.")
        return {
            "score": self._caller.scores if scores else plain_score,
            "keeps_tricks": scores,
            "points": points,
            "trump_points": points | self._points("trump_points"),
            "target": whole(target),
            "floor": whole(floor) if target else None,
            "shrinks": self._flag("shrinks"),
        }

    def _points(self, name: str) -> dict[int, int]:
        """By each card's bit. A rank's and a suit's add up, and a card's own replace them."""
        given = self._given[name] or {}
        remedy = 'Write them like {"A": 11, "hearts": 1, "QS": 13}.'
        if not isinstance(given, Mapping):
            raise self._broken(name, "is not a dict", remedy)
        shared: dict[int, int] = {}
        own: dict[int, int] = {}
        for key, value in given.items():
            if (points := whole(value)) is None or abs(points) > _MOST_POINTS:
                problem = f"has {shown(value)}, and takes whole numbers up to {_MOST_POINTS:,}"
                raise self._broken(name, problem, remedy)
            for word in _words(key):
                cards = self._group(name, word)
                into = own if len(cards) == 1 else shared
                for card in Cards(cards) & self._deck:
                    into[1 << card.number] = into.get(1 << card.number, 0) + points
        return shared | own

    def _read_hand_sizes(self) -> tuple[int, range]:
        rules, players, given = self.variant, self._size.players, self._given["hand_size"]
        turned = rules.turn_up in (v.NEXT_CARD, v.OFFERED_CARD)
        most, least = (len(self._deck) - turned) // players, 1
        if not most:
            raise self._broken("deck", f"is too small for {players} players", "Add some cards.")
        if any(rules.passing):
            least = v.PASSED_CARDS
        usual = given.get(players) if isinstance(given, Mapping) else given
        usual = most if given is None else whole(usual)
        if usual is None or not least <= usual <= most:
            cards = f"{len(self._deck)} cards" + ", one of them turned up" * turned
            remedy = f"Give a number from {least} to {most}." if least <= most else "Add cards."
            problem = f"is {shown(given)}, for {players} players with {cards}"
            raise self._broken("hand_size", problem, remedy)
        if rules.shrinks and (any(rules.passing) or rules.opening_card != v.NO_CARD):
            raise self._clash("shrinks", "`passing`" if any(rules.passing) else "`opening_card`")
        if rules.opening_card != v.NO_CARD and usual * players < len(self._deck):
            problem = f"may not be dealt, as {players} players leave some cards over"
            raise self._broken("opening_card", problem, "Take those out of `deck`, or remove it.")
        if given is None and rules.opening_card == v.NO_CARD:
            return usual, range(least, most + 1)
        return usual, range(usual, usual + 1)

    # The kinds of value.

    def _flag(self, name: str) -> bool:
        if (given := self._given[name]) not in (True, False, None):
            raise self._broken(name, f"is {shown(given)}", "Give True or False.")
        return bool(given)

    def _word(self, name: str, given: Any, known: Iterable[str]) -> str:
        for word in known:
            if _plain(given) == _plain(word):
                return word
        choices = joined((f'"{word}"' for word in known), " or ")
        raise self._broken(name, f"cannot be {shown(given)}", f"Give {choices}.")

    def _has_method(self, name: str) -> bool:
        if (method := self._given[name]) is None:
            return False
        try:
            inspect.signature(method, annotation_format=Format.STRING).bind("deal", "seat")
        except TypeError, ValueError:
            remedy = f"Write def {name}(self, deal, seat)."
            raise self._broken(name, "does not take a deal and a seat", remedy) from None
        return True

    def _ranks(self, name: str, usual: tuple[int, ...], top: Cards) -> tuple[int, ...]:
        """All thirteen. Those that the game has no use for come last."""
        if self._given[name] is None:
            return usual
        words = _words(self._given[name])
        cards = named_cards(self._table, name, words)
        ranks = [int(card.rank) for card in cards[::4]]
        if len(cards) != 4 * len(words) or len(set(ranks)) < len(ranks):
            remedy = 'Give each rank once from high to low, as in "A 10 K Q J 9".'
            raise self._broken(name, f"is {shown(self._given[name])}", remedy)
        if missing := self._deck - top - cards:
            left = " ".join(dict.fromkeys(str(card)[0] for card in reversed(missing)))
            remedy = "Give them their places, or set `deck` to the ranks that the game has."
            raise self._broken(name, f"leaves out {left.replace('T', '10')}", remedy)
        return (*ranks, *(rank for rank in ACE_HIGH if rank not in ranks))

    def _cards(self, name: str) -> list[Card]:
        return [card for word in _words(self._given[name]) for card in self._group(name, word)]

    def _set(self, name: str, given: Any) -> Cards:
        return Cards({card for word in _words(given) for card in self._group(name, word)})

    def _group(self, name: str, word: Any) -> list[Card]:
        """The cards of a suit or of a rank, or one card."""
        if (suit := _suit(word)) is not None:
            cards = [CARDS[card] for card in bits.members(bits.suit_mask(suit))]
        else:
            cards = named_cards(self._table, name, [word])
        if not self._deck & cards and not self._may_vary("deck"):
            raise self._broken(name, f"has {word}, which is not in the deck", "Correct either.")
        return cards

    def _may_vary(self, name: str) -> bool:
        """Whether an attribute is worked out, so that what is idle here may count elsewhere."""
        kept = inspect.getattr_static(type(self._table), name)
        return name in vars(self._table) or isinstance(kept, property)

    def _broken(self, name: str, problem: str, remedy: str) -> GameError:
        return broken(type(self._table), name, problem, remedy)

    def _clash(self, name: str, other: str) -> GameError:
        return self._broken(name, f"cannot go with {other}", "Drop one, or subclass cardsim.Rules.")


def _words(given: Any) -> list[Any]:
    """The parts of a value: the words of a text, the items of a collection, or itself."""
    if given is None or given is False:
        return []
    if isinstance(given, str):
        return [*given.replace(",", " ").split()]
    return list(given) if isinstance(given, Iterable) else [given]


def _plain(given: Any) -> str:
    """A phrase without its capitals and marks, so that an option's `dealers-last` will do."""
    return re.sub(r"[\s_-]+", " ", re.sub("['\u2019]", "", str(given))).strip().lower()


def _suit(word: Any) -> Suit | None:
    with suppress(ValueError):
        return read_suit(word) if isinstance(word, str) else word if type(word) is Suit else None
    return None


def _trumps_word(given: Any) -> Any:
    if (suit := _suit(given)) is not None:
        return suit.name
    return "none" if given is False else given
