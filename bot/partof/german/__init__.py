"""Everything particular to German.

An opening becomes `tokens`, each with its kinds from `words`. The named rules of `grammar` rewrite them into plain
clauses, and `reader` takes the relation from those. `names` knows the official list of municipalities;
`mentions` and `infoboxes` read Wikipedia's articles.
"""

LANGUAGE = "de"
SITE = "dewiki"
SPACY_MODEL = "de_core_news_sm"
