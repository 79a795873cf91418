"""Scoring, choosing and comparing models."""
