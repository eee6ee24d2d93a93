"""Proposals of every look, and visitors of the page."""

from contextlib import contextmanager

import html5lib

from bot.domain.evidence import Check, Hierarchy, Quote, Span, Stance
from bot.domain.places import Place
from bot.domain.proposals import Proposal, Reason, TaskName
from bot.store.borders import RECORDS, fetch
from tests.command import BORDERBOT
from tests.factories import DOUBT, proposal
from tests.servers.process import ServerProcess, free_port

MARKUP = "<img src=x onerror=alert(1)>\"'></template></nowiki>{{7*7}}[[File:X]] || ~~~~\x1b[31m&amp;"
JSON = {"Accept": "application/json"}


def waiting(count, **fields):
    """Q10 borders Q11, Q20 borders Q21 and so on, each held back."""
    return [
        proposal(f"Q{n}0", f"Q{n}1", names=(f"Arden {n}", f"Brill {n}"), **{"doubts": (DOUBT,)} | fields)
        for n in range(1, count + 1)
    ]


def hostile(text=MARKUP):
    """The text stands wherever outside text can."""
    quote = Quote("enwiki", text, 5, text, (Span(1, 9, "place"),), section=text, stance=Stance.SOURCE)
    return proposal(names=(text, text), evidence=(quote,), doubts=(Reason("a doubt", text),))


def russian():
    spans, check = (
        (Span(3, 9, "direction"), Span(21, 28, "place")),
        Check("…", "Brill lies to the north of Arden.", 0.97),
    )
    sentence = "На севере граничит с Бриллем."
    quote = Quote("ruwiki", "Арден", 1, sentence, spans, directions=("north",), checks=(check,), stance=Stance.SOURCE)
    return proposal(evidence=(quote,), doubts=(DOUBT,))


def suburb():
    town, county, state = Place("Q8", "Obertal", (9.1, 48.6)), Place("Q7", "Landkreis Tal"), Place("Q6", "Talland")
    sentence = "Weilerbach ist ein Ortsteil der Gemeinde Obertal im Landkreis Tal."
    quote = Quote("dewiki", "Weilerbach", 77, sentence, (Span(41, 48, "place"),), stance=Stance.SOURCE)
    hierarchy = Hierarchy((town, county, state), ("Q7",), (county,), stance=Stance.AGREES)
    return Proposal(
        TaskName.PART_OF,
        Place("Q9", "Weilerbach", (9.13, 48.58)),
        town,
        confidence=0.99,
        evidence=(quote, hierarchy),
        doubts=(Reason("this task needs review"),),
        regions=(county, state),
    )


def records(engine):
    with engine.connect() as connection:
        return fetch(connection, RECORDS.order_by("id"))


def states(engine):
    return [str(record.state) for record in records(engine)]


def parse(html):
    return html5lib.parse(html, namespaceHTMLElements=False)


def text_of(element):
    return " ".join("".join(element.itertext()).split())


def post(client, path, headers=JSON, **fields):
    return client.post(path, data={"token": client.get("/index.json").json["token"]} | fields, headers=headers)


@contextmanager
def review_page(folder, *arguments):
    """`borderbot review` as a process; yields its address."""
    port = free_port()
    server = ServerProcess([BORDERBOT, "review", "--port", str(port), *arguments], port, folder / "review.log")
    try:
        yield f"http://127.0.0.1:{port}"
    finally:
        server.stop()
