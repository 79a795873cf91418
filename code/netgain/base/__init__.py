"""What every other folder uses: errors, files, records, the console, and the kinds of task."""
