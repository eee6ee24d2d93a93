"""The marked sentences of sentences.txt, and the demo's snapshot."""

import re
from importlib.resources import files
from pathlib import Path

from bot.partof.relations import Level, Opening

MARK = re.compile(r"\[([>^]?)(\w[^]]*)\]")
LEVELS = {">": Level.SUBURB_OF, "^": Level.MUNICIPALITY_IN}


def parse(line):
    """The opening, and its relation as (level, mention) or None."""
    marks = [(sign, name) for sign, name in MARK.findall(line) if "ˈ" not in name]
    text = MARK.sub(lambda mark: mark[0] if "ˈ" in mark[0] else mark[2], line)
    opening = Opening(re.search(r"\{(.*)\}", text)[1], re.sub("[{}]", "", text), [name for _, name in marks])
    return opening, next(((LEVELS[sign], name) for sign, name in marks if sign), None)


LINES = [
    line
    for line in Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
]

DEMO = Path(str(files("bot") / "demo" / "part-of"))
