"""Coverage-guided fuzzing of the four parsers, with atheris, which the project does not install.

From the project's root, with a Python of the same version as `.venv`:

    python3 -m venv /tmp/atheris && /tmp/atheris/bin/pip install atheris
    export PYTHONPATH=$(echo /tmp/atheris/lib/python*/site-packages)
    .venv/bin/python -m fuzz markup -max_total_time=60

The targets are `markup`, `tags`, `sheets` and `ledger_files`. Other arguments go to libFuzzer.
A run stops at its first fault and saves the input; give that file as the argument to repeat it.
Each target has `SEEDS` to start from, and a `check` that raises only on a fault.
"""
