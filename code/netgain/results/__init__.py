"""What each stage found: the records that later stages, the figures and the report read."""
