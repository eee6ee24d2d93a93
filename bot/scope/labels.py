"""Finding a place by its label."""

from collections.abc import Iterable, Sequence

from bot.domain.errors import UsageError
from bot.domain.places import Item
from bot.scope.names import ItemName

MOST_SHOWN = 10


def only_match(name: ItemName, candidates: Iterable[Item], language: str) -> str | None:
    """The id of the place that is meant, or None without a candidate. Where several could be, the user is asked."""
    items = [*{item.id: item for item in candidates}.values()]
    places = [item for item in items if item.borders or item.located_in] or items
    if len(places) > 1:
        raise ambiguous(name, [f"{item.id} ({_described(item, language)})" for item in places])
    return places[0].id if places else None


def ambiguous(name: ItemName, choices: Sequence[str]) -> UsageError:
    more = f", and {len(choices) - MOST_SHOWN} more" if choices[MOST_SHOWN:] else ""
    return UsageError(
        f"{name.where}: which {name.title!r} is meant? Give its QID: {', '.join(choices[:MOST_SHOWN])}{more}"
    )


def _described(item: Item, language: str) -> str:
    return item.description(language) or item.sitelinks.get(f"{language}wiki") or item.label(language)
