import re

import mwparserfromhell
import pytest
from msgspec.structs import replace

from bot.domain.compass import Direction
from bot.domain.error_rates import wilson_interval
from bot.domain.evidence import Line, Stance
from bot.domain.proposals import State, TaskName
from bot.exchange.approval_report import Applicant, ApprovalReport
from bot.settings import Settings
from bot.store.runs import Run
from tests.factories import DOUBT, WIKI, proposal, set_state, store
from tests.review.samples import hostile, suburb, waiting


def sections(wikitext):
    found = mwparserfromhell.parse(wikitext).get_sections(levels=[3])
    return {str(section.filter_headings()[0].title).strip(): section for section in found}


def shown(cell):
    return mwparserfromhell.parse(re.sub(r"{{Q\|(\d+)}}", r"Q\1", str(cell))).strip_code().strip()


def by_ids(border, directions):
    return f"{border.target.id} lies {directions} of {border.subject.id}"


def rows(section):
    return [
        [shown(cell.contents) for cell in row.contents.ifilter_tags() if cell.tag == "td"]
        for row in section.ifilter_tags()
        if row.tag == "tr"
    ]


def test_the_report_of_a_trial(site, operator, borderbot):
    (kept,), (reverted,) = operator.store(*site.borders("north")), operator.store(*site.borders("south"))
    approved, corrected, rejected = operator.store(*site.borders("east", "west", "north", doubts=(DOUBT,)))
    operator.review(approved)
    operator.review(corrected, correction="southwest")
    operator.review(rejected, State.REJECTED)
    operator.apply()
    site.remove_directions(reverted)
    operator.apply()

    done = borderbot("report", "--sample", 3, "--operator", "jane_Doe", "--code", "https://example.org/a b")
    report = sections(done.stdout)

    assert (done.stderr, done.stdout.startswith(f"== [[User:{site.wiki.bot_name}|")) == ("", True)
    fields = dict(re.findall(r"^'''(.+):''' (.+)", done.stdout, re.MULTILINE))
    assert list(fields) == ["Account", "Operator", "Task/s", "Code", "Rate", "Function details"]
    assert fields["Operator"].startswith("[[User:Jane Doe|")
    assert fields["Code"].startswith("[https://example.org/a%20b ")
    assert "60000 edits a minute" in fields["Rate"]
    [english] = rows(report["Figures by language"])
    assert english == ["English", site.ids["wikipedias"]["enwiki"], "5", "3", "0", "0", "1", "3", "1"]

    revisions = [site.bot_edits(each.subject.id)[0]["revid"] for each in (kept, reverted, approved, corrected)]
    diffs = [str(link.title) for link in report["Test edits"].filter_wikilinks() if "Diff" in link.title]
    assert sorted(diffs) == sorted(f"Special:Diff/{revision}" for revision in revisions)
    assert ": 3. Statements: 4." in report["Test edits"]
    assert by_ids(corrected, "southwest") in [row[1] for row in rows(report["Test edits"])]
    assert "3 of the 4 statements that were written, drawn with seed 1" in report["Random sample"]
    assert rows(report["Precision as reviewers found it"]) == [
        ["Were ready without a review", "0", "0", "0", "0", "none reviewed", ""],
        ["Waited for review", "3", "1", "1", "1", "33.3%", "6.1% to 79.2%"],
    ]
    assert "people reverted 1 of the 4 statements" in report["Reverts"]
    assert [row[1] for row in rows(report["Reverts"])] == [by_ids(reverted, "south")]


def test_it_states_no_figure_that_it_does_not_have(engine, borderbot):
    store(engine, [proposal()], wiki="demo")
    store(engine, [suburb()])
    done = borderbot("report")
    report = sections(done.stdout)
    assert "Proposals so far: 0." in report["Task"]
    assert "no borders proposal" in done.stderr
    assert "give --account, --operator, --code" in done.stderr
    for heading in ("Test edits", "Random sample", "Precision as reviewers found it"):
        assert not any(character.isdigit() for character in str(report[heading]))
    assert "No edit has been made" in report["Reverts"]
    assert "{{P|131}}" in sections(borderbot("report", "--task", "part-of").stdout)["Task"]


