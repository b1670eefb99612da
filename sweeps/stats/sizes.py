"""`Size` now lives in `precision`."""

from .precision import Size

__all__ = ["Size"]
