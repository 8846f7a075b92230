"""Which rollers may be rolled on this instance."""

from collections.abc import Mapping

from rolls.dice import Roller, registry


def disabled_rollers() -> Mapping[str, str]:
    return {}


def available_rollers() -> list[Roller]:
    return list(registry().current())
