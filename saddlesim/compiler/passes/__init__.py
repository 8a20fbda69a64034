"""Functions of graphs. Most give a new graph, and none knows how a kernel is written."""
