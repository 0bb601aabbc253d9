"""Times the installed command beside its peers. Run it with `python -m benchmarks`."""
