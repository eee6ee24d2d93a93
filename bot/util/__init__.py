"""Helpers that know nothing of places or wikis. They import no other package."""
