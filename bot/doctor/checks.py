"""Checks of everything that a run and its edits depend on. None of them edits a wiki."""

import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from importlib.util import find_spec

from bot.doctor import Diagnosis
from bot.doctor.id_checks import IdChecks
from bot.domain.entity_json import SITES
from bot.domain.statement_json import Json
from bot.edits.checks.stop_and_talk_pages import read_stop_pages
from bot.settings import Settings
from bot.store.database import DBAPIError, check_pages, open_database, without_secrets
from bot.text.nli import Entailment
from bot.util.errors import Failure
from bot.util.stopping import Stop
from bot.wiki.api import Wiki
from bot.wiki.pace_and_retries import user_agent
from bot.wiki.sparql import WITHOUT_IT, QueryService

ID_CHECKS = {
    "ids": IdChecks.properties,
    "compass": IdChecks.points,
    "references": IdChecks.wikipedias,
    "classes": IdChecks.classes,
    "constraints": IdChecks.constraints,
}


class Warned(Exception):
    """A check passed, with a warning."""


class Doctor:
    def __init__(self, settings: Settings) -> None:
        impatient = settings.wikis.model_copy(update={"attempts": 1, "timeout": min(20, settings.wikis.timeout)})
        self._settings = settings.model_copy(update={"wikis": impatient})
        self._passed: set[str] = set()
        self._user: Json = {}

    def examine(self) -> Iterator[Diagnosis]:
        wikis = self._settings.wikis
        yield self._check("home", self._home, "Set BORDERBOT_HOME to a folder that you can write to.")
        yield self._check(
            "database",
            self._database,
            "Check BORDERBOT_DATABASE. On Toolforge, first create the database USER__borderbot in ToolsDB.",
        )
        model, remedy = self._settings.model, "On Toolforge, first run install-model."
        yield self._check("model", partial(self._model, model.name), remedy)
        if model.multilingual != model.name and wikis.wikipedias.keys() - {"enwiki"}:
            yield self._check("second model", partial(self._model, model.multilingual), remedy)
        yield self._check("contact", partial(user_agent, wikis))
        yield self._check("wikibase", self._wikibase, "Check wikis.wikibase.", "contact")
        for name, check in ID_CHECKS.items():
            yield self._check(name, partial(self._ids, check), needs="wikibase")
        yield self._check("query service", self._queries, "Check wikis.sparql and wikis.rdf_root.", "contact")
        yield self._check("wikipedias", self._wikipedias, "Set wikis.wikipedias.")
        for site, url in wikis.wikipedias.items():
            yield self._check(site, partial(self._mediawiki, url), f"Check wikis.wikipedias.{site}.", "contact")
        yield self._check("commons", partial(self._mediawiki, wikis.commons), "Check wikis.commons.", "contact")
        yield self._check(
            "login", self._login, "Only --write needs it. Special:BotPasswords gives a new password.", "wikibase"
        )
        yield self._check("rights", self._rights, needs="login")
        yield self._check("stop page", self._stop_page, needs="login")

    def _check(self, name: str, check: Callable[[], str | Diagnosis], remedy: str = "", needs: str = "") -> Diagnosis:
        if needs and needs not in self._passed:
            return Diagnosis(name, "skipped", f"needs {needs}")
        try:
            found = check()
        except Warned as warning:
            return Diagnosis(name, "warning", str(warning))
        except (Failure, OSError, DBAPIError) as error:
            return Diagnosis(name, "FAILED", str(getattr(error, "orig", error)), [remedy] if remedy else [])
        self._passed.add(name)
        return found if isinstance(found, Diagnosis) else Diagnosis(name, "ok", found)

    def _ids(self, check: Callable[[IdChecks], Diagnosis]) -> Diagnosis:
        return check(self._id_checks)

    def _open(self, url: str) -> Wiki:
        return Wiki(url, self._settings, Stop())

    def _home(self) -> str:
        with tempfile.TemporaryFile(dir=(home := self._settings.folder())):
            return str(home)

    def _database(self) -> str:
        check_pages(engine := open_database(self._settings))
        return without_secrets(engine.url)

    def _model(self, name: str) -> str:
        if lacking := [library for library in ("sentencepiece", "torch", "transformers") if not find_spec(library)]:
            raise Failure(f"{lacking[0]} is not installed")
        return Entailment(name, self._settings.model.precision).prove()

    def _wikibase(self) -> str:
        self._open(self._settings.wikis.wikibase).read("wbgetentities", ids=self._settings.ids.direction, props="info")
        return self._settings.wikis.wikibase

    @cached_property
    def _id_checks(self) -> IdChecks:
        return IdChecks(self._open(self._settings.wikis.wikibase), self._settings)

    def _wikipedias(self) -> str:
        sites = self._settings.wikis.wikipedias
        if not sites:
            raise Failure("no Wikipedia is set. The real ones are the default only when wikis.wikibase is Wikidata")
        if unread := [site for site in sites if site not in SITES]:
            raise Warned(f"no directions are read from {', '.join(unread)}; the bot can read {', '.join(SITES)}")
        return ", ".join(sites)

    def _queries(self) -> str:
        if not self._settings.wikis.sparql:
            return f"none is set. {WITHOUT_IT}"
        try:
            knows_borders = QueryService(self._settings.wikis, Stop()).knows(self._settings.ids.shares_border)
        except Failure as error:
            raise Warned(f"{error}. {WITHOUT_IT}") from None
        if not knows_borders:
            raise Failure(f"{self._settings.wikis.sparql} has no statement about a border")
        return self._settings.wikis.sparql

    def _mediawiki(self, url: str) -> str:
        next(self._open(url).query(meta="siteinfo"))
        return url

    def _login(self) -> str:
        self._user = self._open(self._settings.wikis.wikibase).log_in()
        return str(self._user["name"])

    def _rights(self) -> str:
        name, rights = self._user["name"], self._user["rights"]
        if "blockid" in self._user:
            raise Failure(f"{name} is blocked ({self._user.get('blockreason') or 'no reason'}); see its talk page")
        if "edit" not in rights:
            raise Failure(f"{name} may not edit: give its login the grant “Edit existing pages”")
        if self._settings.editing.bot_flag and "bot" not in rights:
            raise Failure(
                f"{name} has no bot right: give its login the grant “High-volume (bot) access”, "
                "or turn editing.bot_flag off until the account has the flag"
            )
        if "editsemiprotected" not in rights:
            raise Warned(
                f"{name} may not edit semi-protected items, which most countries are. Ask an administrator for "
                "the “confirmed” group, or make the first edits in a scope of smaller places"
            )
        if "bot" in rights and not self._settings.editing.bot_flag:
            return "may edit as a bot; turn editing.bot_flag on, so that no edit is ever made without the flag"
        return "may edit as a bot" if "bot" in rights else "may edit, without the bot flag"

    def _stop_page(self) -> str:
        stop_pages = read_stop_pages(self._open(self._settings.wikis.wikibase), self._user["name"], self._settings)
        if stop_pages.halt:
            raise Failure(str(stop_pages.halt))
        title = self._settings.editing.stop_page_of(self._user["name"])
        return f"{title} is blank; {len(stop_pages.excluded)} items are excluded"
