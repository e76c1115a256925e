"""Adapts finished models to a site: minutes on one core, with NumPy and SciPy alone."""
