"""The balance check for CI."""
