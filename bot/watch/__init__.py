"""Looking after what the bot has written: what people did to it, and whether its sources still say so."""
