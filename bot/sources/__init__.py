"""Where items, articles and shapes come from: the live wikis or a snapshot, behind one protocol."""
