"""One attempt at a leap: it is taken, or shortened for the next attempt, or given up for some exact steps.

Nothing here depends on the budget or the trace, so a run's path depends on its cell and its index alone.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saddlesim.arrays import Array, Random, Real, Truth
from saddlesim.compiler.control_flow import when
from saddlesim.components.cell import Cell
from saddlesim.components.component import State
from saddlesim.components.matrices import diagonal, times
from saddlesim.components.reach import Reach
from saddlesim.components.stop import Stop
from saddlesim.engine.leaps.intervals import Bounds
from saddlesim.engine.leaps.linear import Dynamics, Linear, Move
from saddlesim.engine.leaps.probes import probe
from saddlesim.engine.leaps.schedules import change_of_schedules
from saddlesim.engine.leaps.tails import error_of_normal_noise

_SHORTEST = 32.0  # a leap costs about as much as so many steps
_LEAPS_IN_A_PERIOD = 16  # with large steps any closer, changing kernels for each costs more than leaps save
_MEMORIES = 5  # after so many lengths of its memory, an average has forgotten
_SHARE_OF_AGE = 2  # times `leap`. Probes see only the end, so this bounds what a leap can pass over unseen.
_STIFFEST_RATE = 0.25  # beyond it the steps are not small
_SETTLED_DEVIATIONS = 5  # a mode that is within so many deviations of its resting point only jitters
_FASTEST_LAG = 3  # times `leap`: how much A may change within its lag
_LEAST_FACTOR, _MOST_FACTOR, _SAFETY = 0.25, 1.25, 0.8  # from one length to the next
_FACTOR_NEAR_A_RULE = 0.5
_LONGEST_WAIT = 1 / 16  # as a share of the run's age
_ROUNDING = 1e-9


def is_within(error: Real, tolerance: Real) -> Truth:
    """An error that equals the tolerance on paper is within it."""
    return error <= tolerance * (1 + _ROUNDING)


@dataclass
class Pace:
    """What a run remembers from one attempt to the next. All start at 0.

    Attributes
    ----------
    length
        The steps in the next attempt.
    wait
        The exact steps to take before it.
    patience
        The next such wait. It grows while attempts gain little, so that they cost little.
    lead
        The steps that leaps have gained by letting A follow x without its lag.
    phase
        Equal to the steps taken, modulo the period of the large step.
    """

    length: Real
    wait: Real
    patience: Real
    lead: Real
    phase: Real


class Attempt:
    """A leap from one point.

    Parameters
    ----------
    cell, x, steps, pace
        The run.
    state
        The optimizer's state.
    rules
        Each rule with its state as attributes, and whether it has been met before.
    random
        The stream to draw from.

    Attributes
    ----------
    length
        How many steps the leap stands for.
    """

    def __init__(
        self,
        cell: Cell,
        x: Array,
        steps: Real,
        pace: Pace,
        state: State,
        rules: list[tuple[Stop, Truth]],
        random: Random,
    ) -> None:
        assert cell.leap is not None
        self._cell, self._x, self._steps, self._pace, self._state, self._rules = cell, x, steps, pace, state, rules
        self._tolerance = cell.leap.error
        self._period = cell.optimizer.large_step_every
        self._start = Dynamics.of(cell, x, steps + 1, state)
        self._limit = self._start.limit
        self._linear = Linear(self._start)
        self._stiffest = np.max(np.abs(self._linear.rates))

        self._shortest = np.ceil(_SHORTEST + _MEMORIES * self._limit.inertia)
        self._wanted = np.floor(np.clip(np.minimum(pace.length, self._longest), self._shortest, np.inf))
        self.length = np.maximum(np.minimum(self._wanted, self._steps_free_to_leap), 1)
        self._move = self._linear.after(self.length)
        for_probes, self._draw = random.standard_normal((2, cell.d))
        signs = np.where(for_probes < 0, -1.0, 1.0)
        self._findings = probe(cell, state, self._start, self._linear, self._move, steps + self.length, signs)

    @cached_property
    def _longest(self) -> Real:
        """A share of the run's age, and no more than an unstable mode needs to grow by the factor e."""
        growth = np.maximum(-np.min(self._linear.rates), 1e-300)
        return np.minimum(_SHARE_OF_AGE * self._tolerance * self._steps, 1 / growth)

    @cached_property
    def _phase(self) -> Real:
        return 0.0 if self._period is None else self._pace.phase % self._period

    @cached_property
    def _steps_through_large_step(self) -> Real:
        """The steps from here to the next large one, counting that one too."""
        return np.inf if self._period is None else self._period - self._phase

    @cached_property
    def _steps_free_to_leap(self) -> Real:
        """The steps before the next large one, less the last few.

        A large step multiplies the momentum, so exact steps must first give that its noise back.
        """
        return self._steps_through_large_step - 1 - np.ceil(_MEMORIES * self._limit.inertia)

    def _error_of_normal_noise(self) -> Real:
        """From taking the noise of one relaxation time for normal, or that of the run so far if it is shorter."""
        steps = 1 / np.maximum(self._stiffest, 1 / (self._steps + 1))
        return error_of_normal_noise(self._cell, self._start.here, steps)

    @cached_property
    def _limit_holds(self) -> Truth:
        """Whether the method is near its limit here, and a leap would pay. No length can mend that."""
        limit, point = self._limit, self._start.here.own_frame
        holds = np.logical_not(point.landscape.has_diverged(point)) & (self._stiffest <= _STIFFEST_RATE)
        for error in (limit.error, limit.unsettled, limit.inertia * self._stiffest, self._error_of_normal_noise()):
            holds = holds & is_within(error, self._tolerance)
        if self._period is not None:
            holds = holds & (self._period >= _LEAPS_IN_A_PERIOD * self._shortest)
        return holds & (self._longest >= self._shortest)

    @cached_property
    def _lead(self) -> Real:
        """Each change of A by the factor e comes one lag too early."""
        return self._pace.lead + self._limit.lag * np.sum(self._findings.trend)

    @cached_property
    def _lag_is_harmless(self) -> Truth:
        found, tolerance = self._findings, self._tolerance
        within_lag = self._limit.lag / self.length * np.max(np.abs(found.trend) + found.jitter**2)
        is_small = np.abs(self._lead) <= np.maximum(
            tolerance / 2 * (self._steps + self.length), np.abs(self._pace.lead)
        )
        return (within_lag <= _FASTEST_LAG * tolerance) & is_small

    def _corrected_mean(self, move: Move, steps: Real) -> Array:
        """The drift that the linear steps leave out grows from 0 to the probes' defect, so half of it acts."""
        return move.mean + move.gains * self._findings.defect * (steps / self.length / 2)

    @cached_property
    def _reach(self) -> Reach:
        """The chance of going beyond it is at most about `leap` times the leap's share of the run's age.

        So all the leaps of a run together miss a rule with a chance of order `leap`, even one that is met only
        by a rare swing. A stiff mode has a fresh chance to swing in each of its relaxation times.
        """
        linear, length = self._linear, self.length
        chance = self._tolerance * length / (self._steps + length) / (1 + length * self._stiffest)
        deviations = np.sqrt(2 - 2 * np.log(chance))
        only_jitters = linear.drift**2 <= _SETTLED_DEVIATIONS**2 * linear.rates * diagonal(linear.scatter) / 2
        is_slow = (length * linear.rates < 1) & ~only_jitters
        mean = self._corrected_mean(self._move, length)
        return Reach(linear.modes, linear.curvatures, mean, self._move.covariance, deviations, is_slow)

    @cached_property
    def _is_clear(self) -> Truth:
        """Whether no wall of the box is in reach, and no rule that has yet to be met."""
        here, reach = self._start.here, self._reach
        clear: Truth = np.True_
        box = self._cell.landscape.box
        if box is not None:
            clear = np.all((here.own_frame.x - reach.radius > box[0]) & (here.own_frame.x + reach.radius < box[1]))
        for rule, was_met in self._rules:
            clear = clear & (was_met | rule.checked("is_out_of_reach", rule.is_out_of_reach(here, reach), ()))
        return clear

    @cached_property
    def _error_ratio(self) -> Real:
        """The error of this length over the tolerance. It is NaN if the error is unknown."""
        steps = Bounds(self._steps + 1, self._steps + self.length)
        of_schedules = change_of_schedules(self._cell.optimizer, steps, self._x)
        return np.maximum(self._findings.error, of_schedules) / self._tolerance

    @cached_property
    def _could_leap(self) -> Truth:
        """Whether a leap of some length might be taken here."""
        return self._limit_holds & (self._steps_free_to_leap >= self._shortest)

    @cached_property
    def is_taken(self) -> Truth:
        return self._could_leap & (self._error_ratio <= 1) & self._is_clear & self._lag_is_harmless

    @cached_property
    def _gives_up(self) -> Truth:
        """Whether exact steps come next, since a shorter leap would do no better."""
        return np.logical_not(self.is_taken | (self._limit_holds & (self.length > self._shortest)))

    def _next_length(self) -> Real:
        error_ratio = self._error_ratio
        factor = np.clip(_SAFETY / (error_ratio + 1e-300), _LEAST_FACTOR, _MOST_FACTOR)
        factor = np.where(error_ratio < np.inf, factor, _LEAST_FACTOR)
        factor = np.where(self._is_clear & self._lag_is_harmless, factor, np.minimum(factor, _FACTOR_NEAR_A_RULE))
        # A leap that a large step has cut short says nothing against the length that was wanted.
        length = np.where(self.is_taken & (self.length < self._wanted), self._wanted, self.length * factor)
        return np.where(self._could_leap, length, self._pace.length)

    def _next_wait(self, patience: Real, leapt: Real) -> Real:
        # A leap resets the averages, so they must be left alone for long enough to lag as they should.
        lags = self._limit_holds & (self._error_ratio <= 1) & ~self._lag_is_harmless
        wait = np.where(lags, np.maximum(patience, np.ceil(_MEMORIES * self._limit.lag)), patience)
        wait = np.where(self._gives_up, wait, 0.0)
        meets_large_step = self._limit_holds & (self._steps_free_to_leap - leapt < self._shortest)
        return np.where(meets_large_step, self._steps_through_large_step - leapt, wait)

    def next_pace(self) -> Pace:
        """The run's pace after this attempt, whether or not the leap is taken."""
        leapt = np.where(self.is_taken, self.length, 0.0)
        patience = np.maximum(self._pace.patience, 2 * _SHORTEST)
        more_patience = np.minimum(2 * patience, np.floor(_LONGEST_WAIT * self._steps))
        return Pace(
            length=self._next_length(),
            wait=self._next_wait(patience, leapt),
            patience=np.where(self._gives_up, more_patience, patience - leapt),
            lead=np.where(self.is_taken, self._lead, self._pace.lead),
            phase=self._phase + leapt,
        )

    def _end(self, move: Move, steps: Real) -> Array:
        return self._x + times(self._linear.modes, self._corrected_mean(move, steps) + times(move.root, self._draw))

    def landing(self) -> tuple[Array, State]:
        """x and the optimizer's state after the leap."""
        x = self._end(self._move, self.length)
        return x, self._state | Dynamics.of(self._cell, x, self._steps + self.length + 1, self._state).limit.state

    def on_the_way(self, steps: Real, is_wanted: Truth) -> Array:
        """x after only so many of the leap's steps, from the same draw. The run itself never goes there."""
        return when(is_wanted, lambda: self._end(self._linear.after(steps), steps), otherwise=self._x)
