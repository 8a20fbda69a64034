"""The plan, what is missing from it, and the threads or Dask workers that compute it."""
