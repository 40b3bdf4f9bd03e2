"""The command line that every study shares."""

import argparse
from collections.abc import Callable
from pathlib import Path

from eigenbook.experiments.table import Table


def report(*studies: Callable[[], Table]) -> None:
    """Run the study named on the command line, print its table, and save it on request."""
    by_name = {study.__name__: study for study in studies}
    parser = argparse.ArgumentParser()
    parser.add_argument("study", choices=by_name)
    parser.add_argument("--csv", type=Path, help="save the table here")
    arguments = parser.parse_args()
    table = by_name[arguments.study]()
    print(table)
    if arguments.csv:
        arguments.csv.write_text(table.to_csv(), encoding="utf-8")
