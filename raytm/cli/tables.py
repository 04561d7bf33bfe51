"""Tables, as the commands print them."""

import sys
from collections.abc import Collection, Sequence

from raytm.cli.messages import one_line


def format_table(rows: Sequence[Sequence[str]], numeric: Collection[int] = ()) -> str:
    """Aligned columns, of which the `numeric` ones are set to the right.

    A row is one line however long it is, with no borders, so that it can be searched with grep.
    """
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2))
    for index in range(max(map(len, rows), default=0)):
        table.add_column(justify="right" if index in numeric else "left", no_wrap=True)
    for row in rows:
        # Rich reads markup in a string, and never in a Text.
        table.add_row(*(Text(one_line(cell)) for cell in row))
    lines = Console(width=sys.maxsize, height=len(rows)).render_lines(table, pad=False)
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)


def print_table(rows: Sequence[Sequence[str]], labels: int) -> None:
    """Print a table after a blank line. Its first `labels` columns and its last are text."""
    print("\n" + format_table(rows, range(labels, len(rows[0]) - 1) if rows else ()))
