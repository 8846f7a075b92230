"""The JSON that a ledger may hold, and its RFC 8785 form."""

import json
from hashlib import sha256
from typing import Any, NoReturn

MAX_DEPTH = 64
MAX_INTEGER = 2**53 - 1

# With ASCII keys and no floats, RFC 8785 is just this: sorted keys, no spaces, fewest escapes.
_encode = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, sort_keys=True, separators=(",", ":")
).encode


class UnstorableError(ValueError):
    """A value that the ledger's JSON cannot hold."""


def canonical(value: object, *, limit: int | None = None) -> bytes:
    _check(value, depth=1)
    try:
        encoded = _encode(value).encode()
    except UnicodeEncodeError:
        raise UnstorableError("it holds text that is not valid Unicode") from None
    if limit is not None and len(encoded) > limit:
        raise UnstorableError(f"it is larger than {limit:,} bytes")
    return encoded


def parse(text: str) -> Any:
    """Read JSON that two parsers could not read differently."""
    try:
        return _decode(text)
    except json.JSONDecodeError:
        raise UnstorableError("it is not JSON") from None
    except RecursionError:
        raise UnstorableError("it is nested too deeply") from None


def digest(body: bytes) -> str:
    return sha256(body).hexdigest()


def _check(value: object, depth: int) -> None:
    if isinstance(value, str) or value is None:
        return
    if isinstance(value, int):
        if abs(value) > MAX_INTEGER:
            raise UnstorableError("it holds a number that is too large")
        return
    if depth > MAX_DEPTH:
        raise UnstorableError("it is nested too deeply")
    if isinstance(value, dict):
        for key, member in value.items():
            if not (isinstance(key, str) and key.isascii()):
                raise UnstorableError("it has a key that is not ASCII")
            _check(member, depth + 1)
    elif isinstance(value, list | tuple):
        for member in value:
            _check(member, depth + 1)
    else:
        raise UnstorableError(f"it holds a {type(value).__name__}")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise UnstorableError("it repeats a key")
    return members


def _integer(digits: str) -> int:
    if len(digits) > 20:  # Python takes quadratic time over a long number.
        raise UnstorableError("it holds a number that is too large")
    return int(digits)


def _refuse_float(text: str) -> NoReturn:
    raise UnstorableError("it holds a float")


_decode = json.JSONDecoder(
    object_pairs_hook=_unique_keys,
    parse_int=_integer,
    parse_float=_refuse_float,
    parse_constant=_refuse_float,
).decode
