"""What a run leaves behind: its summary, tables and findings, and the folder that holds them."""
