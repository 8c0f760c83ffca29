"""Each module holds `CHECKS`, by name. tests/e2e runs them small, and validate.py at full size."""
