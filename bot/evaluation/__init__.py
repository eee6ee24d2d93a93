"""Measuring against labels: this bot, and the published methods beside it."""

from enum import StrEnum


class Method(StrEnum):
    BORDERBOT = "borderbot"
    NLI_BASIC = "nli-basic"
    NLI_PATTERNS = "nli-patterns"
    MASK = "mask"
    MASK_DEMO = "mask-demo"
