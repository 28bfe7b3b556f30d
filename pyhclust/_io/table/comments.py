"""Comments: those that `comment_char` starts, and the lines that can be nothing else."""

import re
from collections.abc import Iterator
from itertools import chain

Line = tuple[int, str]

# "#OTU ID", "#1" and "#N/A" are cells. GEO starts its notes with "!".
COMMENT = re.compile(r"#( |#|$)|![A-Za-z]")


def cut_comments(lines: Iterator[Line], sign: str) -> Iterator[Line]:
    """Cut each line at the first `sign` outside quotes, as R does."""
    commented = re.compile(rf'((?:[^"{re.escape(sign)}]++|"[^"]*+")*+){re.escape(sign)}')
    for number, line in lines:
        found = sign in line and commented.match(line)
        yield number, found[1].rstrip(" ") if found else line


def below_comments(lines: Iterator[Line]) -> tuple[Line | None, Iterator[Line]]:
    """The last of the comments at the top, without its sign, and the lines that follow them."""
    last = None
    for number, line in lines:
        if COMMENT.match(line):
            last = number, line.lstrip("#!").removeprefix(" ")
        elif line:
            return last, chain([(number, line)], lines)
    return last, lines


def names_in(comment: Line | None, sep: str) -> list[str]:
    """The header, if `np.savetxt` has put one into this comment."""
    names = comment[1].replace('"', "").split(sep or None) if comment else []
    return [*map(str.strip, names)] if all(re.search(r"[^\W\d]", name) for name in names) else []


def is_comment_in_table(line: str, sep: str) -> bool:
    """Whether a line below the header is a comment, and cannot be a row with an odd label."""
    return bool(COMMENT.match(line)) and (sep not in line if sep.strip(" ") else line[0] == "#")