def test_the_seed_fixes_the_sample_and_outside_text_stays_text(engine, borderbot):
    store(engine, waiting(30, doubts=()))
    store(engine, [proposal(names=("{{a}}", "[[b]]"), evidence=hostile().evidence)])
    first, again, other, whole = (
        sections(borderbot("report", "--sample", size, "--seed", seed).stdout)["Random sample"]
        for size, seed in ((5, 7), (5, 7), (5, 8), (99, 7))
    )
    assert rows(first) == rows(again) != rows(other)
    assert [len(row) for row in rows(whole)] == [4] * 31
    assert ({str(each.name) for each in whole.filter_templates()}, whole.filter_wikilinks()) == ({"Q"}, [])


@pytest.mark.parametrize(("successes", "trials"), [(0, 1), (1, 3), (49, 50), (200, 200)])
def test_the_interval_is_where_the_score_test_just_rejects(successes, trials):
    low, high = wilson_interval(successes, trials)
    assert 0 <= low <= successes / trials <= high + 1e-12
    for bound in (low, high):
        assert (successes / trials - bound) ** 2 == pytest.approx(1.96**2 * bound * (1 - bound) / trials)


def test_figures_by_language_and_the_reasons_to_wait(database):
    french = replace(proposal().evidence[0], site="frwiki")
    store(database, [*waiting(2, evidence=(french,)), proposal()])
    with database.connect() as connection:
        request = ApprovalReport(connection, Settings(wikis={"wikibase": WIKI}), TaskName.BORDERS)
        report = sections("".join(request.lines(Applicant(None, None, None), 1, 1)))
    assert [row[:6] for row in rows(report["Figures by language"])] == [
        ["French", "Q8447", "2", "0", "0", "2"],
        ["English", "Q328", "1", "0", "1", "0"],
    ]
    assert f"{DOUBT.kind}: 2" in report["Task"].strip_code()


def test_an_edit_that_was_undone_stays_listed_after_it_is_written_again(site, operator, borderbot):
    (border,) = operator.store(*site.borders("north"))
    operator.undo(batch := operator.apply().batch)
    operator.reopen(batch)
    operator.apply()

    report = sections(borderbot("report").stdout)

    assert [row[3] for row in rows(report["Test edits"]) if row] == ["undone", "written"]
    assert f"Special:Diff/{site.bot_edits(border.subject.id)[0]['revid']}|" in report["Test edits"]
    assert "The operator undid 1." in report["Reverts"]


def test_scope_size_example_and_modelling_choices(engine):
    quote, bearing = proposal().evidence
    theirs = replace(quote, side="neighbour", directions=(Direction.NE,), stance=Stance.AGREES)
    askew = proposal("Q4", evidence=(quote, theirs, replace(bearing, off=50.0)))
    made = [proposal(), proposal("Q1", "Q3", ("north", "northeast")), askew, proposal("Q5"), *waiting(1)]
    store(engine, made)
    Run(engine, TaskName.BORDERS, WIKI, "within {{Bavaria}}")
    settings = Settings(gate={"max_off_map": 60}, editing={"max_edits": 1})
    with engine.connect() as connection:
        request = ApprovalReport(connection, settings, TaskName.BORDERS)
        report = sections("".join(request.lines(Applicant(None, None, None), 1, 1)))

    assert "no figure" in report[next(iter(report))]
    size = report["Scope and size"].strip_code()
    assert all(part in size for part in ("within {{Bavaria}}", "item: 3, or 4 if", "24 edits a day", "needs: 1, or 1"))
    before, after = str(report["Example"]).split("|-\n| ")[1].split(" || ")
    assert before == "{{Q|1}} {{P|47}} {{Q|2}}"
    assert after.startswith(f"{before}<br>qualifier: {{{{P|654}}}} {{{{Q|659}}}}<br>reference: {{{{P|143}}}}")
    found = [row[1:] for row in rows(report["Modelling choices"]) if row]
    assert found == [["1 (25%)", "16"], ["1 (25%)", "180°"], ["50°", "60°"]]


@pytest.mark.parametrize("task", TaskName)
def test_every_task_has_a_report_with_an_example(engine, task):
    [record] = store(engine, [proposal(task=task, evidence=(Line.at(0, "shapes"),), doubts=(DOUBT,))])
    set_state(engine, record, State.APPROVED)
    with engine.connect() as connection:
        request = ApprovalReport(connection, Settings(), task)
        example = sections("".join(request.lines(Applicant(None, None, None), 1, 1)))["Example"]
    assert ("{{Q|2}}<br>" in example, "{{P|887}}" in example) == (True, task.about.cites_inferences)
