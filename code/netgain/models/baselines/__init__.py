"""The baselines: what each family is, and how one is fitted from its settings."""
