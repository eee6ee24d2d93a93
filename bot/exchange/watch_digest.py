"""The digest of `watch`, as text, wikitext or JSON."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec

from bot.domain.watch_notices import Notice
from bot.exchange import wikitext
from bot.review.wiki_links import diff_url
from bot.settings import Settings
from bot.util.terminal_text import printable
from bot.watch.digest import Digest, Job

DIFF = "diff"
LISTED_AT_MOST = 100
"""Lines under one heading. JSON has them all."""


class Line(NamedTuple):
    text: str
    url: str | None = None


def as_json(digest: Digest, _: Settings) -> Iterator[str]:
    yield msgspec.json.format(msgspec.json.encode(digest).decode()) + "\n"


def as_text(digest: Digest, settings: Settings) -> Iterator[str]:
    yield f"{_title(digest)}\n"
    for heading, lines in _sections(digest, settings):
        yield f"\n{heading}\n"
        for text, url in lines:
            yield f"  {printable(text)}\n" + (f"    {url}\n" if url else "")


def as_wikitext(digest: Digest, settings: Settings) -> Iterator[str]:
    yield f"== {wikitext.text(_title(digest))} ==\n"
    for heading, lines in _sections(digest, settings):
        yield f"\n=== {heading} ===\n"
        yield from (
            f"* {wikitext.text(text)}{f' ({wikitext.link(url, DIFF)})' if url else ''}\n" for text, url in lines
        )


WRITERS: dict[str, Callable[[Digest, Settings], Iterator[str]]] = {
    "text": as_text,
    "wikitext": as_wikitext,
    "json": as_json,
}


def _title(digest: Digest) -> str:
    since = f", since {digest.since:%Y-%m-%d %H:%M}" if digest.since else ""
    return f"borderbot at {digest.until:%Y-%m-%d %H:%M} UTC{since}"


def _sections(digest: Digest, settings: Settings) -> Iterator[tuple[str, list[Line]]]:
    checked = "checked" if digest.complete else "to check; this round ended early, and the next goes over the rest"
    sections = {
        "A person is needed": [*map(Line, digest.needs_a_person)],
        "Edits": [Line(f"{digest.edits:,} new"), Line(f"{digest.watched:,} written statements {checked}")],
        "Reverts": [notice_line(each, settings) for each in digest.reverts],
        "Other changes by people": [notice_line(each, settings) for each in digest.changes],
        "Changed sources": [notice_line(each, settings) for each in digest.changed_sources],
        "New talk messages": [notice_line(each, settings) for each in digest.messages],
        "Queue": [Line(f"{number:,} {name}") for name, number in digest.queue.items()],
        "Spot check": [Line(f"{task}: {rate}") for task, rate in digest.error_rates.items()],
        "Jobs that have not run": [_job_line(job) for job in digest.jobs if job.overdue or not job.last_run],
    }
    for heading, lines in sections.items():
        rest = [Line(f"and {len(lines) - LISTED_AT_MOST:,} more")] if len(lines) > LISTED_AT_MOST else []
        if lines:
            yield heading, [*lines[:LISTED_AT_MOST], *rest]


def notice_line(notice: Notice, settings: Settings) -> Line:
    about = f"{notice.page} ({notice.claim})" if notice.claim else notice.page
    who = notice.user and f"By {notice.user}" + (f" on {notice.at:%Y-%m-%d}" if notice.at else "")
    sentences = (
        f"{about}: {notice.detail}" if notice.detail else about,
        who and (f"{who}: “{notice.summary}”" if notice.summary else who),
        notice.proposed and f"Waiting for review: {notice.proposed}",
    )
    wiki = settings.wikis.wikipedias.get(notice.site) if notice.site else settings.wikis.wikibase
    return Line(
        ". ".join(filter(None, sentences)), diff_url(wiki, notice.revision) if wiki and notice.revision else None
    )


def _job_line(job: Job) -> Line:
    return Line(f"{job.name}: not since {job.last_run:%Y-%m-%d %H:%M}" if job.last_run else f"{job.name}: never")
