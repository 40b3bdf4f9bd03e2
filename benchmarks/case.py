"""One row of the benchmark."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Case(NamedTuple):
    """The same work done twice. `agree` sees both answers before anything is timed."""

    work: str
    peer_name: str
    target: float
    ours: Callable[[], Any]
    peer: Callable[[], Any]
    agree: Callable[[Any, Any], bool]
