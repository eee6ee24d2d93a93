"""Text, whatever the task: wikitext to sentences with links, and the inference model."""

from bot.text.sentences import Link, Sentence, sentences, still_stands

__all__ = ["Link", "Sentence", "sentences", "still_stands"]
