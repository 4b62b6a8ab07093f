"""Time pyport against Octave and the fastest Python peers. Run as `python -m benchmarks`."""
