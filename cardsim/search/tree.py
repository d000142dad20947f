"""Single-observer information-set Monte Carlo tree search (Cowling, Powley and Whitehouse)."""

from math import inf, log, sqrt
from numbers import Real
from typing import Final, SupportsFloat, SupportsIndex, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.arguments import Given, expect, shown
from cardsim.core.moves import LISTED, Answer
from cardsim.core.position import OVER, WIN, Position
from cardsim.core.rng import Rng
from cardsim.core.view import View
from cardsim.search.budget import check_iterations
from cardsim.search.rollouts import play_randomly
from cardsim.search.sampling import Sampler

_GRAIN: Final = 65536.0
_MOST_NODES: Final = 2_000_000  # About 200 MB. A longer search refines the nodes that it has.
_TABLED: Final = 4096  # Most nodes are offered fewer times than this, so it saves most logarithms.


@final
class _Spreads:
    """The square of the exploration term, for a node with one visit and some number of offers."""

    def __init__(self, exploration: float, iterations: int) -> None:
        self._scale: Final = exploration * exploration
        self._size: Final[i64] = min(iterations, _TABLED)
        self._table: Final = [self._work_out(offers) for offers in range(self._size)]

    def of(self, offers: i64) -> float:
        """The spread after that many offers."""
        return self._table[offers] if offers < self._size else self._work_out(offers)

    def _work_out(self, offers: i64) -> float:
        return self._scale * _log(offers + 1)


@final  # Not `acyclic`, because a tree is freed recursively and may be deep.
class _Node:
    """A move in the tree, and how it has gone for the seat that makes it."""

    def __init__(self, seat: i64, move: i64, sibling: _Node | None) -> None:
        self.seat: Final = seat
        self.move = move
        self.sibling: Final = sibling
        self.child: _Node | None = None
        self.tried: i64 = 0  # The moves of the children, as a mask.
        self.listed: dict[object, _Node] | None = None  # The children, by seat and LISTED move.
        self.offers: i64 = 0  # How often the move was legal when its parent was visited.
        self.visits = 0.0
        self.wins = 0.0

    def expand(self, seat: i64, move: i64, legal: i64) -> _Node:
        """Adds a child for a move that has not been tried."""
        self.tried |= bits.bit(move)
        added = _Node(seat, move, self.child)
        self.child = added
        child: _Node | None = added
        while child is not None:
            child.offers += legal >> child.move & 1
            child = child.sibling
        return added

    def select(self, legal: i64, spreads: _Spreads) -> _Node:
        """The legal child with the highest upper confidence bound."""
        best, highest = self, -1.0
        child = self.child
        while child is not None:
            if legal >> child.move & 1:
                bound = child.offer(spreads)
                if bound > highest:
                    best, highest = child, bound
            child = child.sibling
        return best

    def among(self, position: Position, spreads: _Spreads, rng: Rng) -> _Node:
        """`expand` or `select`, for moves whose numbers change from one deal to the next."""
        children, seat, moves = self.listed or {}, position.turn, position._listed()
        best, highest = self, -1.0
        untried: list[int] = []
        for number, move in enumerate(moves):
            child = children.get((seat, move))
            if child is None:
                untried.append(number)
            elif (bound := child.offer(spreads)) > highest:
                best, highest, child.move = child, bound, number
        if untried:
            number = untried[rng._below(len(untried))]
            best = children[seat, moves[number]] = self.child = _Node(seat, number, self.child)
            best.offers, self.listed = 1, children
        return best

    def offer(self, spreads: _Spreads) -> float:
        """Counts an offer, and returns the upper confidence bound before it."""
        self.offers += 1
        return self.wins / self.visits + sqrt(spreads.of(self.offers - 1) / self.visits)

    def favourite(self) -> _Node:
        """The child with the most visits, and among those the most wins."""
        best = child = self.child
        assert best is not None
        while child is not None:
            if (child.visits, child.wins) > (best.visits, best.wins):
                best = child
            child = child.sibling
        return best


def ismcts(
    view: Given[View], iterations: SupportsIndex = 1000, exploration: SupportsFloat = 0.7
) -> Answer:
    """The move that a tree search visits most, with a new deal and a random rollout each iteration.

    Every seat in the tree picks by UCB for its share of the win, or in a game of points its lead.
    """
    seen, deals = expect(view, View), check_iterations(iterations)
    if not isinstance(exploration, Real) or not 0 <= float(exploration) < inf:
        raise ValueError(f"exploration must be a number from 0 up, not {shown(exploration)}.")
    sampler, rng, spreads = Sampler(seen), seen.rng, _Spreads(float(exploration), deals)
    root = _Node(seen.seat, 0, None)
    room: i64 = _MOST_NODES
    path = [root]  # By depth. One list serves every iteration.
    for _ in range(deals):
        position, node = sampler.sample(), root
        depth: i64 = 0
        while position.turn != OVER:
            legal = position._legal()
            untried = legal & ~node.tried
            if position.kind == LISTED:
                if not room and node is not root:
                    break
                node = node.among(position, spreads, rng)
                untried = i64(not node.visits)
                room -= untried
            elif untried:
                if not room:
                    break
                room -= 1
                node = node.expand(position.turn, rng._pick(untried), legal)
            else:
                node = node.select(legal, spreads)
            position._advance(node.move)
            depth += 1
            if depth < len(path):
                path[depth] = node
            else:
                path.append(node)
            if untried:
                break
        winners = play_randomly(position, rng)
        while node is not root:
            node.visits += 1.0
            node.wins += float(position._reward(node.seat, winners)) / WIN
            depth -= 1
            node = path[depth]
    return seen._answer(root.favourite().move)


def quick_ismcts(view: View) -> Answer:
    """The plain search whose play a champion learns to read."""
    return ismcts(view, 250)


def _log(number: int) -> float:
    # Platforms disagree about a logarithm's last bit, and that could change a move.
    return int(log(number) * _GRAIN) / _GRAIN
