"""A made-up game: every shuffle, lot and secret move in it, and what comes of playing it."""

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.rng import Rng
from cardsim.games.custom.copying import Copier, Swapper
from cardsim.games.custom.guard import GUARD
from cardsim.games.custom.guessing.clues import FAILED, Clue, Gap, card_mask, illegal, without
from cardsim.games.custom.shuffler import Shuffler
from cardsim.games.custom.state import Setup
from cardsim.games.custom.values import place_of, same

type Swap = tuple[int, int]  # See cardsim.games.custom.copying.
BEFORE_ALL: Final = -1
_NEVER: Final = 1 << 30
_HAND: Final = 13  # Shuffling no more cards than this is like drawing one by lot.


@final
class World:
    """All that is hidden from step `start` on, when the game's state was `base`. Keys are steps."""

    def __init__(self, base: Any, start: i64, known: i64) -> None:
        self.base = base
        self.start: Final = start
        self.known: Final = known  # The cards that had been shown by then.
        self.orders: dict[int, list[list[Card]]] = {}  # What each shuffle of cards gave.
        self.seeds: dict[int, int] = {}  # For any other chance.
        self.secrets: dict[int, Any] = {}

    def since(self, step: i64, base: Any, known: i64) -> World:
        """A copy that starts at that step, from that state."""
        world = World(base, step, known)
        world.orders = {at: each for at, each in self.orders.items() if at >= step}
        world.seeds = {at: each for at, each in self.seeds.items() if at >= step}
        world.secrets = {at: each for at, each in self.secrets.items() if at >= step}
        return world

    def copy(self) -> World:
        """The same, to be changed."""
        return self.since(self.start, self.base, self.known)

    def shuffled(self, step: int) -> i64:
        """The mask of the cards that were shuffled in a step."""
        mask: i64 = 0
        for order in self.orders.get(step, []):
            mask |= card_mask(order)
        return mask

    def shuffles(self, step: i64) -> list[tuple[int, int]]:
        """Each step up to that one which shuffled, with its mask, latest first."""
        return [(at, self.shuffled(at)) for at in sorted(self.orders, reverse=True) if at <= step]

    def shown(self, clues: list[Clue], step: i64) -> i64:
        """The mask of the cards that have been shown by a step, and not been shuffled since."""
        known = self.known
        for at in range(self.start, step + 1):
            known = known & ~self.shuffled(at) | clues[at].shown
        return known

    def swapped(self, swaps: list[Swap], step: i64, doubles: i64, flipped: i64) -> World:
        """A world in which those cards have changed places by that step.

        Two cards change places in the last shuffle that had them both, and until the next.
        """
        shuffles = self.shuffles(_NEVER)
        groups: dict[tuple[int, int], list[Swap]] = {}
        for swap in swaps:
            both = i64(1) << swap[0] % 52 | i64(1) << swap[1] % 52
            since, until = BEFORE_ALL, _NEVER
            for at, mask in shuffles:
                if both & ~i64(mask) == 0:
                    since, until = (since, at) if at > step else (max(since, at), until)
            groups.setdefault((since, until), []).append(swap)
        world = self.copy()
        for (since, until), group in groups.items():
            if since == BEFORE_ALL:
                world.base = Swapper(group, doubles, flipped).state(world.base, world.base.rng)
            for at in list(world.orders):
                if since <= at < until:
                    world.orders[at] = Swapper(group, doubles, flipped).copy(world.orders[at])
            for at in list(world.secrets):
                if since < at <= until:
                    world.secrets[at] = Swapper(group).copy(world.secrets[at])
        return world

    def choices(self, step: i64) -> list[int]:
        """The steps up to that one which had a lot or a secret move, in order."""
        drawn = [at for at in self.orders if self._drew_a_card(at)]
        return sorted([at for at in {*self.seeds, *self.secrets, *drawn} if at <= step])

    def retold(self, swap: Swap, since: int) -> World:
        """A world whose secret moves from that step on have one card in place of the other."""
        world = self.copy()
        for at, move in self.secrets.items():
            if at >= since:
                world.secrets[at] = Swapper([(swap[0] % 52, swap[1] % 52)]).copy(move)
        return world

    def reopened(self, step: int, luck: Rng) -> World:
        """A world in which one of the things that were chosen in that step is open again."""
        world = self.copy()
        kinds: list[dict[int, Any]] = [world.seeds, world.secrets]
        kinds += [world.orders] if self._drew_a_card(step) else []
        del luck.choice([kind for kind in kinds if step in kind])[step]
        return world

    def _drew_a_card(self, step: int) -> bool:
        return step in self.orders and len(self.orders[step][0]) <= _HAND


