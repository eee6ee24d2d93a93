"""The types and values that all other packages share. It imports only `util`."""
