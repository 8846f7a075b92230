"""Finding words in a game, among only those that the reader may see."""

import unicodedata

from rolls.dice import fold_name


def fold(text: str) -> str:
    """Text without case or accents. SQLite's LIKE folds neither, so both sides are folded here."""
    text = fold_name(text)
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
