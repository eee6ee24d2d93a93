"""What `borderbot watch` costs when nothing has changed. Every item cites an article of its own, the dearest case."""

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from benchmarks import processes
from benchmarks.rehearsal.wikis import FIRST_REVISION, REVISIONS_A_PAGE, GeneratedWiki
from benchmarks.rehearsal.world import World
from benchmarks.scale import name_of
from bot.domain.compass import PRINCIPAL_POINTS
from bot.domain.proposals import Proposal
from bot.domain.wikidata_ids import LANGUAGES
from bot.store.database import connect
from tests.factories import proposal
from tests.written import record_as_written

ITEM_REVISION = 2_000_000_000
LOGIN = {"BORDERBOT_USERNAME": "Bot@task", "BORDERBOT_PASSWORD": "any"}


def rehearse_watch(world: World, statements: int, wikis: list[GeneratedWiki], settings: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as home:
        engine = connect(f"sqlite:///{Path(home, 'borderbot.db')}")
        written = record_as_written(engine, wikis[0].api_url, islice(_proposals(world), statements), ITEM_REVISION)
        engine.dispose()
        for title, login in (("first, without a login", {}), ("again, without a login", {}), ("with the flag", LOGIN)):
            cost = processes.measure(["watch"], settings | login | {"BORDERBOT_HOME": home})
            requests, sent = sum(len(wiki.requests) for wiki in wikis), sum(wiki.sent for wiki in wikis)
            print(
                f"watch over {statements:,} statements on {written:,} items, {title}: {requests:,} requests, "
                f"one for {written / requests:.1f} items, {sent / 1e6:,.1f} MB, {cost.cpu_seconds:,.1f} s of CPU, "
                f"{cost.mebibytes:,.0f} MiB",
                flush=True,
            )
            for wiki in wikis:
                wiki.requests, wiki.sent = [], 0


def _proposals(world: World) -> Iterator[Proposal]:
    for cell, id_ in world.ids.items():
        language = world.language(cell) if world.language(cell) in LANGUAGES else "en"
        revision = FIRST_REVISION + REVISIONS_A_PAGE * cell + world.recent_edits(cell, language)
        for point, other in world.neighbours(cell).items():
            made = proposal(id_, world.ids[other], [PRINCIPAL_POINTS[point]], (name_of(cell), name_of(other)))
            yield replace(made, evidence=(replace(made.quotes[0], site=f"{language}wiki", revision=revision),))
