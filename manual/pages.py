"""The site's pages. Each has the path that it has in the repository, so its links hold in both."""

import posixpath
import re
from pathlib import Path

from manual import names

CHECKOUT = Path(__file__).resolve().parents[1]
_WRITTEN = ("*.md", "docs/*.md", "examples/**/README.md", "fixtures/README.md")
_FOR_CONTRIBUTORS = ("CONTRIBUTING.md", "docs/architecture.md", "CHANGELOG.md")
_LANGUAGES = {".py": "python", ".R": "r"}
_NOT_SEARCHED = "---\nsearch:\n  exclude: true\n---\n"
_LOCAL_LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")
_CODE_SPAN = re.compile(
    r"(?s:^```.*?^```)|^#.*|\[[^]]*\]|(?:R|NumPy|SciPy)(?:'s)?\s`[^`]*`"  # These are passed over.
    r"|`(?P<name>[\w.]+)(?P<call>\([^`]*)?`|`[^`]*`",
    re.MULTILINE,
)


def pages() -> dict[str, str]:
    """The Markdown of each page, by its path."""
    found = {"names/index.md": names.index()}
    for file in (file for pattern in _WRITTEN for file in CHECKOUT.glob(pattern)):
        path = file.relative_to(CHECKOUT).as_posix()
        # In these two ways, Zensical's Markdown is not GitHub's.
        text = file.read_text("utf-8").replace(r"`\|`", "`|`")
        text = text.replace("<details>", "<details markdown>")
        found[path] = _with_names_linked(_with_sources_shown(text, file.parent, found), path)
    for entry in names.entries():
        found[entry.path] = _with_names_linked(entry.text, entry.path, entry.name, *entry.arguments)
    return found


def navigation() -> list[dict[str, object]]:
    """The manual's pages are in the order of the README's table."""
    readme = (CHECKOUT / "README.md").read_text("utf-8")
    table = re.findall(r"^\| \[(.*?)\]\((.*?)\)", readme, re.MULTILINE)
    manual = [{title: path} for title, path in table if path not in _FOR_CONTRIBUTORS]
    topics = [
        {topic: [{entry.name: entry.path} for entry in entries]}
        for topic, entries in names.by_topic().items()
    ]
    return [
        {"Manual": ["README.md", *manual]},
        {"Functions": ["names/index.md", *topics]},
        {"Project": list(_FOR_CONTRIBUTORS)},
    ]


def _with_sources_shown(text: str, folder: Path, found: dict[str, str]) -> str:
    """A link to a script, or to a folder of them, leads to a page that is added to `found`."""

    def redirected(link: re.Match[str]) -> str:
        target = (folder / link[0]).resolve()
        if target.suffix in (".md", ".png") or not target.exists():
            return link[0]
        if (target / "README.md").exists():
            return posixpath.join(link[0], "README.md")
        path = target.relative_to(CHECKOUT).as_posix()
        scripts = [file for file in sorted(target.glob("*")) if file.suffix in _LANGUAGES]
        listings = [f"## {file.name}\n\n{_listing(file)}" for file in scripts]
        shown = "\n\n".join(listings) if target.is_dir() else _listing(target)
        found[f"{path}-source.md"] = f"{_NOT_SEARCHED}# {path}\n\n{shown}"
        return f"{link[0].rstrip('/')}-source.md"

    return _LOCAL_LINK.sub(redirected, text)


def _listing(file: Path) -> str:
    return f"```{_LANGUAGES.get(file.suffix, 'text')}\n{file.read_text('utf-8')}```"


def _with_names_linked(text: str, path: str, *left_plain: str) -> str:
    """The first mention of each public name leads to its page."""
    unlinked = {each.name: each.path for each in names.entries() if each.name not in left_plain}
    arguments = {argument for entry in names.entries() for argument in entry.arguments}

    def linked(span: re.Match[str]) -> str:
        name = span["name"]
        if name not in unlinked or (name in arguments and not span["call"]):
            return span[0]
        return f"[{span[0]}]({posixpath.relpath(unlinked.pop(name), posixpath.dirname(path))})"

    return _CODE_SPAN.sub(linked, text)
