"""How `apply` and `undo` get an edit onto the wiki."""
