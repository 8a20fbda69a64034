"""Users' formulas: parsed against a whitelist, and evaluated on numbers or traced arrays."""
