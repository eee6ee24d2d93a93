"""Training the model that checks readings. docs/model.md describes it."""
