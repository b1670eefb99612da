"""Files and flags in, checked matches and studies out."""
