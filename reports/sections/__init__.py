"""The sections of a study's report. Each function makes one; a section with no blocks is left out."""
