"""Rule variants on the same deals, the rule audit and the atlas."""
