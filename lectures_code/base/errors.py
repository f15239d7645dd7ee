"""What a fit raises in place of a wrong answer."""

from typing import Any


class NotSeparableError(ValueError):
    """A hard margin was asked for, but the two classes' convex hulls meet."""


class NotMercerError(ValueError):
    """The kernel is not an inner product, so it defines no SVM."""


class NotConvergedError(RuntimeError):
    """No trustworthy answer was reached."""

    last: Any = None  # the unfinished model, where there is one
