"""Turns plain NumPy code for one run into a Numba kernel for many.

1. `frontend` calls the code once with stand-ins for its arrays, and so builds a graph (`graph`).
2. Each node of the graph applies one of the `operations`.
3. The `passes` make new graphs from it: derivatives, and forms that run faster.
4. `backend` fuses a graph into loops, and writes and compiles the kernel. It alone knows Numba.

Components use `derivatives`, `control_flow`, `linalg`, `streams` and `values`.
`docs/architecture.md` follows one line through all four stages.
"""
