"""Printing figures as the tables of docs/measurements.md."""

import sys
from collections.abc import Callable, Iterable, Sequence


def print_table(title: str, sizes: Sequence[int], measure: Callable[[int], Iterable[tuple[str, str]]]) -> None:
    """A column for each size. `measure` gives each row's name and figure, which go to standard error as they come."""
    rows: dict[str, list[str]] = {title: [f"{size:,}" for size in sizes], "---": ["---"] * len(sizes)}
    for size in sizes:
        for name, figure in measure(size):
            rows.setdefault(name, []).append(figure)
            print(f"{size:>9,}  {name}: {figure}", file=sys.stderr, flush=True)
    print(*(f"| {' | '.join([name, *figures])} |" for name, figures in rows.items()), "", sep="\n", flush=True)
