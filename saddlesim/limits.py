"""Every limit on input, each well above real use. `docs/limits.md` lists them."""

MAX_D = 100_000
MAX_DENSE_D = 256  # above it, nothing forms a d x d matrix
MAX_CELLS = 100_000
MAX_GRID = 1_000_000  # cells before `where` has removed any
MAX_RUNS = 20_000_000  # over all cells
MAX_COORDINATES = 500_000_000  # d, summed over all runs: every last iterate is kept
MAX_CELL_NUMBERS = 100_000_000  # in the vectors and matrices that differ between cells, all held at once
MAX_LARGE_STATE_NUMBERS = 20_000_000  # kept for a larger max_steps, which reads them all at once
MAX_EXACT_STEPS = 10**15  # a float64 counts exactly up to here
MAX_STEPS = 10**18  # with leaps, which count in 64-bit integers
MAX_LEAP = 0.2
MAX_TRACE_POINTS = 100_000
MAX_TRACE_VALUES = 50_000_000
MAX_FORMULA_LENGTH = 50_000
MAX_FORMULA_DEPTH = 60
MAX_THREADS = 4096
MAX_CLASSES = 128
MAX_FIGURE_INCHES = 50  # of each side
