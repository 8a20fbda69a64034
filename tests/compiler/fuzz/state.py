"""Random nested state of a generated component, and statements that change it."""

from dataclasses import dataclass, field

CONTAINERS = """\
Pair = namedtuple("Pair", "first second")


@dataclass
class Box:
    first: object
    second: object


@dataclass(frozen=True)
class Sealed:
    first: object
    second: object
"""
_FIELDS = ("first", "second")


@dataclass(frozen=True)
class Kind:
    """What a leaf holds. In the forms, {old} is the leaf, {u} a real vector and {s} a real number."""

    initial: list[str]
    assigned: list[str]  # new values, none of which shares memory with anything
    in_place: list[str]  # statements on a second name, `leaf`; a number has none
    augmented: list[str]  # what may follow the leaf itself


REAL_VECTOR = Kind(
    ["np.zeros(self.d)", "np.ones(self.d)", "here.x.copy()", "0.5 * here.gradient", "np.linspace(0, 1, self.d)"],
    [
        "self.rate * {old} + (1 - self.rate) * {u}",
        "np.maximum({old}, {u})",
        "np.where({u} > 0.13, {old}, {s})",
        "np.roll({old}, 1) + {u}",
        "np.concatenate([{old}[1:], [{s}]])",
        "np.cumsum({u}) / self.d - 0.5 * {old}",
        "np.sort({u})",
        "{u}[::-1].copy()",
    ],
    [
        "leaf[0] = {s}",
        "leaf[::2] *= self.rate",
        "leaf[1:] = leaf[:-1]; leaf[0] = {s}",
        "leaf[:] = leaf[::-1] + {u}",
        "leaf[{u} > 0.13] = {s}",
        "leaf[np.argmax({x})] += {s}",
        "np.multiply(leaf, self.rate, out=leaf); leaf += {u}",
        "decay(leaf, {u}, self.rate)",
    ],
    ["+= {u}", "*= np.cos({u})", "-= {s}"],
)
REAL_MATRIX = Kind(
    ["np.zeros((2, self.d))", "np.outer([1.0, -1.0], here.x)", "np.ones((self.d, 2)).T"],
    ["np.stack([{u}, {old}[0]])", "self.rate * {old} + {u}", "np.tanh({old} @ {old}.T) @ {old} / 2 + {s}"],
    ["leaf[1] = leaf[0]; leaf[0] = {u}", "leaf[:, -1] += {s}", "leaf[[0, 1]] = leaf[[1, 0]] + {u}", "leaf.T[0] = {s}"],
    ["+= {u}", "*= self.rate"],
)
REAL = Kind(
    ["0.0", "1.0", "0", "here.f", "self.rate"],
    ["self.rate * {old} + {s}", "np.minimum({old}, {s})", "np.where({s} > 0.13, {old}, 0.5)", "1.0 * {s}"],
    [],
    ["+= {s}", "*= np.cos({s})"],
)
INTEGER_VECTOR = Kind(
    ["np.zeros(self.d, dtype=int)", "np.arange(self.d)"],
    ["np.where({u} > 0.13, {old} + 1, 0)", "({old} + 3) // 2 - ({u} < 0.13)", "np.argsort({x})"],
    ["leaf[{u} > 0.13] += 2", "leaf[np.argmin({x})] -= 1", "leaf[0] = 3 * {s} + 0.13"],
    ["+= {u} > 0.13", "-= 1"],
)
INTEGER = Kind(
    ["0", "3"],
    ["({old} + 1) % 3", "{old} + np.sum({u} > 0.13)", "np.argmax({x})", "np.where({s} > 0.13, 0, {old} - 1)"],
    [],
    ["+= 1"],
)
BOOLEAN_VECTOR = Kind(
    ["np.zeros(self.d, dtype=bool)", "here.x > 0"],
    ["{u} > 0.13", "~{old}", "{old} ^ ({u} < 0.13)", "{old} + ({u} > 0.61)"],
    ["leaf[0] = {s} > 0.13", "leaf[{u} > 0.13] = False", "np.logical_not(leaf, out=leaf)"],
    ["|= {u} > 0.61", "^= {u} > 0.13"],
)
BOOLEAN = Kind(
    ["False", "np.True_"],
    ["np.logical_not({old})", "{old} ^ ({s} > 0.13)", "np.any({u} > 0.61)"],
    [],
    ["|= {s} > 0.61"],
)
KINDS = [REAL_VECTOR, REAL_MATRIX, REAL, INTEGER_VECTOR, INTEGER, BOOLEAN_VECTOR, BOOLEAN]


def _random_kind(random):
    return random.choices(KINDS, weights=[5, 1, 2, 1, 1, 1, 1])[0]


