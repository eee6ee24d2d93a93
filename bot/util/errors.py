"""Errors that reach the user as one message and an exit status."""


class Failure(Exception):
    """The work could not be done."""

    exit_status = 1


class UsageError(Failure):
    """The command, the settings or an input file is wrong."""

    exit_status = 2
