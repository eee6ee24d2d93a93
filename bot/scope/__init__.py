"""Choosing places: the scope options, the lists and names that they take, and how those become QIDs."""
