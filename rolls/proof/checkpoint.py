"""C2SP checkpoints: a tree's size and root, as a signed note. A saved one is a receipt."""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from nacl.exceptions import CryptoError
from nacl.signing import SigningKey, VerifyKey

ORIGIN = re.compile(r"rpol/(?P<instance>live|beta|demo)/[0-9a-f]{32}")

_NOTE = re.compile(
    r"(?P<origin>[!-~]{1,200})\n(?P<size>[1-9][0-9]{0,14})\n"
    r"(?P<root>[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=)\n\n"
    r"— (?P=origin) (?P<signature>[A-Za-z0-9+/]{90}[AEIMQUYcgkosw048]=)\n"
)


@dataclass(frozen=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes
    key_id: bytes
    signature: bytes

    @classmethod
    def sign(cls, origin: str, size: int, root: bytes, key: SigningKey) -> Self:
        signature = key.sign(_text(origin, size, root).encode()).signature
        return cls(origin, size, root, _key_id(origin, bytes(key.verify_key)), signature)

    @classmethod
    def parse(cls, note: str) -> Self:
        match = _NOTE.fullmatch(note)
        if match is None:
            raise ValueError("it is not a signed checkpoint")
        signed = b64decode(match["signature"])
        root = b64decode(match["root"])
        return cls(match["origin"], int(match["size"]), root, signed[:4], signed[4:])

    @property
    def note(self) -> str:
        signed = b64encode(self.key_id + self.signature).decode()
        return f"{_text(self.origin, self.size, self.root)}\n— {self.origin} {signed}\n"

    def is_signed_by(self, log_key: bytes) -> bool:
        try:
            text = _text(self.origin, self.size, self.root)
            VerifyKey(log_key).verify(text.encode(), self.signature)
        except CryptoError:
            return False
        return self.key_id == _key_id(self.origin, log_key)


def _text(origin: str, size: int, root: bytes) -> str:
    return f"{origin}\n{size}\n{b64encode(root).decode()}\n"


def _key_id(origin: str, log_key: bytes) -> bytes:
    return sha256(origin.encode() + b"\n\x01" + log_key).digest()[:4]
