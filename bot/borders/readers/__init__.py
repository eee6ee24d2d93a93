"""Reading an article for the directions of its neighbours. All languages share these readers; none uses a model.

page ─► passages ─► tokens ────► phrases ──► pairs ─► claims
        passages*   tokenizer    rules.toml  pairing  prose, rows_and_boxes, without_direction
"""

from bot.borders.readers.article import Found, excerpts, read, still_stands
from bot.borders.readers.claims import Claim, Excerpt, Wording

__all__ = ["Claim", "Excerpt", "Found", "Wording", "excerpts", "read", "still_stands"]
