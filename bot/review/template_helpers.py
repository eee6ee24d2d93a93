"""The templates, which the review page and the HTML export share."""

from collections.abc import Callable

import jinja2
from markupsafe import Markup

from bot.domain.compass import POINTS, PRINCIPAL_POINTS, in_words, on_opposite_sides
from bot.domain.evidence import LANGUAGE_NAMES
from bot.domain.proposals import TaskName
from bot.review.card_data import STATUS_WORDS, percent, status_in_words
from bot.review.card_html import badge, claim, full_card, judged_parts, sentence
from bot.review.maps.region import region_map
from bot.store.queue import COUNTED
from bot.store.write_policy import Status

ROSE_KEYS = dict(zip(PRINCIPAL_POINTS, "89632147", strict=True))
"""As they lie on a number pad."""
REJECTING = {Status.APPROVED: "Object"}
"""What the button is called where it is not "Reject"."""
CARD_PARTS: tuple[Callable[..., str], ...] = (badge, claim, full_card, judged_parts, region_map, sentence)


def _as_markup(write: Callable[..., str]) -> Callable[..., Markup]:
    return lambda *arguments, **options: Markup(write(*arguments, **options))


def add_template_helpers(environment: jinja2.Environment) -> jinja2.Environment:
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(POINTS=POINTS, ROSE_KEYS=ROSE_KEYS)
    environment.globals.update({each.__name__: _as_markup(each) for each in CARD_PARTS})
    environment.globals.update(TASKS=list(TaskName), STATUSES=list(Status))
    environment.globals.update(STATUS_WORDS=STATUS_WORDS, LANGUAGE_NAMES=LANGUAGE_NAMES)
    environment.tests.update(on_opposite_sides=on_opposite_sides)
    environment.filters.update(
        in_words=in_words,
        status=status_in_words,
        rejecting=lambda status: REJECTING.get(status, "Reject"),
        language=lambda code: LANGUAGE_NAMES.get(code, code),
        percent=percent,
        number=lambda count: f"over {COUNTED:,}" if count is None else f"{count:,}",
        time="{:%Y-%m-%d %H:%M} UTC".format,
        sentence_case=lambda text: text[:1].upper() + text[1:],
    )
    return environment
