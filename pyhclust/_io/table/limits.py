"""The sizes past which a file is refused."""

LINES = 5_000_000
LINE_CHARACTERS = 50_000_000
COLUMNS = 2_000_000
CELLS = 500_000_000
CHARACTERS = 8_000_000_000
# Any compressed file may expand to the first, and a large one to a multiple of its size.
EXPANDED_CHARACTERS, EXPANSION = 100_000_000, 300
WORKBOOK_BYTES = 1_000_000_000


def exceeded(limit: int, what: str) -> ValueError:
    return ValueError(f"it is past the limit of {limit:,} {what}")