@dataclass(eq=False)
class Place:
    """A leaf, which has a `kind`, or a container of two places."""

    path: str  # such as self.s0["first"][1]
    parent: Place | None
    kind: Kind | None = None
    container: str = ""
    children: list[Place] = field(default_factory=list)

    def leaves(self):
        if self.kind is not None:
            return [self]
        return [leaf for child in self.children for leaf in child.leaves()]

    def initial(self, random):
        if self.kind is not None:
            return random.choice(self.kind.initial)
        return self._built(*[child.initial(random) for child in self.children])

    def is_assignable(self):
        return self.parent is None or self.parent.container in ("list", "dict", "Box")

    def assignment(self, value):
        """A statement that puts the value here. What cannot be changed is built anew."""
        if self.is_assignable():
            return f"{self.path} = {value}"
        parts = [value if sibling is self else sibling.path for sibling in self.parent.children]
        return self.parent.assignment(self.parent._built(*parts))

    def _built(self, first, second):
        if self.container == "tuple":
            return f"({first}, {second})"
        if self.container == "list":
            return f"[{first}, {second}]"
        if self.container == "dict":
            return f"{{'first': {first}, 'second': {second}}}"
        return f"{self.container}({first}, {second})"


def random_place(random, path, depth, parent=None, kind=None):
    if depth == 0:
        return Place(path, parent, kind or _random_kind(random))
    place = Place(path, parent, container=random.choice(["tuple", "list", "dict", "Pair", "Box", "Sealed"]))
    if kind is None and random.random() < 0.5:
        kind = _random_kind(random)  # leaves of one kind can be swapped
    for position, name in enumerate(_FIELDS):
        steps = {"tuple": f"[{position}]", "list": f"[{position}]", "dict": f"[{name!r}]"}
        child = path + steps.get(place.container, f".{name}")
        place.children.append(random_place(random, child, random.randrange(depth), place, kind))
    return place


class State:
    """The attributes of one component. `inputs` are real vectors that its method can read; the first is x."""

    def __init__(self, random, count, inputs):
        self.random, self.inputs = random, inputs
        self.attributes = [random_place(random, f"self.s{n}", random.choice([0, 1, 1, 2])) for n in range(count)]
        self.leaves = [leaf for attribute in self.attributes for leaf in attribute.leaves()]

    def initial(self):
        entries = [f"'s{n}': {attribute.initial(self.random)}" for n, attribute in enumerate(self.attributes)]
        return "{" + ", ".join(entries) + "}"

    def updates(self):
        """Statements that change each leaf, and move some."""
        groups = [self._update(leaf) for leaf in self.leaves] + [self._exchange() for _ in range(2)]
        self.random.shuffle(groups)
        return [statement for group in groups for statement in group]

    def summary(self):
        """A vector that every leaf has a share in, each with its own weight."""
        terms = [f"np.sin({0.3 + 0.1 * n:.1f} * {self.as_vector(leaf)})" for n, leaf in enumerate(self.leaves)]
        return " + ".join(["np.zeros(self.d)", *terms])

    def as_vector(self, leaf):
        """Something that broadcasts to a vector."""
        return f"({leaf.path}[0] - 0.5 * {leaf.path}[1])" if leaf.kind is REAL_MATRIX else leaf.path

    def _vector(self):
        fresh, kept = self.random.choice(self.inputs), self.as_vector(self.random.choice(self.leaves))
        return self.random.choice([fresh, f"np.tanh({fresh} + 0.7 * {kept})", f"({fresh} * np.cos(1.0 * {kept}))"])

    def _filled(self, form, leaf):
        number = self.random.choice(["{}[0]", "{}[-1]", "np.mean({})", "{}.max()"]).format(self._vector())
        return form.format(old=leaf.path, u=self._vector(), s=number, x=self.inputs[0])

    def _update(self, leaf):
        way = self.random.choice(["assigned", "assigned", "in place", "in place", "augmented"])
        if way == "in place" and leaf.kind.in_place:
            return [f"leaf = {leaf.path}", *self._filled(self.random.choice(leaf.kind.in_place), leaf).split("; ")]
        if way == "augmented" and leaf.is_assignable():
            return [f"{leaf.path} {self._filled(self.random.choice(leaf.kind.augmented), leaf)}"]
        return [leaf.assignment(self._filled(self.random.choice(leaf.kind.assigned), leaf))]

    def _exchange(self):
        """Swap two leaves of one kind, or shift a history along. No array is left with two owners."""
        first = self.random.choice(self.leaves)
        others = [leaf for leaf in self.leaves if leaf.kind is first.kind and leaf is not first]
        if not others:
            return []
        second = self.random.choice(others)
        newest = self._filled(self.random.choice(first.kind.assigned), first)
        if self.random.random() < 0.5:
            return [f"held = {first.path}", first.assignment(second.path), second.assignment("held")]
        if first.parent is second.parent and first.parent is not None and first.parent.container == "list":
            return [f"{first.parent.path}.append({newest})", f"{first.parent.path}.pop(0)"]
        return [f"held = {newest}", second.assignment(first.path), first.assignment("held")]
