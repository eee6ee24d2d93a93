"""Fetching from a source all that the proposals on some places rest on."""
