"""What each `netgain` command does, one file a command."""
