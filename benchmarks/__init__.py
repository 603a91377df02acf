"""The figures of docs/figures.md. Run them with scripts/benchmark."""
