"""The instance's secret, from which its ledger keys and Django's SECRET_KEY derive."""

import hmac
import os
import secrets
import tempfile
from pathlib import Path

from rpol.environment import MIN_SECRET_LENGTH, Environment, SetupError


def derive(secret: str, purpose: str) -> str:
    return hmac.new(os.fsencode(secret), f"rpol {purpose}".encode(), "sha256").hexdigest()


def read_secret(environment: Environment) -> str | None:
    """The secret, or None before the first start."""
    secret = environment.given_secret or _read_file(environment.data_dir / "secret")
    if secret is None or environment.instance == "live":
        return secret
    # Beta often shares live's environment file, and must not be able to sign as live.
    return derive(secret, f"instance {environment.instance}")


def create_secret(environment: Environment) -> None:
    """Write a secret file that only its owner can read, unless there is a secret already."""
    if read_secret(environment) is not None:
        return
    with tempfile.NamedTemporaryFile("w", dir=environment.data_dir) as draft:
        draft.write(secrets.token_hex(32) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        # A rename is atomic, so a crash cannot leave half a secret. Callers hold the folder's lock.
        os.link(draft.name, environment.data_dir / "secret")


def _read_file(path: Path) -> str | None:
    try:
        secret = path.read_text(errors="replace").strip()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    if len(secret) < MIN_SECRET_LENGTH:
        raise SetupError(f"{path} is too short to be the secret. Put back your copy of it.")
    return secret
