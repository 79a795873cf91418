"""The report of `netgain compare`. Its templates are in `templates/comparison/`."""
