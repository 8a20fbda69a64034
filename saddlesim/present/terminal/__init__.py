"""Results as text for a terminal, within its width."""
