"""The methods, one in each file. `adaptive.py` and `momentum.py` hold the parts that they share."""
