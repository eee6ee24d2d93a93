"""borderbot: reads from Wikipedia what Wikidata lacks about places, checks it, and writes or queues it."""

__version__ = "0.3.0"
