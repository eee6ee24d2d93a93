"""The part-of task: a missing P131 statement, checked against the hierarchy that Wikidata has."""

from collections.abc import Iterator, Mapping, Sequence

from bot.domain.age_rule import AgeRule
from bot.domain.evidence import Hierarchy, Stance
from bot.domain.places import Item
from bot.domain.proposals import READER, Proposal, Reason, TaskName
from bot.partof.administrative_units import MUNICIPAL, UnitKind, Units
from bot.partof.gathering import Claim, Dossier, gather
from bot.partof.german import names
from bot.partof.relations import Level
from bot.settings import Settings
from bot.sources.base import Source, Wanted
from bot.sources.parent_units import parents

SURE, LIKELY = 0.99, 0.9
"""The reader gives no probabilities. These only set the plainest cases apart from the rest."""

NEEDS_APPROVAL = Reason("part-of proposals always go to review")

_SUBJECT_RANK = {Level.SUBURB_OF: UnitKind.SUBURB, Level.MUNICIPALITY_IN: UnitKind.MUNICIPALITY}
_PARENT_RANKS = {Level.SUBURB_OF: MUNICIPAL, Level.MUNICIPALITY_IN: (UnitKind.COUNTY,)}


class PartOf:
    name = TaskName.PART_OF
    wanted = Wanted.PLACES_WITHOUT_PARENT

    def __init__(self, settings: Settings, *_: object) -> None:
        """It needs nothing else of what `make_task` gives a task."""
        self._settings, self._gate = settings.part_of, settings.gate

    def gather(self, source: Source, subjects: Sequence[Item]) -> Mapping[str, Dossier]:
        return gather(source, subjects, self._settings, AgeRule(self._gate.min_age_days, source.read_at))

    def propose(self, dossiers: Sequence[Dossier]) -> list[list[Proposal]]:
        return [[self._proposal(dossier)] for dossier in dossiers]

    def _proposal(self, dossier: Dossier) -> Proposal:
        units, claim = Units(dossier.units, self._settings), dossier.claim
        subject, *regions = units.chain(dossier.subject)
        if isinstance(claim, Reason):
            return Proposal(self.name, subject, skipped=claim, regions=tuple(regions), searched=dossier.searched)
        case = _Case(dossier, claim, units)
        target = case.target()
        if isinstance(target, Reason):
            return Proposal(self.name, subject, evidence=(claim.quote,), skipped=target, regions=tuple(regions))
        chain, hierarchy = units.chain(target), case.hierarchy(target)
        evidence = (claim.quote, hierarchy)
        if obstacle := next(case.obstacles(target), None):
            return Proposal(self.name, subject, chain[0], evidence=evidence, skipped=obstacle, regions=tuple(regions))
        doubts = tuple(case.doubts(hierarchy))
        return Proposal(
            self.name,
            subject,
            chain[0],
            confidence=SURE if claim.mention.target and not doubts else LIKELY,
            evidence=evidence,
            doubts=(*doubts, NEEDS_APPROVAL) if self._settings.always_review else doubts,
            reader=READER,
            regions=chain,
        )


class _Case:
    """One claim, held against the hierarchy."""

    def __init__(self, dossier: Dossier, claim: Claim, units: Units) -> None:
        self._claim, self._units, self._candidates = claim, units, dossier.candidates
        self._subject = units.items[dossier.subject]
        self._named_counties = self._counties(set(dossier.counties))
        self._stated_counties = self._counties(units.above(dossier.subject))

    def target(self) -> str | Reason:
        """The one item that the name stands for."""
        units, mention = self._units, self._claim.mention
        if not any(each in units.items for each in self._candidates):
            return Reason("the parent has no item", mention.target or mention.text)
        fitting = [each for each in self._candidates if units.rank(each) in _PARENT_RANKS[self._claim.level]]
        if not fitting:
            label = units.place(self._candidates[0]).label
            return Reason(f"the parent is not a {_PARENT_RANKS[self._claim.level][0]}", label)
        if mention.target:
            return fitting[0]
        counties = self._named_counties | self._stated_counties
        nearby = [each for each in fitting if counties & {each, *units.above(each)}]
        is_unique = mention.is_county or max(map(names.namesakes, names.base_forms(mention.text))) <= 1
        chosen = nearby or (fitting if is_unique else [])
        return chosen[0] if len(chosen) == 1 else Reason("several places have the parent's name", mention.text)

    def obstacles(self, target: str) -> Iterator[Reason]:
        units, subject, label = self._units, self._subject, self._units.place(target).label
        around = {target, *units.above(target)}
        if subject.id in around:
            yield Reason("the statement would make a cycle", label)
        if target in units.above(subject.id):
            yield Reason("an existing statement already leads to the parent", label)
        for statement in subject.located_in:
            if statement.target == target:
                kind = "a deprecated" if statement.rank == "deprecated" else "an ended"
                yield Reason(f"{kind} statement names the parent", label)
        rank = units.rank(subject.id)
        if rank not in (_SUBJECT_RANK[self._claim.level], UnitKind.OTHER):
            yield Reason("the article and the item's class disagree", f"the item is a {rank}")
        # A parent in another county is a namesake, or one of the two wikis is out of date.
        if theirs := self._counties(around):
            for ours in (self._stated_counties, self._named_counties):
                if ours and ours.isdisjoint(theirs):
                    yield Reason("the parent lies in another county", f"{label} is not in {self._labels(ours)}")

    def doubts(self, hierarchy: Hierarchy) -> Iterator[Reason]:
        subject, claim = self._subject, self._claim
        if others := {each.id for each in hierarchy.conflicts}:
            yield Reason("an existing statement names another unit", self._labels(others))
        if subject.dissolved:
            yield Reason("the item has a date of dissolution")
        if self._units.rank(subject.id) is UnitKind.OTHER:
            yield Reason("the item's class does not confirm what it is")
        if not claim.mention.target:
            yield Reason("the article does not link the parent", claim.mention.text)

    def hierarchy(self, target: str) -> Hierarchy:
        units, existing = self._units, parents(self._subject)
        above = units.above(target)
        coarser = tuple(units.place(each) for each in existing if each in above)
        conflicts = tuple(units.place(each) for each in existing if each not in above)
        counties = tuple(map(units.place, sorted(self._named_counties & above)))
        stance = Stance.CONTRADICTS if conflicts else Stance.AGREES if coarser or counties else Stance.SILENT
        return Hierarchy(units.chain(target), tuple(existing), coarser, conflicts, counties, stance=stance)

    def _counties(self, ids: set[str]) -> set[str]:
        return {each for each in ids if self._units.rank(each) in (UnitKind.COUNTY, UnitKind.INDEPENDENT_CITY)}

    def _labels(self, ids: set[str]) -> str:
        return ", ".join(sorted(self._units.place(each).label for each in ids))
