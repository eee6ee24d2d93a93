"""What a run notices beside its proposals: where it searched in vain, and what Wikidata lacks."""

from enum import StrEnum

from msgspec import Struct

from bot.domain.evidence import article_name
from bot.domain.places import Place


class Search(Struct, frozen=True, omit_defaults=True):
    """An article that was read and gives this border no direction."""

    site: str
    title: str
    sections: tuple[str, ...] = ()
    """The headings of the sections that could have held one; the empty string is the lead."""
    miss: str = ""
    """The sentence that came nearest: it names the other place."""

    def describe(self) -> str:
        sections = ", ".join(f"“{section}”" if section else "the lead" for section in self.sections)
        return f"The {article_name(self.site, self.title)}: {sections or 'no compass word'}."


class Lack(StrEnum):
    STATEMENT = "named as a neighbour, but no statement says so"
    PROPOSED = "a neighbour by its own statement or by the map, but no statement here says so"
    STATEMENT_BACK = "has no statement back"
    END = "is no neighbour today, a reviewer says, but the statement has no end time"
    LOCATION = "has no location"

    @property
    def word(self) -> str:
        """What a person reads. Files hold the value."""
        return "does not list the place as its own neighbour" if self is Lack.STATEMENT_BACK else self.value


class Gap(Struct, frozen=True, omit_defaults=True):
    """Something that an editor could add to Wikidata. The bot only lists it."""

    lack: Lack
    place: Place
    """The place that lacks it, or that no statement names."""
    site: str = ""
    """The Wikipedia whose article on the subject names the place."""

    def describe(self) -> str:
        return f"{self.place.label}: {self.lack.word}."
