"""The only code that edits a wiki: apply and undo."""
