"""A run: from a source, through a task and the gate, into the store and the log."""
