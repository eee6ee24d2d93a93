"""`python -m bot` is the same as `borderbot`."""

from bot.cli import main

main()
