"""`functools.cache`, typed so that it keeps the function's signature and accepts classes as arguments."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def memoized(function: F) -> F:
    return cast(F, functools.cache(function))
