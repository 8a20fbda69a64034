"""Scripts for the Makefile. They are not installed."""
