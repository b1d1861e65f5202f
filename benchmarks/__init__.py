"""Measurements. Run each from the checkout: `python -m benchmarks.NAME`."""
