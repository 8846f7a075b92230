"""Benchmarks. `python -m bench` compares this site with bare Django and two other forums."""
