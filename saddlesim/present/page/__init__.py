"""Results as HTML: a page to share, and a view for notebooks."""
