from tests.cast import table  # noqa: F401
