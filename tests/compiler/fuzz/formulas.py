"""Random text in the formula language, with a second evaluation of the same tree in mpmath."""

import itertools
import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from random import Random

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.dps = 50
STEP = mp.mpf(10) ** -15  # central differences are then right to about 20 digits
MARGIN = 1e-6  # from a corner or a jump
CLEARANCE = 0.05  # from a pole or the edge of a domain
LARGEST_VALUE = 1000
STARTS = 12


class Unsuitable(Exception):
    """The point is outside the domain, near a corner, or gives a huge value."""


class Level(IntEnum):
    """How tightly an operator binds. Brackets are written only where they are needed."""

    CONDITIONAL = 0
    SUM = 1
    PRODUCT = 2
    NEGATION = 3
    POWER = 4
    ATOM = 5


@dataclass(frozen=True)
class Node:
    """`value(x, i)` takes x as a dict from 1..d. `coordinates(i)` says which of them it reads."""

    text: str
    level: Level
    value: Callable
    coordinates: Callable = lambda i: set()


@dataclass(frozen=True)
class Form:
    text: str
    level: Level
    operands: tuple[Level, ...]  # the loosest that each may be without brackets
    value: Callable


def _apart(a, b, margin=MARGIN):
    if abs(a - b) < margin:
        raise Unsuitable
    return a


def _inside(a, low, high=np.inf):
    if not low + CLEARANCE < a < high - CLEARANCE:
        raise Unsuitable
    return a


def _less(a, b):
    return _apart(a, b) < b


def _floor(a):
    return mp.floor(_apart(a, mp.nint(a)))


def _pole(a):
    return _apart(a, 0, CLEARANCE)


def _call(text, value):
    return Form(text, Level.ATOM, (Level.CONDITIONAL,) * text.count("{}"), value)


_DIFFERENCE = Form("{} - {}", Level.SUM, (Level.SUM, Level.PRODUCT), operator.sub)
_PRODUCT = Form("{}*{}", Level.PRODUCT, (Level.PRODUCT, Level.NEGATION), operator.mul)
_ARITHMETIC = [
    _DIFFERENCE,
    _PRODUCT,
    Form("{} + {}", Level.SUM, (Level.SUM, Level.PRODUCT), operator.add),
    Form("{} * {}", Level.PRODUCT, (Level.PRODUCT, Level.NEGATION), operator.mul),
    Form("{} / {}", Level.PRODUCT, (Level.PRODUCT, Level.NEGATION), lambda a, b: a / _pole(b)),
    Form("{} / (1 + {}^2)", Level.PRODUCT, (Level.PRODUCT, Level.ATOM), lambda a, b: a / (1 + b**2)),
    Form("-{}", Level.NEGATION, (Level.POWER,), operator.neg),
    Form("{}^2", Level.POWER, (Level.ATOM,), lambda a: a**2),
    Form("{}**3", Level.POWER, (Level.ATOM,), lambda a: a**3),
    Form("{}^-2", Level.POWER, (Level.ATOM,), lambda a: _pole(a) ** -2),
    Form("2^{}", Level.POWER, (Level.NEGATION,), lambda a: 2**a),
    Form("(2 + sin({}))^{}", Level.POWER, (Level.CONDITIONAL, Level.NEGATION), lambda a, b: (2 + mp.sin(a)) ** b),
]
_SMOOTH = [
    _call("sin({})", mp.sin),
    _call("cos({})", mp.cos),
    _call("tan({})", lambda a: mp.sin(a) / _pole(mp.cos(a))),
    _call("exp({})", mp.exp),
    _call("expm1({})", mp.expm1),
    _call("sinh({})", mp.sinh),
    _call("cosh({})", mp.cosh),
    _call("tanh({})", mp.tanh),
    _call("atan({})", mp.atan),
    _call("asin(0.4 * ({}))", lambda a: mp.asin(_inside(0.4 * a, -1, 1))),
    _call("acos(0.4 * ({}))", lambda a: mp.acos(_inside(0.4 * a, -1, 1))),
    _call("sqrt(({}) + 3)", lambda a: mp.sqrt(_inside(a + 3, 0))),
    _call("log(({}) + 3)", lambda a: mp.log(_inside(a + 3, 0))),
    _call("ln(1 + exp({}))", lambda a: mp.log(1 + mp.exp(a))),
    _call("log1p(({})^2)", lambda a: mp.log(1 + a**2)),
    _call("log2(cosh({}))", lambda a: mp.log(mp.cosh(a), 2)),
    _call("log10(2 + cos({}))", lambda a: mp.log(2 + mp.cos(a), 10)),
]
_WITH_CORNERS = [
    _call("abs({})", lambda a: abs(_apart(a, 0))),
    _call("sign({})", lambda a: mp.sign(_apart(a, 0))),
    _call("floor({})", _floor),
    _call("ceil({})", lambda a: _floor(a) + 1),
    _call("round({})", lambda a: _floor(a + 0.5)),
    _call("min({}, {})", lambda a, b: a if _less(a, b) else b),
    _call("max({}, {}, 0.1)", lambda a, b: max(_apart(_apart(a, b), 0.1), _apart(b, 0.1), 0.1)),
    Form("abs({})^1.5", Level.POWER, (Level.CONDITIONAL,), lambda a: abs(_pole(a)) ** 1.5),
    Form("{} % 0.7", Level.PRODUCT, (Level.PRODUCT,), lambda a: a - 0.7 * _floor(a / 0.7)),
    Form("{} // 0.7", Level.PRODUCT, (Level.PRODUCT,), lambda a: _floor(a / 0.7)),
    Form("({} >= 0.2) * {}", Level.PRODUCT, (Level.SUM, Level.NEGATION), lambda a, b: 0 if _less(a, 0.2) else b),
    Form("{} if {} < 0 else {}", Level.CONDITIONAL, (Level.SUM,) * 3, lambda a, b, c: a if _less(b, 0) else c),
    Form(
        "{} if -1 < {} <= 0.5 else 0.3",
        Level.CONDITIONAL,
        (Level.SUM,) * 2,
        lambda a, b: a if _less(-1, b) and _less(b, 0.5) else 0.3,
    ),
    Form(
        "{} if {} > 0 or not {} > -0.5 else 1",
        Level.CONDITIONAL,
        (Level.SUM,) * 3,
        lambda a, b, c: a if _less(0, b) or _less(c, -0.5) else 1,
    ),
    # The branch that is not taken is NaN.
    Form(
        "sqrt({0}) if {0} > 0 else {1}",
        Level.CONDITIONAL,
        (Level.SUM,) * 2,
        lambda a, b: mp.sqrt(a) if _pole(a) > 0 else b,
    ),
]


