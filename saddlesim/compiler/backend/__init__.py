"""From a program to a compiled Numba function.

`schedule` orders the nodes and fuses them into loops, `placement` gives memory to the arrays that need it,
`source` writes the text, and `cache` compiles that.
"""
