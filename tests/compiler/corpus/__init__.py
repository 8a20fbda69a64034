"""NumPy as people write it in optimizers and test functions, with no regard to what is easy to compile.

Each public function of a topic's file is one entry. It names its arguments from `inputs.SHAPES`, may
change them in place, and returns an array or a tuple of arrays.
"""
