"""The benchmarks, which scripts/bench runs."""
