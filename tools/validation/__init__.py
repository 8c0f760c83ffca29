"""Runs the built `squall` and measures its results, for the tests and the scripts beside this."""