def _bracketed(node, loosest):
    return node.text if node.level >= loosest else f"({node.text})"


def _applied(form, operands):
    def value(x, i):
        result = mp.mpf(form.value(*[operand.value(x, i) for operand in operands]))
        if abs(result) > LARGEST_VALUE:
            raise Unsuitable
        return result

    def coordinates(i):
        return set().union(*[operand.coordinates(i) for operand in operands])

    texts = [_bracketed(operand, level) for operand, level in zip(operands, form.operands, strict=True)]
    return Node(form.text.format(*texts), form.level, value, coordinates)


def _constant(text, number):
    return Node(text, Level.ATOM, lambda x, i: mp.mpf(number))


def _coordinate(k):
    return Node(f"x{k}", Level.ATOM, lambda x, i: x[k], lambda i: {k})


def _indexed(offset):
    text = f"x[i{offset:+}]" if offset else "x[i]"
    return Node(text, Level.ATOM, lambda x, i: x[i + offset], lambda i: {i + offset})


def _tree(random, depth, variables, constants):
    """A random expression in which no operation has constant operands alone."""
    if depth == 0:
        return random.choice(variables)
    (forms,) = random.choices([_ARITHMETIC, _SMOOTH, _WITH_CORNERS], weights=[5, 3, 2])
    form = random.choice(forms)
    operands = [_tree(random, depth - 1, variables, constants)]
    while len(operands) < len(form.operands):
        if random.random() < 0.3:
            operands.append(random.choice(constants))
        else:
            operands.append(_tree(random, random.randrange(depth), variables, constants))
    random.shuffle(operands)
    return _applied(form, operands)


def _product_over_coordinates(factor, d):
    """The factor is squeezed to stay near 1."""
    return Node(
        f"prod(1 + tanh({factor.text}) / 2)",
        Level.ATOM,
        lambda x, _: mp.fprod(1 + mp.tanh(factor.value(x, i)) / 2 for i in range(1, d + 1)),
        lambda _: set(range(1, d + 1)),
    )


@dataclass(frozen=True)
class Term:
    """One summand of f, with the value of i if it is part of a sum(...)."""

    node: Node
    i: int | None = None
    weight: float = 1

    def at(self, x, *moves):
        """Its value after some moves, each a coordinate and a number of steps."""
        moved = dict(x)
        for k, steps in moves:
            moved[k] += steps * STEP
        return self.weight * self.node.value(moved, self.i)


