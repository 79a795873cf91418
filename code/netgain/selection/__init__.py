"""Choosing on validation rows: folds, searches and thresholds."""
