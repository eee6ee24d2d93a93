"""The two sides of a border on the wiki of the write tests, as the tasks `neighbours` and `map` propose them."""

import pytest
from msgspec.structs import replace

from bot.borders.neighbours.proposal_from_evidence import weighed
from bot.domain.evidence import Line, Quote, SharedBorder, Stance, StatementBack
from bot.domain.places import Place
from bot.domain.proposals import READER, Proposal, TaskName
from bot.domain.statement_json import item_snak, snak_as_text, statements_of
from bot.settings import Settings
from tests.edits.site import claim

SENTENCE, UNJUDGED = "Arden borders Brill.", {"stance": Stance.SILENT}
DAY = {"time": "+1990-01-01T00:00:00Z", "precision": 11, "timezone": 0, "before": 0, "after": 0}
DAY["calendarmodel"] = "http://www.wikidata.org/entity/Q1985727"


@pytest.fixture
def new_pair(site, monkeypatch):
    """Makes both sides of a border that an article and the shapes give, or with `back`, the side that is missing."""
    monkeypatch.setenv("BORDERBOT_NEIGHBOURS__ALWAYS_REVIEW", "false")
    monkeypatch.setenv("BORDERBOT_GATE__MIN_AGE_DAYS", "0")

    def make(back=None):
        one, other = (Place(site.wiki.new_item(), name) for name in ("Arden", "Brill"))
        title = f"Arden {one.id}"
        quote = Quote("enwiki", title, site.publish(title, one.id, SENTENCE), SENTENCE, wording="borders", **UNJUDGED)
        shapes, cited = SharedBorder(True, 3, **UNJUDGED), []
        if back is not None:
            site.add_claim(
                other.id, claim(site.ids["shares_border"], one.id, qualifiers={it["property"]: [it] for it in back})
            )
            cited = [StatementBack("", (), copied=tuple(map(snak_as_text, back)), **UNJUDGED)]
        sides = [(one, other, (quote, *cited, shapes, Line.at(90, "shapes")))]
        sides += [(other, one, (replace(quote, side="neighbour"), shapes, Line.at(270, "shapes")))] * (back is None)
        drafts = (Proposal(TaskName.NEIGHBOURS, a, b, evidence=evidence, reader=READER) for a, b, evidence in sides)
        return [weighed(draft, Settings().ids) for draft in drafts]

    return make


@pytest.fixture
def pair(operator, new_pair):
    return operator.store(*new_pair())


@pytest.fixture
def alone(operator, new_pair):
    """The neighbour has its statement."""
    return operator.store(*new_pair(back=[]))[0]


def borders(site, place):
    return statements_of(site.human.entity(place.id), site.ids["shares_border"])


def cited(site, statement):
    names = {id_: name for name, id_ in site.ids.items() if isinstance(id_, str)}
    return sorted(sorted(map(names.get, each["snaks"])) for each in statement["references"])


def remove(site, place):
    site.human.write("wbremoveclaims", claim=borders(site, place)[0]["id"])


@pytest.fixture
def mapped_pair(site, monkeypatch):
    """Makes the proposals for the two sides of a new border, from the evidence of each."""
    monkeypatch.setenv("BORDERBOT_MAP__ALWAYS_REVIEW", "false")
    monkeypatch.setenv("BORDERBOT_GATE__MIN_AGE_DAYS", "0")
    border = site.ids["shares_border"]

    def side(subject, target, source):
        site.add_claim(subject, claim(border, target))
        [statement] = statements_of(site.human.entity(subject), border)
        places = Place(subject, subject), Place(target, target)
        return Proposal(TaskName.MAP, *places, statement["id"], source.directions, 0.992, (source,), reader=READER)

    def make(ours, theirs):
        one, other = site.wiki.new_item(), site.wiki.new_item()
        return side(one, other, ours), side(other, one, theirs)

    return make


def rewrite(site, place, **fields):
    """A person changes the place's one border statement."""
    order = {"qualifiers-order": [*fields["qualifiers"]]} if "qualifiers" in fields else {}
    site.human.write("wbsetclaim", claim=borders(site, place)[0] | fields | order)


def directed(site, direction):
    """Qualifiers that give a direction."""
    return {site.ids["direction"]: [item_snak(site.ids["direction"], site.ids["points"][direction])]}
