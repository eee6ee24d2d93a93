"""The neighbours task: the "shares border with" statements that Wikidata lacks."""
