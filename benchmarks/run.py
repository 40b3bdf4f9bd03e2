"""Time Eigenbook against its peers: `python benchmarks/run.py [WORDS]`.

WORDS keeps only the rows that mention them.
"""

import sys
import time
from collections.abc import Iterator
from itertools import chain
from typing import Any

import geometry
import lda
from case import Case

from eigenbook.experiments.table import Table

LEAST_ROUNDS, LEAST_SECONDS = 3, 2.0


def best_times(case: Case) -> tuple[float, float]:
    """The fastest of several calls each, taken in turn so that both meet the same conditions."""
    ours, peer = [], []
    while len(ours) < LEAST_ROUNDS or sum(ours + peer) < LEAST_SECONDS:
        for call, times in [(case.ours, ours), (case.peer, peer)]:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
    return min(ours), min(peer)


def rows(words: str) -> Iterator[dict[str, Any]]:
    for case in chain(geometry.cases(), lda.cases()):
        if words not in case.work:
            continue
        if not case.agree(case.ours(), case.peer()):
            sys.exit(f"{case.work}: our answer differs from that of {case.peer_name}")
        ours, peer = best_times(case)
        print(f"{case.work}: {peer / ours:.1f}x", file=sys.stderr)
        yield {
            "work": case.work,
            "peer": case.peer_name,
            "ours, ms": 1000 * ours,
            "peer, ms": 1000 * peer,
            "ratio": peer / ours,
            "target": case.target,
            "met": "yes" if peer / ours >= case.target else "no",
        }


if __name__ == "__main__":
    print(Table(rows(" ".join(sys.argv[1:])), decimals=2))
