"""Questions beyond tuning: exploits, dominant styles and what each rule is worth."""
