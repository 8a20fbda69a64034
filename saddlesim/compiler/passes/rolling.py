"""Rolls the alike terms of a long, written-out sum or product back into a loop.

`x1^2 + sin(x1) * x2 + x2^2 + sin(x2) * x3 + ...` becomes `sum(x^2) + sum(sin(x[a]) * x[b])`. The time to
compile grows with the number of nodes, and each derivative multiplies that number.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from functools import reduce as fold
from typing import NamedTuple

import numpy as np

from saddlesim.compiler.graph import REAL, Node, apply, in_order, with_inputs
from saddlesim.compiler.operations.elementwise import Map
from saddlesim.compiler.operations.functions import POWER, WHOLE_POWER
from saddlesim.compiler.operations.indexing import Gather, broadcast, concatenate, gather
from saddlesim.compiler.operations.reductions import product, reduce

_FEWEST_TERMS = 5  # fewer are quicker written out
_DEEPEST = 40  # terms are compared to this depth, which bounds the recursion
_CHAINS: dict[object, np.ufunc] = {np.add: np.add, np.subtract: np.add, np.multiply: np.multiply}


class _Term(NamedTuple):
    node: Node
    is_subtracted: bool = False


def _chain_of(node: Node) -> np.ufunc | None:
    """`np.add` for a sum or a difference of single reals, `np.multiply` for their product, and otherwise None."""
    if node.shape or node.dtype != REAL or not isinstance(node.operation, Map):
        return None
    return _CHAINS.get(node.operation.function.meaning)


def _is_entry(node: Node) -> bool:
    return isinstance(node.operation, Gather) and node.inputs[1].known is not None


class _Forms:
    """Numbers each single value by its form: two with one number differ only in their leaves."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._forms: dict[Node, int] = {}
        self._depths: dict[Node, int] = {}

    def _number(self, description: Hashable) -> int:
        return self._numbers.setdefault(description, len(self._numbers))

    def is_leaf(self, node: Node) -> bool:
        return self._depths[node] == 0

    def _add(self, node: Node) -> None:
        operation = node.operation
        depth = 1 + max(self._depths[earlier] for earlier in node.inputs) if isinstance(operation, Map) else 0
        if not isinstance(operation, Map) or depth > _DEEPEST:
            self._depths[node], self._forms[node] = 0, self._number(node.dtype)
            return
        # A constant exponent decides how a power is computed, so it is part of the form.
        exponent = node.inputs[1].uniform if operation.function in (POWER, WHOLE_POWER) else None
        inputs = [self._forms[earlier] for earlier in node.inputs]
        self._depths[node], self._forms[node] = depth, self._number((operation, exponent, *inputs))

    def of(self, term: Node) -> int:
        for node in in_order([term], lambda node: node.inputs if isinstance(node.operation, Map) else (), self._forms):
            self._add(node)
        return self._forms[term]


def _as_vector(terms: Sequence[Node], forms: _Forms) -> Node:
    """One vector whose entries are these single values of one form."""

    @cache
    def joined(nodes: tuple[Node, ...]) -> Node:
        first = nodes[0]
        if all(node is first for node in nodes):
            return first
        if not forms.is_leaf(first):
            return apply(first.operation, *map(joined, zip(*(node.inputs for node in nodes), strict=True)))
        if all(map(_is_entry, nodes)) and all(node.inputs[0] is first.inputs[0] for node in nodes):
            return gather(first.inputs[0], concatenate([node.inputs[1] for node in nodes]))
        return concatenate(nodes)

    return broadcast(joined(tuple(terms)), (len(terms),))


def _rolled_chain(chain: np.ufunc, terms: list[_Term], forms: _Forms) -> Node | None:
    """The sum or the product of the terms, or None if too few of them are alike."""
    groups: dict[tuple[int, bool], list[_Term]] = defaultdict(list)
    for term in terms:
        groups[forms.of(term.node), term.is_subtracted].append(term)
    if max(map(len, groups.values())) < _FEWEST_TERMS:
        return None
    values = []
    for group in groups.values():
        nodes = [term.node for term in group]
        if len(group) >= _FEWEST_TERMS:
            vector = _as_vector(nodes, forms)
            nodes = [reduce(np.add, vector) if chain is np.add else product(vector)]
        values += [-node if group[0].is_subtracted else node for node in nodes]
    return fold(chain, values)


def rolled(output: Node) -> Node:
    """The same value, but for the order in which long sums and products are rounded."""
    nodes = in_order([output])
    uses = Counter(earlier for node in nodes for earlier in node.inputs)
    links = {  # the partial sums and products that only the rest of their chain needs
        earlier
        for node in nodes
        for earlier in node.inputs
        if _chain_of(node) and _chain_of(earlier) is _chain_of(node) and uses[earlier] == 1
    }
    new: dict[Node, Node] = {}
    forms = _Forms()

    def terms_of(end: Node) -> list[_Term]:
        terms, pending = [], [_Term(end)]
        while pending:
            node, is_subtracted = pending.pop()
            if node is end or node in links:
                assert isinstance(node.operation, Map)
                subtracts = node.operation.function.meaning is np.subtract
                pending += [_Term(node.inputs[1], is_subtracted != subtracts), _Term(node.inputs[0], is_subtracted)]
            else:
                terms.append(_Term(new[node], is_subtracted))
        return terms

    for node in nodes:
        chain = None if node in links else _chain_of(node)
        loop = None if chain is None else _rolled_chain(chain, terms_of(node), forms)
        new[node] = with_inputs(node, [new[earlier] for earlier in node.inputs]) if loop is None else loop
    return new[output]
