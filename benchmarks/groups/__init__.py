"""The benchmarks. Each module has `rows(bench)`, which measures them one after another."""
