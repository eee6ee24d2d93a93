"""Reviewing proposals, on a web page or in a terminal. Loads no model."""
