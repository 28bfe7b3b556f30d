"""`python -m manual` builds the site into build/manual/site, and fails on any warning."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pyhclust
from manual.pages import CHECKOUT, navigation, pages

FOLDER = CHECKOUT / "build" / "manual"
SETTINGS = {
    "site_name": f"pyhclust {pyhclust.__version__}",
    "site_description": pyhclust.__doc__,
    "docs_dir": "pages",
    "site_dir": "site",
    "extra_css": ["style.css"],
    "theme": {
        "font": False,  # Otherwise each page would fetch one from Google.
        "icon": {"logo": "lucide/network"},
        "features": ["content.code.copy", "navigation.indexes", "navigation.tabs"],
        "palette": [
            {"media": "(prefers-color-scheme: light)", "scheme": "default"},
            {"media": "(prefers-color-scheme: dark)", "scheme": "slate"},
        ],
    },
    "markdown_extensions": [
        "md_in_html",
        "tables",
        "pymdownx.highlight",
        "pymdownx.superfences",
        {"toc": {"permalink": True}},
    ],
}

shutil.rmtree(FOLDER, ignore_errors=True)
shutil.copytree(CHECKOUT / "docs/figures", FOLDER / "pages/docs/figures")
shutil.copy(Path(__file__).with_name("style.css"), FOLDER / "pages")
for path, text in pages().items():
    file = FOLDER / "pages" / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")
# Zensical reads this file as YAML, which JSON is.
(FOLDER / "mkdocs.yml").write_text(json.dumps(SETTINGS | {"nav": navigation()}), "utf-8")
command = [sys.executable, "-m", "zensical", "build", "--strict"]
sys.exit(subprocess.run(command, cwd=FOLDER).returncode)
