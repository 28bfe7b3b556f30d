"""Make the package's description from the README, whose relative links a package page would break.

They lead into the repository at `project.urls.Source`, in GitHub's layout. Without that address, a
link becomes its text and the name of its file, and pictures are left out.
"""

import re
from pathlib import Path

from hatchling.metadata.plugin.interface import MetadataHookInterface

_RELATIVE_LINK = re.compile(r"(?P<picture>!?)\[(?P<text>[^]]*)\]\((?!\w+:)(?P<path>[^)]*)\)")
_NO_ADDRESS = (
    "The files that this page names, the manual among them, are in the source distribution."
)


def description(readme: str, address: str | None) -> str:
    def absolute(link: re.Match[str]) -> str:
        view = "raw" if link["picture"] else "blob"
        return (
            f"{link['picture']}[{link['text']}]({address.rstrip('/')}/{view}/HEAD/{link['path']})"
        )

    def plain(link: re.Match[str]) -> str:
        return "" if link["picture"] else f"{link['text']} (`{link['path'].partition('#')[0]}`)"

    if address:
        return _RELATIVE_LINK.sub(absolute, readme)
    return f"{_RELATIVE_LINK.sub(plain, readme)}\n{_NO_ADDRESS}\n"


class Description(MetadataHookInterface):
    def update(self, metadata: dict) -> None:
        readme = Path(self.root, "README.md").read_text("utf-8")
        text = description(readme, metadata.get("urls", {}).get("Source"))
        metadata["readme"] = {"content-type": "text/markdown", "text": text}
