"""Full-matrix AdaGrad."""

from saddlesim.optimizers.adagrad import AdaGrad


class FullAdaGrad(AdaGrad, name="full_adagrad"):
    """V <- V + g g', then x <- x - eta (V^(1/2) + eps I)^(-1) g.

    The full-matrix method of Duchi, Hazan and Singer (2011).

    Parameters
    ----------
    init
        V starts at this multiple of I.
    diagonal
        True gives `AdaGrad`.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.FullAdaGrad(eta=0.1)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    diagonal = False
