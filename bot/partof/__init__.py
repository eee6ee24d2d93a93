"""The part-of task: which municipality or county a German place belongs to."""
