"""netgain beside its peers, on the same rows and in one run."""
