import bz2
import json
import tracemalloc
from collections import Counter
from xml.sax.saxutils import escape

import pytest

from bot.domain.places import Article
from bot.partof.german import names
from bot.partof.learning.annotation import Labelling, annotate
from bot.partof.learning.articles import from_path
from tests.partof.cases import DEMO


def suburb(parent, text):
    return (
        f"{{{{Infobox Ortsteil einer Gemeinde\n| Bild = [[Datei:A.jpg|mini]]\n| Gemeindename = {parent}\n}}}}\n{text}"
    )


def municipality(county, text, key="09475111"):
    return f"{{{{Infobox Gemeinde in Deutschland|Landkreis={county}|Gemeindeschlüssel={key}}}}}\n\n{text}"


def dump(pages):
    body = "".join(
        f"<page><title>{title}</title><ns>{2 if ':' in title else 0}</ns>"
        f"<revision><text>{escape(text)}</text></revision></page>"
        for title, text in pages
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{body}</mediawiki>'.encode()


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        (suburb("Netphen", "'''Aubach''' ist ein [[Stadtteil]] von [[Netphen]]."), "Netphen"),
        (suburb("[[Heinsberg]] <!-- seit 1972 -->", "Aubach ist ein Ortsteil Heinsbergs."), "Heinsbergs"),
        (suburb("Kirchheim unter Teck", "Aubach ist ein Stadtteil von Kirchheim."), "Kirchheim"),
        (suburb("Halle (Saale)", "Aubach ist ein Stadtteil von [[Halle (Saale)|Halle]]."), "Halle"),
        (suburb("Rode (Kreis Plön)", "Aubach ist ein Ortsteil von [[Rode (Kreis Plön)|Rode]]."), "Rode"),
        (suburb("München", "Aubach ist ein Münchner Stadtteil."), "Münchner"),
        (suburb("Frankfurt am Main", "Aubach ist ein Stadtteil von Frankfurt am Main in Hessen."), "Frankfurt am Main"),
        (suburb("Groß Erlau", "Aubach ist ein Ortsteil der Gemeinde Groß Erlau im Kreis Plön."), "Groß Erlau"),
        (municipality("Hof", "Aubach ist ein Markt bei [[Hof (Saale)|Hof]] im [[Landkreis Hof]]."), "Landkreis Hof"),
        (municipality("Märkischer Kreis", "Aubach ist eine Stadt des Märkischen Kreises."), "Märkischen Kreises"),
        (municipality("Rhein-Sieg", "Aubach ist eine Stadt im Rhein-Sieg-Kreis."), "Rhein-Sieg-Kreis"),
        (municipality("Region Hannover", "Aubach ist eine Stadt in der Region Hannover."), "Region Hannover"),
        (municipality("Hof", "Aubach ist ein Markt bei [[Hof (Saale)|Hof]]."), Labelling.UNNAMED),
        (municipality("Aubach", "Aubach ist eine Stadt. Sie liegt im [[Landkreis Aubach]]."), Labelling.UNNAMED),
        (suburb("Netphen", "Der Ort gehört zu [[Netphen]]."), Labelling.UNNAMED),
        (suburb("", "Aubach ist ein Stadtteil von [[Netphen]]."), Labelling.INCOMPLETE),
        (municipality("", "Aubach ist eine Stadt im [[Landkreis Hof]]."), Labelling.INCOMPLETE),
        (municipality("", "Aubach ist eine kreisfreie Stadt.", key="09 4 64 000"), Labelling.INDEPENDENT),
        ("{{Infobox Ortsteil einer Gemeinde in Österreich|Gemeinde=Tulln}} Aubach", Labelling.NO_INFOBOX),
        ("x" * 2000, Labelling.TOO_LARGE),
    ],
)
def test_the_infobox_labels_the_first_sentence(wikitext, expected):
    counts = Counter()
    examples = list(annotate([Article("dewiki", "Aubach (Ort)", None, 1, wikitext)], counts, limit=1000))
    labels = [label.object for example, _ in examples for label in example.relations]
    assert (labels or list(counts)) == [expected]
    assert all(label in example.mentions for example, _ in examples for label in labels)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Pfaffenhofen a.d.Ilm", "Landkreises Pfaffenhofen an der Ilm", True),
        ("Neumarkt i.d.OPf.", "Neumarkt in der Oberpfalz", True),
        ("Nienburg (Weser)", "Nienburg/Weser", True),
        ("Altenkirchen (Westerwald)", "Altenkirchen", True),
        ("Neustadt a.d.Waldnaab", "Neustadt an der Aisch-Bad Windsheim", False),
        ("Rhein-Lahn-Kreis", "Rhein-Sieg-Kreis", False),
        ("", "", False),
    ],
)
def test_spellings_of_a_county(one, other, same):
    assert names.same_place(one, other) is same


