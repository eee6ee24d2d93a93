"""The review page and who may decide there."""

from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from bot.domain.wikidata_ids import Section
from bot.settings.wikis import Address

OPERATOR = "the operator"
"""Who decides on the operator's own machine when no name is given. No account's name starts with a small letter."""


def account_name(text: str) -> str:
    """A name as MediaWiki spells it."""
    name = " ".join(text.replace("_", " ").split()).removeprefix("User:").strip()
    if not name or len(name) > 255 or not name.isprintable() or set(name) & set("#<>[]|{}/"):
        raise ValueError("expected the name of a wiki account")
    initial = name[0].title()  # not `upper`: Georgian has capitals, but starts no word with one
    return name if name == OPERATOR or len(initial) > 1 else initial + name[1:]


class Review(Section):
    name: Annotated[str, AfterValidator(account_name)] = OPERATOR
    """Your account. Decisions made without a login are recorded under it, and edit summaries name it."""
    groups: Annotated[tuple[str, ...], Field(min_length=1)] = ("autoconfirmed",)
    """On a public page, an account in any of these groups may decide."""
    url: Address | None = None
    """The public page's address. The OAuth client's callback is this with /oauth/callback."""
    client_id: str = ""
    """The id of an OAuth 2 client with the grant "user identity verification only"."""
    client_secret: SecretStr | None = None
    secret_key: Annotated[SecretStr, Field(min_length=32)] | None = None
    """Signs the session cookie: at least 32 random characters."""
    oauth: Address | None = None
    """The rest.php that logs people in. Default: that of the wiki that is edited, whose groups and blocks count."""
