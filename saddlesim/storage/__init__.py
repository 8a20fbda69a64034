"""The tables of a result, and the folder that holds them."""
