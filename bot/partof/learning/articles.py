"""The articles to annotate: from an XML dump, a snapshot or the live wiki, one at a time."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import msgspec

from bot.domain.places import Article
from bot.partof.german import SITE
from bot.partof.german.infoboxes import TEMPLATES
from bot.partof.sentence_files import rows_in
from bot.settings import Settings
from bot.util.errors import UsageError
from bot.util.input_files import open_dump
from bot.util.stopping import Stop


class _Page(msgspec.Struct):
    title: str
    site: str = SITE
    wikitext: str | None = None


def from_path(path: Path, settings: Settings) -> Iterator[Article]:
    """A snapshot folder, a file of pages in JSON Lines, or an XML dump, which may be compressed."""
    if not path.is_dir() and path.suffix.lower() not in (".jsonl", ".json", ".ndjson"):
        return _from_dump(path)
    path = path / "pages.jsonl" if path.is_dir() else path
    if not path.is_file():
        raise UsageError(f"{path}: no such file")
    pages = rows_in(path.open("rb"), path, _Page, settings.limits.line)
    return (Article(SITE, page.title, None, 0, page.wikitext or "") for page in pages if page.site == SITE)


def from_wiki(settings: Settings, stop: Stop) -> Iterator[Article]:
    """The leads of the articles that use one of the infoboxes."""
    from bot.wiki.api import Wiki
    from bot.wiki.pages import read_articles

    if SITE not in settings.wikis.wikipedias:
        raise UsageError(f"wikis.wikipedias: no address for {SITE}")
    wiki = Wiki(settings.wikis.wikipedias[SITE], settings, stop)
    seen: set[str] = set()  # a template's redirect lists the same articles again
    for template in TEMPLATES:
        for part in wiki.query(list="embeddedin", eititle=f"Template:{template}", einamespace=0, eilimit=500):
            titles = [page["title"] for page in part["embeddedin"] if page["title"] not in seen]
            seen.update(titles)
            leads = read_articles(wiki, SITE, titles, settings.limits.page, lead_only=True)
            yield from (lead for lead in leads.values() if isinstance(lead, Article))


def _from_dump(path: Path) -> Iterator[Article]:
    try:
        with open_dump(path) as file:
            events = ElementTree.iterparse(file, events=("start", "end"))
            _, root = next(events)
            if root.tag.rpartition("}")[2] != "mediawiki":
                raise UsageError(f"{path}: not a MediaWiki dump")
            text = ""
            for event, element in events:
                name = element.tag.rpartition("}")[2] if event == "end" else ""
                if name == "revision":  # in a dump with histories the last one counts
                    text = element.findtext("{*}text", "")
                    element.clear()
                elif name == "page":
                    if element.findtext("{*}ns", "0") == "0" and element.find("{*}redirect") is None:
                        yield Article(SITE, element.findtext("{*}title", ""), None, 0, text)
                    text = ""
                    root.clear()
    except ElementTree.ParseError as error:
        raise UsageError(f"{path}: not a whole XML dump ({error})") from None
