"""Measuring against labels: this bot, and the published methods beside it."""
