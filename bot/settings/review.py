"""The review page and who may decide there."""

from bot.domain.vocabulary import Section


class Review(Section):
    groups: tuple[str, ...] = ("autoconfirmed",)
