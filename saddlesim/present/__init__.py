"""Results as people read them: figures, the report's page, and tables of text."""