PAGES = [
    ("Erlau", municipality("Hof", "'''Erlau''' ist eine Gemeinde im [[Landkreis Hof]].", key="09475111")),
    ("Tessow", municipality("Hof", "'''Tessow''' ist eine Gemeinde im [[Landkreis Hof]].", key="01057001")),
    ("Aubach", suburb("Erlau", "'''Aubach''' ist ein Ortsteil von [[Erlau]].")),
    ("Benutzer:Aubach", suburb("Erlau", "'''Aubach''' ist ein Ortsteil von [[Erlau]].")),
    ("Apfel", "Der Apfel ist eine Frucht."),
]


def test_a_dump_is_annotated_and_checked_against_the_official_list(borderbot, tmp_path):
    (tmp_path / "dump.xml.bz2").write_bytes(bz2.compress(dump(PAGES)))
    (tmp_path / "list.csv").write_text(
        "Gemeinden\nAGS;Name;Kreis\n9475111;Erlau;Hof\n1057001;Tessow;Plön\n", "utf-8-sig"
    )
    arguments = ("annotate", tmp_path / "dump.xml.bz2", "--official", tmp_path / "list.csv", "-o", tmp_path / "out")
    report = borderbot("part-of", *arguments).stdout
    titles = [json.loads(line)["title"] for line in (tmp_path / "out").read_text("utf-8").splitlines()]
    assert titles == ["Erlau", "Tessow", "Aubach"]
    assert "1  left out: no such infobox" in report
    assert "Counties that agree with the list: 1 of 2 (50.0%)" in report
    assert "Tessow: labelled Hof; the list has Plön" in report
    assert "Suburbs whose municipality is on the list: 1 of 1" in report


def test_a_snapshot_is_annotated(borderbot):
    done = borderbot("part-of", "annotate", DEMO)
    labels = {row["subject"]: row["relations"] for row in map(json.loads, done.stdout.splitlines())}
    assert labels["Hülhoven"] == [{"type": "suburb-of", "object": "Heinsbergs"}]
    assert "1  left out: the infobox is incomplete" in done.stderr


def test_the_live_wiki_is_annotated(borderbot, live):
    for title, text in PAGES[:3]:
        live.wikipedia.put(title, text)
    rows = map(json.loads, borderbot("part-of", "annotate", "--live").stdout.splitlines())
    assert sorted(row["title"] for row in rows) == ["Aubach", "Erlau", "Tessow"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.xml", dump(PAGES)[:-40], "not a whole XML dump"),
        ("cut.xml.bz2", bz2.compress(dump(PAGES))[:-20], "ended before"),
        ("page.xml", b"<html></html>", "not a MediaWiki dump"),
        ("empty.xml", b"", "not a whole XML dump"),
    ],
    ids=["cut", "cut archive", "other", "empty"],
)
def test_a_broken_dump_leaves_no_corpus(borderbot, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in borderbot("part-of", "annotate", tmp_path / name, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_dump_is_streamed(tmp_path, settings):
    (tmp_path / "dump.xml").write_bytes(dump([("Apfel", "x" * 2000)] * 5000))
    tracemalloc.start()
    count = sum(1 for _ in from_path(tmp_path / "dump.xml", settings))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < 1_000_000) == (5000, True)
