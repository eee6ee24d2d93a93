"""Speaking to a wiki and its query service. Sources read through it, and edits are sent through it."""
