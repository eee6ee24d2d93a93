"""Reading an article for the directions of its neighbours. All languages share these readers; none uses a model.

page ─► words and names ─► phrases ──► pairs ─► claims
        names, tokens      rules.toml  pairing   prose, rows, boxes
"""

from bot.borders.readers.article import Found, excerpts, read, still_stands
from bot.borders.readers.claims import Claim, Excerpt, Wording

__all__ = ["Claim", "Excerpt", "Found", "Wording", "excerpts", "read", "still_stands"]
