"""Everything particular to German.

A text becomes `tokens`, then `phrases`, then `clauses`, from which `reader` takes the relation. `words`, `nouns` and
`names` are their lexicon, and `wikipedia` knows the infoboxes.
"""

LANGUAGE = "de"
SITE = "dewiki"
SPACY_MODEL = "de_core_news_sm"
