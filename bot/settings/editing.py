"""The account and the pace of edits."""

from bot.domain.vocabulary import Section


class Editing(Section):
    per_minute: float = 10
    max_edits: int = 50
