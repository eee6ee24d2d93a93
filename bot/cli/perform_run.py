"""Carrying out one run for `run` and `demo`, and showing it."""

import secrets
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from bot.cli.printing.runs import MAX_ROWS, progress, show_counts, show_proposals
from bot.domain.proposals import TaskName
from bot.domain.write_thresholds import Decision
from bot.pipeline.log import log_line, new_log, open_log
from bot.pipeline.pruning import prune
from bot.pipeline.run import Pipeline, method_fingerprint
from bot.pipeline.shards_and_chunks import WHOLE, Shard, in_scope
from bot.pipeline.tasks import make_task
from bot.settings import Settings
from bot.sources.base import Source
from bot.store.coverage_counting import refresh
from bot.store.database import Engine, open_database
from bot.store.findings import coming_directions, stored_pairs, written_statements
from bot.store.runs import Ending, Results, Run
from bot.store.write_policy import Policy
from bot.util.fingerprints import fingerprint
from bot.util.stopping import Stop


class RunRequest(NamedTuple):
    task: TaskName
    scope: str
    """The scope in words, as `status` shows it."""
    snapshot: Path | None = None
    shard: Shard = WHOLE
    limit: int | None = None
    log: Path | None = None
    dry: bool = True


def recollections(engine: Engine, task: TaskName, wiki: str, settings: Settings) -> dict[str, Any]:
    """What a task may ask the store while it gathers."""
    return {
        "written": partial(written_statements, engine, wiki),
        "coming": partial(coming_directions, engine, wiki, Policy.of(settings)),
        "stored": partial(stored_pairs, engine, task, wiki),
    }


def perform_run(job: RunRequest, source: Source, settings: Settings, stop: Stop) -> int:
    """Run the task, store and print its results, and return the id of the run."""
    engine, log = open_database(settings), job.log or new_log(settings, job.task)
    task = make_task(job.task, settings, stop=stop, **recollections(engine, job.task, source.wiki, settings))
    scope = job.scope + (f", shard {job.shard.number}/{job.shard.of}" if job.shard != WHOLE else "")
    # A snapshot is judged by its content, so only a live run has a listing to go on with.
    recipe = secrets.token_hex(16) if job.snapshot else fingerprint(scope, method_fingerprint(settings))
    shown: Results = []
    prune(engine, settings)
    with open_log(log, job.snapshot) as file, progress() as advance:
        run = Run(engine, job.task, source.wiki, scope, recipe, str(log), snapshot=bool(job.snapshot))

        def report(places: int, results: Results) -> None:
            file.writelines(log_line(*result, run.id) for result in results)
            file.flush()
            refresh(engine, Policy.of(settings), {proposal.subject.id for proposal, _ in results})
            proposed = [result for result in results if result[1].decision is not Decision.SKIP]
            shown.extend(proposed[: MAX_ROWS - len(shown)])
            advance(places)

        subjects = in_scope(source.subjects(task.wanted, resume=run.resumes), job.shard, job.limit)
        ending = Pipeline(task, source, run, settings, stop).process(subjects, report)
    show_proposals(shown, sum(number for (decision, _), number in run.counts.items() if decision is not Decision.SKIP))
    show_counts(run.counts)
    if ending is Ending.STOPPED:
        print("Stopped before the end of the scope. The next run goes on from here.")
    print(f"{'Dry run: nothing was edited. ' if job.dry else ''}The log of run {run.id} is {log}")
    return run.id