@dataclass(frozen=True)
class Formula:
    text: str
    d: int
    parameters: dict
    terms: list[Term]

    def suits(self, point):
        x = _numbered(point)
        try:
            for term in self.terms:
                term.at(x)
        except Unsuitable:
            return False
        return True

    def derivatives(self, point):
        """f, its gradient and its Hessian. They are taken term by term, since each has few coordinates."""
        x = _numbered(point)
        f, gradient, hessian = 0.0, np.zeros(self.d), np.zeros((self.d, self.d))
        for term in self.terms:
            centre, used = term.at(x), sorted(term.node.coordinates(term.i))
            f += float(centre)
            bends = {}
            for k in used:
                up, down = term.at(x, (k, 1)), term.at(x, (k, -1))
                bends[k] = (up - 2 * centre + down) / STEP**2
                gradient[k - 1] += float((up - down) / (2 * STEP))
                hessian[k - 1, k - 1] += float(bends[k])
            for j, k in itertools.combinations(used, 2):
                diagonal = (term.at(x, (j, 1), (k, 1)) - 2 * centre + term.at(x, (j, -1), (k, -1))) / STEP**2
                mixed = float((diagonal - bends[j] - bends[k]) / 2)
                hessian[j - 1, k - 1] += mixed
                hessian[k - 1, j - 1] += mixed
        return f, gradient, hessian

    def starts(self):
        """The values of the sweep variable k whose points suit the formula."""
        return [k for k in range(1, STARTS + 1) if self.suits(start(k, self.d))]


START = "1.4 * sin(k * i + i^2 + k^2)"


def start(k, d):
    """The point that `START` gives."""
    i = np.arange(1, d + 1)
    return 1.4 * np.sin(k * i + i**2 + k**2)


def _numbered(point):
    return {k: mp.mpf(float(value)) for k, value in enumerate(point, start=1)}


def _constants(a):
    return [_constant("2", 2), _constant("0.35", 0.35), _constant("pi", np.pi), _constant("e", np.e), _constant("A", a)]


def _assembled(parts, terms, d, parameters):
    text = " + ".join(parts)
    used = {name: value for name, value in parameters.items() if name in text}  # only their names are capitals
    return Formula(text, d, used, terms)


def _short(random):
    """A few deep terms in few variables, some of them sums or products over the coordinates."""
    d = random.randint(1, 5)
    parameters = {"A": round(random.uniform(-2, 2), 2), "C": [round(random.uniform(-2, 2), 2) for _ in range(d)]}
    constants = _constants(parameters["A"])
    of_i = [
        Node("i", Level.ATOM, lambda x, i: mp.mpf(i)),
        Node("C[i]", Level.ATOM, lambda x, i: mp.mpf(parameters["C"][i - 1])),
        _constant("d", d),
    ]
    parts, terms = [], []
    for kind in random.choices(["plain", "sum", "chain", "product"], weights=[4, 2, 2, 1], k=4):
        if kind == "sum":
            node = _tree(random, 3, [_indexed(0)], constants + of_i)
            parts.append(f"sum({node.text})")
            terms += [Term(node, i) for i in range(1, d + 1)]
        elif kind == "chain" and d > 2:
            node = _tree(random, 3, [_indexed(-1), _indexed(0), _indexed(1), _coordinate(1)], constants + of_i)
            parts.append(f"sum({node.text}, 2, d - 1)")
            terms += [Term(node, i) for i in range(2, d)]
        elif kind == "product":
            node = _product_over_coordinates(_tree(random, 1, [_indexed(0)], constants + of_i), d)
            parts.append(node.text)
            terms.append(Term(node))
        else:
            node = _tree(random, 3, [_coordinate(k) for k in range(1, d + 1)], constants)
            parts.append(_bracketed(node, Level.PRODUCT))
            terms.append(Term(node))
    return _assembled(parts, terms, d, parameters)


def _long(random):
    """A few kinds of term, each written out for many coordinates with its own weight, in a shuffled order."""
    d, parameters = random.randint(10, 30), {"A": round(random.uniform(-2, 2), 2)}
    terms = []
    for stride, reach in [(1, 0), (1, 1), (3, random.randint(2, 5))]:
        kind = random.random()  # as a seed, it gives the same tree at each coordinate
        for k in range(1, d + 1, stride):
            variables = [_coordinate(k)]
            if reach:
                pair = [_coordinate(k), _coordinate((k - 1 + reach) % d + 1)]
                variables = [_applied(_DIFFERENCE, pair), _applied(_PRODUCT, pair)]
            node = _tree(Random(kind), 1 if reach else 2, variables, _constants(parameters["A"]))
            terms.append(Term(node, weight=random.choice([1, 1, round(random.uniform(-2, 2), 1)])))
    if random.random() < 0.5:
        random.shuffle(terms)
    parts = []
    for term in terms:
        text = _bracketed(term.node, Level.NEGATION)
        parts.append(text if term.weight == 1 else f"{term.weight} * {text}")
    return _assembled(parts, terms, d, parameters)


def random_formula(seed, long=False):
    """The first formula of this seed that suits at least half of the starts."""
    random = Random(seed)
    while True:
        formula = _long(random) if long else _short(random)
        if len(formula.starts()) >= STARTS / 2:
            return formula
