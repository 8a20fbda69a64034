"""The rows at the top of every run's column, and those at the end of a traced run's."""

# STEPS starts below zero during a burn-in. CURSOR counts the trace points that have been recorded.
STEPS, STATUS, LIMIT, CURSOR = range(4)
HEADER = 4

# A status of FAULTED + k says that the run broke requirement k of its step, as by an index out of range.
RUNNING, REACHED, DIVERGED, SPENT, FAULTED = map(float, range(5))
PAUSED = -1.0  # the run's window is full, and it goes on once that has been emptied

# A traced run comes to the driver with a *window* after its last row: room for some snapshots of the rows below
# the header. The column then ends with the window's first row, the rows in a snapshot, and the snapshots taken.
WINDOW_START, SNAPSHOT_ROWS, SNAPSHOTS = range(-3, 0)
FOOTER = 3
