"""Everything particular to German.

A text becomes `tokens`, then `phrases` and `clauses`. `discourse` picks the clauses about the subject, `walk` notes
their `claims`, and `reader` takes the relation from those. `words`, `nouns` and `names` are the lexicon; `mentions`
and `infoboxes` read Wikipedia's articles.
"""

LANGUAGE = "de"
SITE = "dewiki"
SPACY_MODEL = "de_core_news_sm"
