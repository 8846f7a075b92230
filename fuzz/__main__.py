"""Runs one target, starting from its seeds."""

import re
import sys
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp

import atheris

TARGETS = ("markup", "tags", "sheets", "ledger_files")


def dictionary(seeds: list[bytes]) -> str:
    """The seeds' words and tags. Coverage cannot see inside a regex, so it would not find them."""
    tokens = {token for seed in seeds for token in re.findall(rb"[\[<]?/?\w{1,16}[\]>]?", seed)}
    return "".join(f'"{token.decode()}"\n' for token in sorted(tokens))


def main(name: str = "", *options: str) -> None:
    if name not in TARGETS:
        sys.exit(f"Name a target: {', '.join(TARGETS)}.")
    with atheris.instrument_imports(include=["games", "rolls"]):
        target = import_module(f"fuzz.{name}")
    corpus = Path(mkdtemp(prefix=f"rpol-fuzz-{name}-"))
    for number, seed in enumerate(target.SEEDS):
        (corpus / str(number)).write_bytes(seed)
    words = corpus / "dictionary"
    words.write_text(dictionary(target.SEEDS))
    inputs = [option for option in options if not option.startswith("-")]
    defaults = [
        f"-artifact_prefix={corpus}/",
        f"-dict={words}",
        "-timeout=10",
        "-print_final_stats=1",
    ]
    atheris.Setup([name, *defaults, *options, *([] if inputs else [str(corpus)])], target.check)
    atheris.Fuzz()


main(*sys.argv[1:])
