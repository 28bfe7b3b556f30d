"""The gallery's R code and pictures. `test_docs.py` runs its Python."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
PAGE = (CHECKOUT / "docs/gallery.md").read_text("utf-8")


def test_the_r_code_runs(r):
    code = "".join(re.findall(r"^```r\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
    script = """
        previous <- setwd(folder); pdf(NULL)
        tryCatch(eval(parse(text = code)), finally = { dev.off(); setwd(previous) })
        TRUE"""
    assert r(script, folder=str(CHECKOUT), code=code).all()


def test_the_page_shows_each_picture_that_is_kept():
    kept = {path.name for path in (CHECKOUT / "docs/figures/gallery").iterdir()}
    assert set(re.findall(r"\(figures/gallery/(.*?)\)", PAGE)) == kept
