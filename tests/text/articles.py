"""Articles to parse."""

from bot.domain.places import Article

FLAG = '<span class="flagicon">[[File:Flag of Dray.svg|23x15px|border |alt=|link=]]&nbsp;</span>[[Dray (state)|Dray]]'


def page(text, site="enwiki", wikitext=True, **expansions):
    expansions = {"{{" + name + "}}": expansion for name, expansion in expansions.items()}
    return Article(site, "Kelmar", "Q1", 1, text, wikitext, expansions)
