"""The `saddlesim` command, and what it prints."""
