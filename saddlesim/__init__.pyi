# Written by `make stub`, from public_names.pyi and the components' declarations. Do not edit it.
# mypy: disable-error-code="overload-cannot-match, override"
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, Protocol, Self, overload

from . import theory as theory
from .api import GivenLandscape, GivenMeasure, GivenNoise, GivenOptimizer, GivenStop, Table
from .api import load as load
from .api import run as run
from .api import simulate as simulate
from .arrays import ArrayOrFormulas
from .components import parameters as parameters
from .components.control_flow import repeat as repeat
from .components.control_flow import when as when
from .components.diffusion import DiffusionLimit as DiffusionLimit
from .components.iterate import Iterate as Iterate
from .components.landscape import Landscape as Landscape
from .components.measure import Measure as Measure
from .components.noise import Noise as Noise
from .components.optimizer import Optimizer as Optimizer
from .components.reach import Reach as Reach
from .components.stop import Stop as Stop
from .errors import InputError as InputError
from .landscapes.classifier import Classifier as Classifier
from .landscapes.critical_saddle import CriticalSaddle as _CriticalSaddle
from .landscapes.double_well import DoubleWell as _DoubleWell
from .landscapes.factorization import MatrixFactorization as _MatrixFactorization
from .landscapes.formula import Formula as _Formula
from .landscapes.linear_network import LinearNetwork as _LinearNetwork
from .landscapes.long_valley import LongValley as _LongValley
from .landscapes.mlp import MLP as _MLP
from .landscapes.octopus import Octopus as _Octopus
from .landscapes.online_quadratic import OnlineQuadratic as _OnlineQuadratic
from .landscapes.phase_retrieval import PhaseRetrieval as _PhaseRetrieval
from .landscapes.quadratic import Quadratic as _Quadratic
from .landscapes.reddi import Reddi as _Reddi
from .landscapes.softmax import SoftmaxRegression as _SoftmaxRegression
from .landscapes.staib import Staib as _Staib
from .landscapes.tensor import TensorDecomposition as _TensorDecomposition
from .measures.decrease_share import DecreaseShare as _DecreaseShare
from .measures.decrease_total import DecreaseTotal as _DecreaseTotal
from .measures.estimation_error import EstimationError as _EstimationError
from .measures.mean_squared_gradient import MeanSquaredGradient as _MeanSquaredGradient
from .measures.regret import Regret as _Regret
from .measures.regret_bound import RegretBound as _RegretBound
from .measures.staying import Staying as _Staying
from .measures.tail_f import TailF as _TailF
from .noise.gaussian import Gaussian as _Gaussian
from .noise.rademacher import Rademacher as _Rademacher
from .noise.scaled import ScaledNoise as ScaledNoise
from .noise.sparse import Sparse as _Sparse
from .noise.sphere import Sphere as _Sphere
from .noise.student_t import StudentT as _StudentT
from .optimizers.adadelta import Adadelta as _Adadelta
from .optimizers.adagrad import AdaGrad as _AdaGrad
from .optimizers.adam import Adam as _Adam
from .optimizers.adamw import AdamW as _AdamW
from .optimizers.adaptive import Adaptive as Adaptive
from .optimizers.amsgrad import AMSGrad as _AMSGrad
from .optimizers.full_adagrad import FullAdaGrad as _FullAdaGrad
from .optimizers.full_rmsprop import FullRMSProp as _FullRMSProp
from .optimizers.ideal_rmsprop import IdealRMSProp as _IdealRMSProp
from .optimizers.muon import Muon as _Muon
from .optimizers.noisy_sgd import NoisySGD as _NoisySGD
from .optimizers.perturbed_gd import PerturbedGD as _PerturbedGD
from .optimizers.rmsprop import RMSProp as _RMSProp
from .optimizers.saddle_free_newton import SaddleFreeNewton as _SaddleFreeNewton
from .optimizers.sam import SAM as _SAM
from .optimizers.sgd import SGD as _SGD
from .optimizers.storm import STORM as _STORM
from .result import Result as Result
from .stops.distance import Distance as _Distance
from .stops.first_order import FirstOrder as _FirstOrder
from .stops.second_order import SecondOrder as _SecondOrder
from .stops.value_below import ValueBelow as _ValueBelow
from .theory import Diagnosis
from .tools.checking import check as check
from .tools.critical import critical_points as critical_points

__version__: str

# Why each class below has a `__call__`, though no component can really be called.
#
# A plain `__init__` would refuse `RMSProp(betta=0.9)`, as it should. But a user's subclass inherits that `__init__`,
# so it would also refuse the subclass's own parameters, as in `Clipped(limit=1)`. With `**own: object`, it would
# refuse neither. So the type of `**own` must depend on the class, and `__call__` is how it is looked up: it returns
# `NoSuchParameter` for the built-in itself, and `object` for any subclass. No other method would do, since mypy
# infers a constructor's type variable from `self` only through `Callable`.

class NoSuchParameter:
    """No value has this type, so a keyword that asks for it is misspelt."""

class _BuiltIn:
    def _takes_own_class(self, other: Self, /) -> None: ...

class _Exactly[T](Protocol):
    """A subclass of T does not match, since its method would not take every T."""

    def _takes_own_class(self, other: T, /) -> None: ...

def explain(
    landscape: GivenLandscape | Sequence[GivenLandscape] | Path,
    optimizer: GivenOptimizer | Sequence[GivenOptimizer] | None = None,
    *,
    noise: GivenNoise | Sequence[GivenNoise] | None = None,
    stop: GivenStop | None = None,
    sweep: Table | None = None,
    where: str | Sequence[str] | None = None,
    runs: int | float | str = 64,
    max_steps: int | float | str = 1000000,
    leap: float | str = 0,
    seed: int = 0,
    start: ArrayOrFormulas | Table | None = None,
    rotate: float | str | None = None,
    milestones: GivenStop | Sequence[GivenStop] | None = None,
    measures: GivenMeasure | Sequence[GivenMeasure] | None = None,
    trace: bool | Table | None = None,
    figures: Table | Sequence[Table] | None = None,
    claims: Table | Sequence[Table] | None = None,
    title: str = "",
    **scenario: object,
) -> dict[str, Diagnosis]:
    """Say what theory expects of each cell, without running anything.

    Parameters
    ----------
    landscape : Landscape, a list of them, str or Path
        As in `simulate`. Without an `optimizer`, it is a scenario file or the name of a shipped scenario.
    optimizer : Optimizer, or a list of them, optional
        As in `simulate`.
    noise, stop, sweep, where, runs, max_steps, leap, seed
        As in `simulate`. With a file, those that you give change its own, and the others are the file's.
    start, rotate, milestones, measures, trace, figures, claims, title
        Likewise.
    **scenario
        With a file, any other change that `--set` takes, such as ``tau=[0.1, 0.05]`` for a sweep variable.

    Returns
    -------
    dict of str to Diagnosis
        For each cell, by its labels and sweep values: the spectra at its start, suggested
        parameters, the predicted numbers of steps, and remarks.

    Examples
    --------
    >>> import saddlesim as ss
    >>> diagnoses = ss.explain(ss.Staib(), ss.SGD(1e-3), noise=ss.Gaussian([1, 0.1]))
    >>> diagnoses["staib, gaussian, sgd"].hessian.tolist()
    [-0.1, 1.0]
    """

