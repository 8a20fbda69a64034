"""The rows at the top of every run's column."""

# STEPS starts below zero during a burn-in. CURSOR counts the trace points that have been recorded.
STEPS, STATUS, LIMIT, CURSOR = range(4)
HEADER = 4

# A status of FAULTED + k says that the run broke requirement k of its step, as by an index out of range.
RUNNING, REACHED, DIVERGED, SPENT, FAULTED = map(float, range(5))
