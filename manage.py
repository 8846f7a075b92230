#!/usr/bin/env python
"""The `rpol` command, under the name that Django developers look for."""

from rpol.cli import main

if __name__ == "__main__":
    main()
