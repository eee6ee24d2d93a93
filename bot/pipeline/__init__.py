"""A run: from a source, through a task and the write policy, into the store and the log."""
