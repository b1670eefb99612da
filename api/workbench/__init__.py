"""The workbench. The server only guards and relays: whatever reads a user's file or code runs in a worker process."""
