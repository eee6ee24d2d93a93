"""Text that is safe to print in a terminal."""


def printable(text: str) -> str:
    """Outside text without the control characters that would steer a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