class CriticalSaddle(_CriticalSaddle, _BuiltIn):
    """h = -sqrt(tau) y^2 + y^4 / (12 sqrt(tau)): a saddle only just too sharp to stop at.

    f = h(y) + |z|^2 / 2, where y is the last coordinate and z the others. The curvature at the saddle 0 is
    -2 sqrt(tau), twice what a (tau, sqrt(tau))-stationary point may have. The minima are at y^2 = 6 tau.

    Parameters
    ----------
    tau : float, required
        The tolerance that the saddle is built to defeat; give the stop rule the same. Range: (0, inf).
    d : int, optional
        The dimension, where no vector gives it; for most landscapes 2. Range: [1, 100000].
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.CriticalSaddle(tau=0.04)
    >>> result = ss.simulate(landscape, ss.RMSProp(1e-3), noise=ss.Gaussian([1, 0.1]), stop=ss.SecondOrder(0.04))
    """
    @overload
    def __call__(self: _Exactly[CriticalSaddle], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        tau: float | str,
        *,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class DoubleWell(_DoubleWell, _BuiltIn):
    """h = -y^2 / 2 + y^4 / 4: a fixed saddle.

    f = h(y) + |z|^2 / 2, where y is the last coordinate and z the others. The saddle is at 0, with the
    curvature -1, and the minima are at y = 1 and y = -1.

    Parameters
    ----------
    d : int, optional
        The dimension, where no vector gives it; for most landscapes 2. Range: [1, 100000].
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.DoubleWell(d=10)
    >>> result = ss.simulate(landscape, ss.SGD(0.01), noise=ss.Gaussian(0.1), stop=ss.ValueBelow(-0.2))
    """
    @overload
    def __call__(self: _Exactly[DoubleWell], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        d: int | float | str | None = None,
        *,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Formula(_Formula, _BuiltIn):
    """Any f in x1, x2, ... or in sum(... x[i] ...). Further keys are its parameters.

    The gradient and the Hessian are derived. `docs/formulas.md` describes the language.

    Parameters
    ----------
    f : str or sympy.Expr, required
        The formula.
    d : int, optional
        The dimension. Without it, d is the swept `d` if a formula here uses d, or sums over it. Otherwise it is
        the length of `start`, of `minimiser`, or in a sum over x of any vector; or the last coordinate in f.
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.
    **given
        The other names in f. Each is a number, a list, a formula, or a formula in the coordinate i,
        which makes a vector.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.Formula("(x1^2 + x2 - a)^2 + (x1 + x2^2 - 7)^2", a=11)
    >>> result = ss.simulate(landscape, ss.Adam(0.01), noise=ss.Gaussian(0.1), stop=ss.ValueBelow(0.01))
    >>> saddle = ss.Formula("sum(c[i] * x[i]^2)", c=[1, 2, -1])
    """
    def __init__(
        self,
        f: object,
        *,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **given: ArrayOrFormulas,
    ) -> None: ...

class LinearNetwork(_LinearNetwork, _BuiltIn):
    """f = (1 - w_1 ... w_d)^2, the mean of (s - w_1 ... w_d s)^2 over standard normal inputs s.

    x holds the weights w. At the saddle 0 the Hessian's eigenvalues are 2 and -2 for d = 2, and all 0 for a
    deeper network. The sampling noise vanishes there, so every weight starts at 0.1.

    Parameters
    ----------
    batch : int, default 1
        Samples in each step's gradient; 0 gives the exact gradient. Range: [0, 100000].
    d : int, default 2
        The number of layers.
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.LinearNetwork(d=3)
    >>> result = ss.simulate(landscape, ss.SGD(0.01), start=0.1, max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[LinearNetwork], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        batch: int | float | str = 1,
        *,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class LongValley(_LongValley, _BuiltIn):
    """h = -3 tau^(3/2) log cosh(y / sqrt(tau)) + 3 tau^2 y^2 / 2: a slope just above tau, 1 / tau long.

    f = h(y) + |z|^2 / 2, where y is the last coordinate and z the others. Past the saddle at 0 the slope is
    3 tau, and it falls linearly to 0 at the minima, near y = 1 / tau and y = -1 / tau. So no point is
    (tau, sqrt(tau))-stationary until a run has gone two thirds of the way.

    Parameters
    ----------
    tau : float, required
        The tolerance that the valley is built to defeat; give the stop rule the same. Range: (0, inf).
    d : int, optional
        The dimension, where no vector gives it; for most landscapes 2. Range: [1, 100000].
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.LongValley(tau=0.1)
    >>> result = ss.simulate(landscape, ss.RMSProp(0.003), noise=ss.Gaussian([1, 0.1]), stop=ss.SecondOrder(0.1))
    """
    @overload
    def __call__(self: _Exactly[LongValley], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        tau: float | str,
        *,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class MatrixFactorization(_MatrixFactorization, _BuiltIn):
    """f = |UU' - M|^2 / 4, which is the mean of |(UU' - M) z|^2 / 4 over standard normal probes z.

    x holds U row by row. At a minimum the columns of U are the leading eigenvectors of M, each times the root
    of its eigenvalue. Runs start at the saddle that has the next eigenvector in place of the first.

    Parameters
    ----------
    target : vector or matrix, default [3, 2, 1]
        The symmetric matrix M, or its eigenvalues if it is diagonal.
    rank : int, default 1
        The columns of U; d is this times the rows of M. Range: (0, inf).
    batch : int, default 1
        Samples in each step's gradient; 0 gives the exact gradient. Range: [0, 100000].
    d : int, optional
        The dimension, where no vector gives it; for most landscapes 2. Range: [1, 100000].
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.MatrixFactorization(target=[4, 2], rank=1)
    >>> result = ss.simulate(landscape, ss.SGD(0.01), start="random", max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[MatrixFactorization], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        target: ArrayOrFormulas = [3, 2, 1],
        *,
        rank: int | float | str = 1,
        batch: int | float | str = 1,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class MLP(_MLP, _BuiltIn):
    """The mean cross-entropy of the scores tanh(X W1) W2 + b + log(shares), plus l2 |x|^2 / 2.

    x holds W1, W2 and b, each row by row. W1 has a row for each feature and a last one of biases, and a column
    for each hidden unit. `shares` are the classes' shares of the examples, which make x = 0 stationary for any data.
    That is a saddle if the classes' mean features differ and l2 is small. No batch moves the weights from there,
    so give the runs a random start, or a noise.

    Parameters
    ----------
    data : object, default "moons"
        The examples: a CSV, Parquet or .npz file, a DataFrame, "mnist", "moons", or (features, labels).
    hidden : int, default 8
        The hidden units. Range: [1, 10000].
    l2 : float, default 0.0
        The weight of the penalty. Range: [0, inf).
    batch : int, default 16
        Samples in each step's gradient; 0 gives the exact gradient. Range: [0, 100000].
    target : object, optional
        The column of labels, by name or number from 1; by default label, target, class, y or the last.
    features : object, optional
        The columns of features, such as ["age", 4, "6..20"]; by default all the others.
    decimal : object, optional
        The decimal mark, "." or ",", where the numbers leave it in doubt; the other mark separates thousands.
    header : object, optional
        Whether a CSV file's first row names its columns, where that is in doubt.
    delimiter : object, optional
        The character between a CSV file's cells; commas, semicolons, tabs and bars are found without it.
    d : int, optional
        The dimension, where no vector gives it; for most landscapes 2. Range: [1, 100000].
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.MLP("moons", hidden=4)
    >>> result = ss.simulate(landscape, ss.Adam(0.01), start="random", max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[MLP], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        data: object = "moons",
        *,
        hidden: int | float | str = 8,
        l2: float | str = 0.0,
        batch: int | float | str = 16,
        target: object = None,
        features: object = None,
        decimal: object = None,
        header: object = None,
        delimiter: object = None,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Octopus(_Octopus, _BuiltIn):
    """A chain of d saddles, at each of which gradient descent waits longer than at the last.

    From Du et al. (2017, arXiv:1705.10412). One coordinate at a time leaves 0 for 4w, while the later ones
    shrink. With a = |x|, and i the first coordinate with a_i <= 2w, f is the sum of::

        L (a_j - 4w)^2 - nu     for each j < i, where nu = (37 L + 13 gamma) w^2 / 6 makes f continuous
        -gamma a_i^2            and, past w, a cubic and a quartic in a_i - w that join it to the line above
        k a_j^2                 for j = i + 1, where k falls smoothly from L to -gamma as a_i goes from w to 2w
        L a_j^2                 for each later j

    f is defined only where the coordinates after i are within w of 0, and all are within 6w. Elsewhere it is
    NaN, which ends a run as diverged.

    Parameters
    ----------
    L : float, default 2.0
        Half the curvature of the waiting coordinates. Range: (0, inf).
    gamma : float, default 1.0
        Half the negative curvature at each saddle. Range: (0, inf).
    width : float, default 2.718281828459045
        The width w. Range: (0, inf).
    d : int, default 5
        The dimension, and the number of saddles.
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.Octopus(d=3)
    >>> result = ss.simulate(landscape, ss.SGD(0.01), noise=ss.Gaussian(0.1), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[Octopus], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        L: float | str = 2.0,
        *,
        gamma: float | str = 1.0,
        width: float | str = 2.718281828459045,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class OnlineQuadratic(_OnlineQuadratic, _BuiltIn):
    """f_t = sum (x_i - y_i)^2 / 2 over the coordinates that step t sees, with y = centre +- scatter.

    f is the mean loss. With no scatter every loss is least at the centre, which is called interpolation.
    A low frequency makes the gradients sparse.

    Parameters
    ----------
    centre : vector, default 0.5
        The mean of y.
    scatter : float, default 0.5
        How far each y lies from the centre, to one side or the other. Range: [0, inf).
    frequency : vector, default 1.0
        The chance that a step sees each coordinate. Range: [0, 1].
    d : int, optional
        The dimension, where no vector gives it; for most landscapes 2. Range: [1, 100000].
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.OnlineQuadratic(d=4, frequency="1 / i")
    >>> result = ss.simulate(landscape, ss.AdaGrad(0.1), measures="regret", max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[OnlineQuadratic], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        centre: ArrayOrFormulas = 0.5,
        *,
        scatter: float | str = 0.5,
        frequency: ArrayOrFormulas = 1.0,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class PhaseRetrieval(_PhaseRetrieval, _BuiltIn):
    """f = (3|x|^4 - 2|x|^2 - 4 (x.z)^2 + 3) / 4, the mean of ((a.x)^2 - (a.z)^2)^2 / 4 over normal a.

    The task is to recover the unit vector z, up to its sign, from the squares of its random projections.
    Runs start on the ring of saddles, where x is orthogonal to z and |x|^2 = 1/3.

    Parameters
    ----------
    signal : vector, default "1 if i == d else 0"
        The direction of z, whose length is 1.
    batch : int, default 1
        Samples in each step's gradient; 0 gives the exact gradient. Range: [0, 100000].
    d : int, optional
        The dimension, unless `signal` is a list. It must be 2 or more, and by default is 2.
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.PhaseRetrieval(signal=[3, 4])
    >>> result = ss.simulate(landscape, ss.SGD(1e-3), start="random", max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[PhaseRetrieval], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        signal: ArrayOrFormulas = "1 if i == d else 0",
        *,
        batch: int | float | str = 1,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Quadratic(_Quadratic, _BuiltIn):
    """f = x'Hx / 2.

    If H has a negative eigenvalue, 0 is a saddle or a maximum, and there is no `f_star`.

    Parameters
    ----------
    curvature : vector, optional
        The diagonal of H, if the rest is zero.
    hessian : matrix, optional
        All of H, which must be symmetric; give this or curvature.
    d : int, optional
        The dimension, where no vector gives it; for most landscapes 2. Range: [1, 100000].
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.Quadratic(curvature=[1, -0.1])
    >>> result = ss.simulate(landscape, ss.SGD(0.01), noise=ss.Gaussian(0.1), stop=ss.Distance(1))
    """
    @overload
    def __call__(self: _Exactly[Quadratic], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        curvature: ArrayOrFormulas | None = None,
        *,
        hessian: ArrayOrFormulas | None = None,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Reddi(_Reddi, _BuiltIn):
    """Linear losses with a rare large gradient and a frequent small one of the other sign.

    Step t sees f_t = g_t x on the box [-1, 1], and f is the mean loss. The rare gradient outweighs the rest,
    so f is least at -1, but Adam forgets it too soon and ends at 1. This is the counterexample of Reddi, Kale
    and Kumar, "On the Convergence of Adam and Beyond" (ICLR 2018).

    Parameters
    ----------
    stochastic : bool, default False
        Spikes come at random, in each coordinate apart, and not at t = 1, period + 1, ...
    spike : float, default 1010.0
        The rare gradient.
    usual : float, default -10.0
        The gradient otherwise.
    period : int, default 101
        The steps between spikes, if they are not random. Range: [1, inf).
    probability : float, default 0.01
        The chance of a spike, if they are random. Range: [0, 1].
    box : array, default [-1, 1]
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    d : int, default 1
        The dimension.
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.Reddi(stochastic=True)
    >>> result = ss.simulate(landscape, [ss.Adam(0.01), ss.AMSGrad(0.01)], measures="regret", max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[Reddi], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        stochastic: bool | str = False,
        *,
        spike: float | str = 1010.0,
        usual: float | str = -10.0,
        period: int | float | str = 101,
        probability: float | str = 0.01,
        box: ArrayOrFormulas = [-1, 1],
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class SoftmaxRegression(_SoftmaxRegression, _BuiltIn):
    """The mean cross-entropy of a linear classifier, plus l2 |x|^2 / 2.

    x holds the classes' weights for each feature in turn, and then their biases.
    Batches are drawn with replacement.

    Parameters
    ----------
    data : object, required
        The examples: a CSV, Parquet or .npz file, a DataFrame, "mnist", "moons", or (features, labels).
    l2 : float, default 0.0
        The weight of the penalty. Range: [0, inf).
    target : object, optional
        The column of labels, by name or number from 1; by default label, target, class, y or the last.
    features : object, optional
        The columns of features, such as ["age", 4, "6..20"]; by default all the others.
    decimal : object, optional
        The decimal mark, "." or ",", where the numbers leave it in doubt; the other mark separates thousands.
    header : object, optional
        Whether a CSV file's first row names its columns, where that is in doubt.
    delimiter : object, optional
        The character between a CSV file's cells; commas, semicolons, tabs and bars are found without it.
    batch : int, default 100
        Samples in each step's gradient; 0 gives the exact gradient. Range: [0, 100000].
    d : int, optional
        The dimension, where no vector gives it; for most landscapes 2. Range: [1, 100000].
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.SoftmaxRegression(([[0.0], [1.0], [2.0]], ["a", "b", "b"]), batch=2)
    >>> result = ss.simulate(landscape, ss.SGD(0.1), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[SoftmaxRegression], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        data: object,
        *,
        l2: float | str = 0.0,
        target: object = None,
        features: object = None,
        decimal: object = None,
        header: object = None,
        delimiter: object = None,
        batch: int | float | str = 100,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Staib(_Staib, _BuiltIn):
    """f = sum(c x^2 / 2 + x^10): a saddle at 0, between walls.

    From Staib, Reddi, Kale, Kumar and Sra, "Escaping Saddle Points with Adaptive Gradient Methods"
    (ICML 2019, arXiv:1901.09149), where c = (1, -0.1).

    Parameters
    ----------
    curvature : vector, default "-0.1 if i == d else 1"
        c, the Hessian's diagonal at 0.
    d : int, optional
        The dimension, where no vector gives it; for most landscapes 2. Range: [1, 100000].
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.Staib(curvature=[1, -0.1])
    >>> result = ss.simulate(landscape, ss.RMSProp(1e-3), noise=ss.Gaussian([1, 0.1]), stop=ss.SecondOrder(1e-3))
    """
    @overload
    def __call__(self: _Exactly[Staib], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        curvature: ArrayOrFormulas = "-0.1 if i == d else 1",
        *,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class TensorDecomposition(_TensorDecomposition, _BuiltIn):
    """f = |sum a_i^(x4) - sum u_i^(x4)|^2, where the a_i are the axes and a sample is one of them.

    v^(x4) is the fourth tensor power of v, and x holds the vectors u_i in turn. Multiplied out, with n
    components, f = n - 2 sum_ij (u_i.a_j)^4 + sum_ij (u_i.u_j)^4. It is 0 where the u_i are the a_i, in any
    order and with any signs.

    The origin is flat, and the sampling noise cannot break the symmetry of the other saddles, so the u_i
    start orthogonal, in general position.

    Parameters
    ----------
    components : int, default 3
        How many a_i there are; d is its square. Range: [1, 64].
    batch : int, default 1
        Samples in each step's gradient; 0 gives the exact gradient. Range: [0, 100000].
    d : int, optional
        The dimension, where no vector gives it; for most landscapes 2. Range: [1, 100000].
    start : vector, optional
        Where runs start; it wins over the scenario's start.
    box : array, optional
        [low, high], or such a pair for each coordinate; steps are projected onto it.
    minimiser : vector, optional
        A point where f is least, for f_star and regret, if the landscape knows none.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.TensorDecomposition(components=2)
    >>> result = ss.simulate(landscape, ss.SGD(0.01), start="random", max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[TensorDecomposition], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        components: int | float | str = 3,
        *,
        batch: int | float | str = 1,
        d: int | float | str | None = None,
        start: ArrayOrFormulas | None = None,
        box: ArrayOrFormulas | None = None,
        minimiser: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Gaussian(_Gaussian, _BuiltIn):
    """Normal noise.

    With `cov = "hessian"` the covariance is std^2 |H(x)|, where |H| is the Hessian with each eigenvalue
    made positive. A vector `std` then scales each coordinate of a draw.

    Parameters
    ----------
    std : vector or formula in x, default 1.0
        The deviation of each coordinate; it may depend on x. Range: [0, inf).
    cov : matrix or "hessian", optional
        The covariance, in place of std; or "hessian", for std^2 |H(x)|.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian(std=[1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[Gaussian], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        std: ArrayOrFormulas = 1.0,
        *,
        cov: Literal["hessian"] | ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Rademacher(_Rademacher, _BuiltIn):
    """Plus or minus one, in each coordinate.

    Parameters
    ----------
    std : vector or formula in x, default 1.0
        The deviation of each coordinate; it may depend on x. Range: [0, inf).
    cov : matrix, optional
        The covariance, in place of std.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Rademacher(std=0.5), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[Rademacher], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        std: ArrayOrFormulas = 1.0,
        *,
        cov: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Sparse(_Sparse, _BuiltIn):
    """Each coordinate is normal with probability `density`, and otherwise zero.

    The normal draws are scaled up, so that the variance does not depend on the density.

    Parameters
    ----------
    density : float, default 0.1
        The chance that a coordinate is not zero. Range: (0, 1].
    std : vector or formula in x, default 1.0
        The deviation of each coordinate; it may depend on x. Range: [0, inf).
    cov : matrix, optional
        The covariance, in place of std.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Sparse(density=0.05), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[Sparse], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        density: float | str = 0.1,
        *,
        std: ArrayOrFormulas = 1.0,
        cov: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Sphere(_Sphere, _BuiltIn):
    """Uniform on the sphere of radius sqrt(d).

    At that radius each coordinate has unit variance.

    Parameters
    ----------
    std : vector or formula in x, default 1.0
        The deviation of each coordinate; it may depend on x. Range: [0, inf).
    cov : matrix, optional
        The covariance, in place of std.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Sphere(std=0.5), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[Sphere], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        std: ArrayOrFormulas = 1.0,
        *,
        cov: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class StudentT(_StudentT, _BuiltIn):
    """Heavy tails, in each coordinate. Up to df = 2 the variance is infinite, and std is only a scale.

    Parameters
    ----------
    df : float, default 5.0
        The degrees of freedom; the fewer, the heavier the tails. Range: (0, inf).
    std : vector or formula in x, default 1.0
        The deviation of each coordinate; it may depend on x. Range: [0, inf).
    cov : matrix, optional
        The covariance, in place of std.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.StudentT(df=3, std=0.5), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[StudentT], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        df: float | str = 5.0,
        *,
        std: ArrayOrFormulas = 1.0,
        cov: ArrayOrFormulas | None = None,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Adadelta(_Adadelta, _BuiltIn):
    """v and u average g^2 and step^2, and step = g sqrt(u + eps) / sqrt(v + eps).

    The method of Zeiler (2012). Then x <- x - eta step.

    Parameters
    ----------
    eta : float or formula in t, default 1.0
        A factor on the step.
    rho : float or formula in t, default 0.9
        The decay of both averages. Range: [0, 1).
    eps : float, default 1e-06
        Keeps the divisor away from zero, and sets the size of the first steps. Range: (0, inf).
    eps_inside : bool, default True
        False adds eps to each root instead.
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.Adadelta(rho=0.95)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[Adadelta], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 1.0,
        *,
        rho: float | str = 0.9,
        eps: float | str = 1e-06,
        eps_inside: bool | str = True,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class AdaGrad(_AdaGrad, _BuiltIn):
    """v <- v + g^2, then x <- x - eta g / (sqrt(v) + eps).

    The method of Duchi, Hazan and Singer (2011). v only grows, so the steps shrink by themselves.

    Parameters
    ----------
    eta : float or formula in t, default 0.01
        The step size. Range: [0, inf).
    init : float, default 0.0 (optax: 0.1)
        v at the start. Range: [0, inf).
    eps : float, default 1e-10 (optax: 1e-07)
        Keeps the divisor away from zero. Range: [0, inf).
    eps_inside : bool, default False (optax: True)
        Divide by sqrt(v + eps), not by sqrt(v) + eps.
    diagonal : bool, default True
        False sums g g' and takes the matrix root.
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.AdaGrad(eta=0.1, init=0.1)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[AdaGrad], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.01,
        *,
        init: float | str = 0.0,
        eps: float | str = 1e-10,
        eps_inside: bool | str = False,
        diagonal: bool | str = True,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Adam(_Adam, _BuiltIn):
    """m and v average g and g^2, then x <- x - eta (m / c1) / (sqrt(v / c2) + eps).

    The method of Kingma and Ba (2015). c is the weight that an average has gathered: 1 - beta^t,
    or 1 - prod(beta_t) under a schedule.

    Parameters
    ----------
    eta : float or formula in t, default 0.001
        The step size. Range: [0, inf).
    beta1 : float or formula in t, default 0.9
        The decay of m. Range: [0, 1).
    beta2 : float or formula in t, default 0.999
        The decay of v. Range: [0, 1).
    bias_correction : bool, default True
        Divide by c1 and c2.
    eps : float, default 1e-08
        Keeps the divisor away from zero. Range: [0, inf).
    eps_inside : bool, default False
        Divide by sqrt(v / c2 + eps).
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.Adam(eta="0.01 / sqrt(t)", beta2=0.99)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[Adam], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.001,
        *,
        beta1: float | str = 0.9,
        beta2: float | str = 0.999,
        bias_correction: bool | str = True,
        eps: float | str = 1e-08,
        eps_inside: bool | str = False,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class AdamW(_AdamW, Adam):
    """x <- x - eta (Adam's direction + weight_decay x).

    The decay does not pass through m and v, as a penalty in f would. It is no part of f, which stop rules test.

    Parameters
    ----------
    eta : float or formula in t, default 0.001
        The step size. Range: [0, inf).
    weight_decay : float, default 0.01 (optax: 0.0001)
        The pull towards zero. Range: [0, inf).
    beta1 : float or formula in t, default 0.9
        The decay of m. Range: [0, 1).
    beta2 : float or formula in t, default 0.999
        The decay of v. Range: [0, 1).
    bias_correction : bool, default True
        Divide by c1 and c2.
    eps : float, default 1e-08
        Keeps the divisor away from zero. Range: [0, inf).
    eps_inside : bool, default False
        Divide by sqrt(v + eps), not by sqrt(v) + eps.
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.AdamW(weight_decay=0.1), noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[AdamW], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.001,
        *,
        weight_decay: float | str = 0.01,
        beta1: float | str = 0.9,
        beta2: float | str = 0.999,
        bias_correction: bool | str = True,
        eps: float | str = 1e-08,
        eps_inside: bool | str = False,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class AMSGrad(_AMSGrad, Adam):
    """Adam, dividing by the largest v so far.

    The method of Reddi, Kale and Kumar (2018): largest <- max(largest, v), then
    x <- x - eta (m / c1) / (sqrt(largest / c2) + eps).

    Parameters
    ----------
    eta : float or formula in t, default 0.001
        The step size. Range: [0, inf).
    bias_correction : bool, default True (paper: False)
        Divide by c1 and c2.
    correct_first : bool, default False (optax: True)
        Keep the largest v / c2, not the largest v.
    beta1 : float or formula in t, default 0.9
        The decay of m. Range: [0, 1).
    beta2 : float or formula in t, default 0.999
        The decay of v. Range: [0, 1).
    eps : float, default 1e-08
        Keeps the divisor away from zero. Range: [0, inf).
    eps_inside : bool, default False
        Divide by sqrt(v + eps), not by sqrt(v) + eps.
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.AMSGrad(eta=1e-3, convention="paper")
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[AMSGrad], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.001,
        *,
        bias_correction: bool | str = True,
        correct_first: bool | str = False,
        beta1: float | str = 0.9,
        beta2: float | str = 0.999,
        eps: float | str = 1e-08,
        eps_inside: bool | str = False,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class FullAdaGrad(_FullAdaGrad, AdaGrad):
    """V <- V + g g', then x <- x - eta (V^(1/2) + eps I)^(-1) g.

    The full-matrix method of Duchi, Hazan and Singer (2011).

    Parameters
    ----------
    eta : float or formula in t, default 0.01
        The step size. Range: [0, inf).
    diagonal : bool, default False
        True gives `AdaGrad`.
    init : float, default 0.0 (optax: 0.1)
        V starts at this multiple of I.
    eps : float, default 1e-10 (optax: 1e-07)
        Keeps the divisor away from zero. Range: [0, inf).
    eps_inside : bool, default False (optax: True)
        Divide by sqrt(v + eps), not by sqrt(v) + eps.
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.FullAdaGrad(eta=0.1)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[FullAdaGrad], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.01,
        *,
        diagonal: bool | str = False,
        init: float | str = 0.0,
        eps: float | str = 1e-10,
        eps_inside: bool | str = False,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class FullRMSProp(_FullRMSProp, _BuiltIn):
    """V <- beta V + (1 - beta) g g', then x <- x - eta (V^(1/2) + eps I)^(-1) g.

    The full-matrix method of Staib et al., 2019, arXiv:1901.09149. Unlike `RMSProp`, it behaves alike
    however the landscape is turned.

    Parameters
    ----------
    eta : float or formula in t, default 0.01
        The step size. Range: [0, inf).
    beta : float or formula in t, default 0.99 (optax: 0.9)
        The decay of the average v. Range: [0, 1).
    eps : float, default 1e-08
        Keeps the divisor away from zero. With 0, the inverse is the pseudo-inverse.
    eps_inside : bool, default False (optax: True, paper: True)
        Multiply by (V + eps I)^(-1/2).
    init : float or "zero" or "exact", default "zero"
        V at the start: the true E[g g'] if "exact", and otherwise this multiple of I.
    burn_in : int, default 0
        Start v at the mean of this many samples, which are not steps. Range: [0, inf).
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.FullRMSProp(eta=1e-3, burn_in="10 * d")
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[FullRMSProp], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.01,
        *,
        beta: float | str = 0.99,
        eps: float | str = 1e-08,
        eps_inside: bool | str = False,
        init: Literal["zero", "exact"] | float | str = "zero",
        burn_in: int | float | str = 0,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class IdealRMSProp(_IdealRMSProp, _BuiltIn):
    """x <- x - eta (G^(1/2) + eps I)^(-1) g, with the true G(x) = E[g g'].

    The method that RMSProp's moving average stands in for (Staib et al., 2019, arXiv:1901.09149).
    It needs the covariance of the noise, and of the landscape's batches.

    Parameters
    ----------
    eta : float or formula in t, default 0.01
        The step size. Range: [0, inf).
    diagonal : bool, default False
        Use only the diagonal of G.
    eps : float, default 1e-08
        Keeps the divisor away from zero. Range: [0, inf).
    eps_inside : bool, default False (optax: True, paper: True)
        Multiply by (G + eps I)^(-1/2).
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.IdealRMSProp(eta=1e-3, diagonal=True)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[IdealRMSProp], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.01,
        *,
        diagonal: bool | str = False,
        eps: float | str = 1e-08,
        eps_inside: bool | str = False,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Muon(_Muon, _BuiltIn):
    """m <- beta m + (1 - beta) g, then x <- x - eta (s O + weight_decay x), where O is m, orthogonalised.

    x is read as one or more matrices. For each, O is about U V', where m = U S V', and s is
    sqrt(max(1, outputs / inputs)). The iteration does not converge: its default five turns take a singular value
    of 1 to about 0.7, so a step on one vector has about 0.7 of the length that U V' would give.

    Parameters
    ----------
    eta : float or formula in t, default 0.001
        The step size. Range: [0, inf).
    shape : array, optional
        [rows, columns] of the matrix that x holds row by row, or a list of those; one vector if omitted. Range: [1,
        inf).
    beta : float, default 0.95
        The decay of m. Range: [0, 1).
    nesterov : bool, default True
        Look one step ahead: orthogonalise beta m + (1 - beta) g.
    ns_steps : int, default 5
        The turns of Newton and Schulz's iteration. Range: [0, 100].
    weight_decay : float, default 0.1 (optax: 0.0, paper: 0.0)
        The pull towards zero. Range: [0, inf).
    eps : float, default 1e-07 (optax: 1e-08)
        Keeps the norm that m is divided by away from zero. Range: (0, inf).
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Beside the defaults: with "optax" the rows are the inputs, m and g are corrected for bias as in Adam,
        and eps is added to the norm. Otherwise the rows are the outputs, and eps is the norm's floor.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.Muon(eta=0.01, shape=[2, 3], weight_decay=0)
    >>> result = ss.simulate(ss.Staib(d=6), method, noise=ss.Gaussian(), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[Muon], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.001,
        *,
        shape: ArrayOrFormulas | None = None,
        beta: float | str = 0.95,
        nesterov: bool | str = True,
        ns_steps: int | float | str = 5,
        weight_decay: float | str = 0.1,
        eps: float | str = 1e-07,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class NoisySGD(_NoisySGD, SGD):
    """SGD on g + sigma z, with z standard normal.

    The added noise pushes in every direction, also where the gradient's own noise does not.

    Parameters
    ----------
    eta : float or formula in t, default 0.001
        The step size. Range: [0, inf).
    sigma : float or formula in t, default 1.0
        The deviation of the added noise. Range: [0, inf).
    preconditioner : vector or matrix, optional
        A, or its diagonal; the identity if omitted.
    momentum : float or formula in t, default 0.0
        The decay of the running sum of directions. Range: [0, 1).
    nesterov : bool, default False
        Look one step ahead: follow A g + momentum b.
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.NoisySGD(eta=1e-3, sigma=0.5)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[NoisySGD], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.001,
        *,
        sigma: float | str = 1.0,
        preconditioner: ArrayOrFormulas | None = None,
        momentum: float | str = 0.0,
        nesterov: bool | str = False,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class PerturbedGD(_PerturbedGD, _BuiltIn):
    """x <- x - eta g, and a kick if |g| <= threshold and none came in the last t_thresh steps.

    The method of Jin et al., 2017, arXiv:1703.00887.

    Parameters
    ----------
    eta : float or formula in t, default 0.001
        The step size. Range: [0, inf).
    radius : float or formula in t, default 0.01
        A kick is uniform in a ball of this radius. Range: [0, inf).
    threshold : float or formula in t, default 0.01
        The gradient norm at which kicks begin. Range: [0, inf).
    t_thresh : int, default 100
        The fewest steps between kicks. Range: [0, inf).
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.PerturbedGD(eta=0.1, radius=0.05), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[PerturbedGD], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.001,
        *,
        radius: float | str = 0.01,
        threshold: float | str = 0.01,
        t_thresh: int | float | str = 100,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class RMSProp(_RMSProp, _BuiltIn):
    """v <- beta v + (1 - beta) g^2, then x <- x - eta g / (v^power + eps).

    The diagonal method of Staib et al., 2019, arXiv:1901.09149. It has no bias correction, so from v = 0
    its first steps are up to 1 / sqrt(1 - beta) times longer.

    Parameters
    ----------
    eta : float or formula in t, default 0.01
        The step size. Range: [0, inf).
    beta : float or formula in t, default 0.99 (optax: 0.9)
        The decay of the average v. Range: [0, 1).
    eps : float, default 1e-08
        Keeps the divisor away from zero. Range: [0, inf).
    eps_inside : bool, default False (optax: True, paper: True)
        Divide by sqrt(v + eps), not by sqrt(v) + eps.
    power : float, default 0.5
        The power of v, or of v + eps with eps_inside; 0 gives SGD. Range: [0, inf).
    init : float or "zero" or "exact", default "zero"
        v at the start: zero, exact (the true E[g^2] there) or a number. Range: [0, inf).
    burn_in : int, default 0
        Start v at the mean of this many samples, which are not steps. Range: [0, inf).
    centered : bool, default False
        Divide by the variance of g: take the square of its average from v.
    momentum : float or formula in t, default 0.0
        The decay of the running sum of directions. Range: [0, 1).
    nesterov : bool, default False
        Look one step ahead.
    momentum_after_eta : bool, default False (optax: True)
        Let momentum sum steps, not directions, which matters only if eta changes.
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.RMSProp(eta=1e-3, beta="1 - eta^(2/3)")
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[RMSProp], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.01,
        *,
        beta: float | str = 0.99,
        eps: float | str = 1e-08,
        eps_inside: bool | str = False,
        power: float | str = 0.5,
        init: Literal["zero", "exact"] | float | str = "zero",
        burn_in: int | float | str = 0,
        centered: bool | str = False,
        momentum: float | str = 0.0,
        nesterov: bool | str = False,
        momentum_after_eta: bool | str = False,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class SaddleFreeNewton(_SaddleFreeNewton, _BuiltIn):
    """x <- x - eta (|H| + damping I)^(-1) g, where |H| is the true Hessian with each eigenvalue made positive.

    Newton's step leads to a saddle. This one leads away, as fast along a flat way out as along a steep one.

    Parameters
    ----------
    eta : float or formula in t, default 0.1
        The step size. With 1, no damping and no noise, one step reaches the minimum of a convex quadratic.
    damping : float or formula in t, default 0.001
        Added to the size of each eigenvalue, to keep the step finite. Range: [0, inf).
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.SaddleFreeNewton(eta=1e-3, damping=0.01)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[SaddleFreeNewton], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.1,
        *,
        damping: float | str = 0.001,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class SAM(_SAM, _BuiltIn):
    """x <- x - eta g(x + rho g / |g|), where both gradients see the same batch and the same noise.

    Sharpness-aware minimisation. A step costs two gradients.

    Parameters
    ----------
    eta : float or formula in t, default 0.001
        The step size. Range: [0, inf).
    rho : float or formula in t, default 0.05
        The length of the ascent. Range: [0, inf).
    normalized : bool, default True
        Divide the ascent by |g|; without that, it is rho g.
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SAM(eta=0.01, rho=0.1), noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[SAM], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.001,
        *,
        rho: float | str = 0.05,
        normalized: bool | str = True,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class SGD(_SGD, _BuiltIn):
    """x <- x - eta A g, with a fixed A.

    With momentum, b <- momentum b + A g, and b takes the place of A g.

    Parameters
    ----------
    eta : float or formula in t, default 0.001
        The step size. Range: [0, inf).
    preconditioner : vector or matrix, optional
        A, or its diagonal; the identity if omitted.
    momentum : float or formula in t, default 0.0
        The decay of the running sum of directions. Range: [0, 1).
    nesterov : bool, default False
        Look one step ahead: follow A g + momentum b.
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.SGD(eta=0.01, momentum=0.9)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[SGD], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.001,
        *,
        preconditioner: ArrayOrFormulas | None = None,
        momentum: float | str = 0.0,
        nesterov: bool | str = False,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class STORM(_STORM, _BuiltIn):
    """m <- g(x) + (1 - a) (m - g(last x)), then x <- x - eta m. Both gradients see the same batch and noise.

    Stochastic recursive momentum, which reduces the variance without a full gradient. The first m is g.
    A step costs two gradients.

    Parameters
    ----------
    eta : float or formula in t, default 0.001
        The step size. Range: [0, inf).
    a : float or formula in t, default 0.1
        The share of m that is forgotten in a step; 1 gives SGD. Range: [0, 1].
    adaptive : bool, default False
        Take the step size eta_t = eta / (w + the sum of all |g|^2 so far)^(1/3), and a = min(1, c eta_t^2).
    w : float, default 0.1
        With adaptive, the start of that sum. Range: (0, inf).
    c : float, default 100.0
        With adaptive, a is c times the square of the last step size. Range: [0, inf).
    large_step : float or formula in t, optional
        The step size of every large_step_every-th step. Range: [0, inf).
    large_step_every : int, optional
        The period of the large step. Range: [1, inf).
    convention : {"torch", "optax", "paper"}, default "torch"
        Whose defaults to use, where they differ.
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.STORM(eta=0.01, a=0.01), noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[STORM], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        eta: float | str = 0.001,
        *,
        a: float | str = 0.1,
        adaptive: bool | str = False,
        w: float | str = 0.1,
        c: float | str = 100.0,
        large_step: float | str | None = None,
        large_step_every: int | float | str | None = None,
        convention: Literal["torch", "optax", "paper"] | str = "torch",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class Distance(_Distance, _BuiltIn):
    """|x - start| >= radius, or the same along one direction.

    Parameters
    ----------
    radius : float, required
        The distance from the start. Range: [0, inf).
    direction : vector, optional
        Measure along this line, either way; it turns with the landscape.
    every : int, default 1
        Test only each n-th iterate, from the start on. Range: [1, 1e15].
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> rule = ss.Distance(0.3, direction=[0, 1])
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian([1, 0.1]), stop=rule)
    """
    @overload
    def __call__(self: _Exactly[Distance], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        radius: float | str,
        *,
        direction: ArrayOrFormulas | None = None,
        every: int | float | str = 1,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class FirstOrder(_FirstOrder, _BuiltIn):
    """|grad f| <= tau.

    A point at which f or its gradient jumps has no gradient, and never passes.

    Parameters
    ----------
    tau : float, required
        The largest gradient norm. Range: [0, inf).
    every : int, default 1
        Test only each n-th iterate, from the start on. Range: [1, 1e15].
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.1), start=0.3, stop=ss.FirstOrder(1e-6))
    """
    @overload
    def __call__(self: _Exactly[FirstOrder], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        tau: float | str,
        *,
        every: int | float | str = 1,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class SecondOrder(_SecondOrder, FirstOrder):
    """|grad f| <= tau and lambda_min(Hessian) >= -sqrt(rho tau).

    On a corner of f, the test must hold on every side.

    Parameters
    ----------
    tau : float, required
        The largest gradient norm. Range: [0, inf).
    rho : float, default 1.0
        The Hessian's Lipschitz constant. Range: [0, inf).
    tau_h : float, default "sqrt(rho * tau)"
        The bound on negative curvature, in place of rho. Range: [0, inf).
    every : int, default 1
        Test only each n-th iterate, from the start on. Range: [1, 1e15].
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.RMSProp(0.003), noise=ss.Gaussian([1, 0.1]), stop=ss.SecondOrder(1e-3))
    """
    @overload
    def __call__(self: _Exactly[SecondOrder], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        tau: float | str,
        *,
        rho: float | str = 1.0,
        tau_h: float | str = "sqrt(rho * tau)",
        every: int | float | str = 1,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class ValueBelow(_ValueBelow, _BuiltIn):
    """f(x) < f.

    Parameters
    ----------
    f : float, required
        The value to fall below.
    every : int, default 1
        Test only each n-th iterate, from the start on. Range: [1, 1e15].
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian([1, 0.1]), stop=ss.ValueBelow(-0.005))
    """
    @overload
    def __call__(self: _Exactly[ValueBelow], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        f: float | str,
        *,
        every: int | float | str = 1,
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class DecreaseShare(_DecreaseShare, _BuiltIn):
    """How often sqrt(v_t) / eta_t falls: the share of steps and coordinates.

    Parameters
    ----------
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Reddi(), ss.Adam(0.01), measures="decrease_share", max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[DecreaseShare], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](self: Callable[[NoSuchParameter], Own], *, label: str | None = None, **own: Own) -> None: ...

class DecreaseTotal(_DecreaseTotal, _BuiltIn):
    """How far sqrt(v_t) / eta_t falls: the sum of its falls, as a mean over coordinates.

    Parameters
    ----------
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Reddi(), ss.Adam(0.01), measures="decrease_total", max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[DecreaseTotal], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](self: Callable[[NoSuchParameter], Own], *, label: str | None = None, **own: Own) -> None: ...

class EstimationError(_EstimationError, _BuiltIn):
    """The root mean square of the operator norm of Ahat - A(x); null for a method with no Ahat.

    Ahat is the preconditioner that an `Adaptive` method used, and A(x) the one that the true moment gives.

    Parameters
    ----------
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.RMSProp(), noise=ss.Gaussian(), measures="estimation_error", max_steps=99)
    """
    @overload
    def __call__(self: _Exactly[EstimationError], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](self: Callable[[NoSuchParameter], Own], *, label: str | None = None, **own: Own) -> None: ...

class MeanSquaredGradient(_MeanSquaredGradient, _BuiltIn):
    """The mean of |grad f|^2 over a run's steps.

    Parameters
    ----------
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(), noise=ss.Gaussian(), measures="mean_squared_gradient", max_steps=99)
    """
    @overload
    def __call__(self: _Exactly[MeanSquaredGradient], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](self: Callable[[NoSuchParameter], Own], *, label: str | None = None, **own: Own) -> None: ...

class Regret(_Regret, _BuiltIn):
    """The sum of f_t(x_t) - f_t(x*), where f_t is the loss that step t saw and x* minimises f.

    Added noise counts as a linear term of the loss. The landscape must know its `minimiser`, or be given one.

    Parameters
    ----------
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Reddi(), ss.Adam(0.01), measures="regret", max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[Regret], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](self: Callable[[NoSuchParameter], Own], *, label: str | None = None, **own: Own) -> None: ...

class RegretBound(_RegretBound, _BuiltIn):
    """The right side of AMSGrad's Theorem 4, from the run's own gradients; null but for Adam and AMSGrad.

    With D the longest side of the landscape's `box`, T the steps, gamma = beta1 / sqrt(beta2) < 1, and
    eta and the betas as they were at t = 1, it is the sum of three terms::

        D^2 sqrt(T) / (eta (1 - beta1))  sum_i sqrt(v_Ti)
        D^2 / (2 (1 - beta1))  sum_t sum_i beta1_t sqrt(v_ti) / eta_t
        eta sqrt(1 + log T) / ((1 - beta1)^2 (1 - gamma) sqrt(1 - beta2))  sum_i sqrt(sum_t g_ti^2)

    Parameters
    ----------
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Reddi(), ss.AMSGrad("0.5 / sqrt(t)"), measures="regret_bound", max_steps=1000)
    """
    @overload
    def __call__(self: _Exactly[RegretBound], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](self: Callable[[NoSuchParameter], Own], *, label: str | None = None, **own: Own) -> None: ...

class Staying(_Staying, _BuiltIn):
    """The share of later iterates that are second-order stationary, after the first; null if none is.

    Parameters
    ----------
    tau : float, required
        The largest gradient norm. Range: [0, inf).
    rho : float, default 1.0
        The Hessian's Lipschitz constant. Range: [0, inf).
    tau_h : float, default "sqrt(rho * tau)"
        The bound on negative curvature, in place of rho. Range: [0, inf).
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> noise = ss.Gaussian([1, 0.1])
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=noise, measures=ss.Staying(0.005), max_steps=10_000)
    """
    @overload
    def __call__(self: _Exactly[Staying], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](
        self: Callable[[NoSuchParameter], Own],
        tau: float | str,
        *,
        rho: float | str = 1.0,
        tau_h: float | str = "sqrt(rho * tau)",
        label: str | None = None,
        **own: Own,
    ) -> None: ...

class TailF(_TailF, _BuiltIn):
    """The mean of f over the last tenth of max_steps; null if the run ended sooner.

    Parameters
    ----------
    label : str, optional
        What results call it. The default is its name.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian(), measures="tail_f", max_steps=10_000)
    """
    @overload
    def __call__(self: _Exactly[TailF], _: NoSuchParameter, /) -> NoSuchParameter: ...
    @overload
    def __call__(self, _: NoSuchParameter, /) -> object: ...
    def __init__[Own](self: Callable[[NoSuchParameter], Own], *, label: str | None = None, **own: Own) -> None: ...
