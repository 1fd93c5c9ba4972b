"""Measurements behind the figures in docs/. Run each with `python -m benchmarks.NAME --help`."""
