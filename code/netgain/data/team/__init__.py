"""The team's own code: finding its files, running it, and explaining its errors."""
