"""`netgain compare`: models × settings × folds over one or more tables, and the report on them."""