@final
@mypyc_attr(acyclic=True)
class _Stacker(Shuffler):
    """The game's `rng` in a replay. Shuffled cards come out as the world has them."""

    __slots__ = ("given", "luck", "made")

    def __init__(self, luck: Rng, pack: i64) -> None:
        super().__init__(0, pack)
        self.luck = luck
        self.given: list[list[Card]] = []
        self.made: list[list[Card]] = []

    def choice(self, options: Any) -> Any:
        cards = list(options) if isinstance(options, Cards | list | tuple) else []
        if not (cards and isinstance(cards[0], Card)):
            return super().choice(options)
        self.mix(cards)
        return cards[0]

    def mix(self, items: list[Any]) -> None:
        if not all(isinstance(item, Card) for item in items):
            return super().mix(items)
        old = self.given[len(self.made)] if len(self.made) < len(self.given) else []
        new = without(items, old)
        if new or len(old) != len(items):  # As many cards as can keep their places do.
            self.luck.shuffle_list(new)
            gone = without(old, items)
            kept: list[Card] = []
            for card in old:
                if card not in gone:
                    kept.append(card)
                    continue
                gone.remove(card)
                if new:
                    kept.append(new.pop())
            old = kept + new
        items[:] = old
        return self.made.append(old)


@final
class Replay:
    """How far a world agrees with the clues."""

    def __init__(self, world: World, step: i64, state: Any, gap: Gap) -> None:
        self.world: Final = world
        self.step: Final = step  # The first that differs, or else the last.
        self.state: Final = state  # After it.
        self.gap: Final = gap

    def is_behind(self, other: Replay) -> bool:
        """Whether it is further from fitting."""
        return self.step < other.step if self.step != other.step else self.gap.size > other.gap.size


@final
class Replayer:
    """Plays worlds through. What a world leaves open is chosen by `luck`, and noted in it."""

    def __init__(self, setup: Setup, clues: list[Clue], luck: Rng) -> None:
        self.setup: Final = setup
        self.clues: Final = clues
        self.luck: Final = luck
        self.work: i64 = 0  # How many steps it has played.
        self._stacker: Final = _Stacker(luck, len(setup.pack))

    def play(self, world: World, last: i64) -> Replay:
        """Plays from the world's start up to step `last`, or to the first that differs."""
        return self.play_on(world, world.base, world.start, last)

    def play_on(self, world: World, before: Any, step: i64, last: i64) -> Replay:
        """The same from a later step, given the state before it."""
        state, gap = Copier().state(before, self._stacker), Gap()
        while step <= last:
            self.work += 1
            GUARD.enter()
            try:
                gap = self._step(world, state, step)
            except Exception, SystemExit:  # With cards swapped in mid-game, it may make no sense.
                gap = Gap(FAILED)
            GUARD.leave()
            if gap.size:
                break
            step += 1
        return Replay(world, min(step, last), state, gap)

    def _step(self, world: World, state: Any, step: int) -> Gap:
        setup, clue, stacker = self.setup, self.clues[step], self._stacker
        seed = world.seeds[step] if step in world.seeds else int(self.luck.word() >> 2)
        stacker.state, stacker.given, stacker.made = seed, world.orders.get(step, []), []
        if step:
            moves = setup.moves(state)
            place = self._place(world, state, step, moves)
            if place < 0:
                return illegal(clue.move, moves, setup.hand(state, self.clues[step - 1].turn))
            state.play(moves[place])
        else:
            setup.deal(state)
        if stacker.made:
            world.orders[step] = stacker.made
        elif stacker.given:
            del world.orders[step]
        if stacker.state != seed:
            world.seeds[step] = seed
        gap, turn = Gap(), setup.turn(state)
        gap.add(clue.news, setup.news(state))
        gap.add_turn(clue.turn, turn)
        if clue.sight is not None and gap.is_on_course:
            gap.add(clue.sight[0], setup.hand(state, turn))
            gap.add(clue.sight[1], setup.visible(state, turn))
            gap.add_moves(clue.sight[2], setup.moves(state))
        return gap

    def _place(self, world: World, state: Any, step: int, moves: list[Any]) -> int:
        """Which of the moves the step's clue stands for, or -1."""
        clue = self.clues[step]
        if clue.is_own or not self.setup.has_secrets:
            return place_of(clue.move, moves)
        place = place_of(world.secrets[step], moves) if step in world.secrets else -1
        if place >= 0 and same(self.setup.public(state, moves[place]), clue.move):
            return place
        places = [n for n, m in enumerate(moves) if same(self.setup.public(state, m), clue.move)]
        if not places:
            return -1
        place = self.luck.choice(places)
        if len(places) > 1:
            world.secrets[step] = moves[place]
        return place
