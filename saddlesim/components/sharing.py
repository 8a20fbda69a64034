"""The cells of a sweep hold the very same object wherever they agree, so work on it need be done only once."""

from collections.abc import Callable, Sequence


def are_one_object(items: Sequence[object]) -> bool:
    """Whether there are items, and all are the very same."""
    return len(set(map(id, items))) == 1


def map_distinct[Item, Answer](function: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
    """As `map`, but an object that occurs many times is passed to the function once.

    Objects are told apart by identity, since arrays have no hash, and 0.0, -0.0 and False are all equal.

    Examples
    --------
    >>> map_distinct(repr, [0.0, -0.0, False])
    ['0.0', '-0.0', 'False']
    """
    if are_one_object(items):
        return [function(items[0])] * len(items)
    ids = list(map(id, items))
    distinct = dict(zip(ids, items, strict=True))
    answers = {key: function(item) for key, item in distinct.items()}
    return [answers[key] for key in ids]
