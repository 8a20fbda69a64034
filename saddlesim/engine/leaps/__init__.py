"""Leaps: many small steps taken at once. `docs/leaps.md` gives the method.

`attempt` is plain NumPy, like the step. It solves the locally linear steps (`linear`), and tests that solution
(`probes`). `recorder` makes a kernel of it, and `driver` lets that kernel and the exact one take turns.
"""
