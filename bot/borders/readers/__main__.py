"""Shows how a text about "Kelmar" is read: its words, the rules that fire, and the claims. It needs no model.

python -m bot.borders.readers "It borders Dray to the north." [--language de] [--neighbours Dray Sill]
"""

import argparse
from collections.abc import Iterator

from bot.borders.readers.article import Reading, read
from bot.borders.readers.patterns import Token
from bot.borders.readers.surroundings import judge
from bot.domain.places import Article, Item
from bot.languages import CODES


def explained(wikitext: str, language: str, subject: str, neighbours: list[str]) -> Iterator[str]:
    article = Article(f"{language}wiki", subject, subject, 0, wikitext)
    own, *others = (Item(name, {language: name}) for name in (subject, *neighbours))
    reading = Reading(article, own, others, {})
    for passage in (each for _, section in reading.sections() for each in section if reading.has_a_point(each)):
        text, judgement = passage.content, judge(passage, reading.subject)

        def shown(token: Token, text: str = text.text) -> str:
            return f"{text[token.start : token.end]!r} {' '.join(sorted(token.kinds))}"

        yield f"{passage.form.capitalize()}: {passage.text.text}"
        yield from (f"  Around it: {line.text}" for line in passage.around.lines)
        yield f"  Judged: {'not of the subject today' if judgement.is_excluded else judgement.doubt or 'no doubt'}"
        tokens = reading.subject.words(text)
        yield from ("  Words:", *(f"    {shown(token)}" for token in tokens), "  Rules:")
        for rule in reading.subject.language.rules:
            before, tokens = tokens, rule.apply(tokens)
            if tokens != before:
                yield f"    {rule.name}: {'; '.join(shown(each) for each in tokens if each not in before) or 'dropped'}"
        yield from ("  Phrases:", *(f"    {shown(token)}" for token in tokens))
    for claim in read(article, own, others, {}).claims:
        doubt = f" ({claim.doubt})" if claim.doubt else ""
        yield f"Claim: {claim.neighbour} {', '.join(claim.directions) or '?'}{doubt}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", help="wikitext, with \\n for a line break")
    parser.add_argument("--language", choices=CODES, default="en")
    parser.add_argument("--subject", default="Kelmar")
    parser.add_argument("--neighbours", nargs="+", default=["Dray", "Sill", "Ostra", "Wend"])
    given = parser.parse_args()
    print(*explained(given.text.replace("\\n", "\n"), given.language, given.subject, given.neighbours), sep="\n")


if __name__ == "__main__":
    main()
