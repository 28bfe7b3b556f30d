"""The pages of the site. CI also builds it, which checks every link."""

import inspect
import pkgutil
import re
from importlib import import_module

import pytest

import pyhclust
from manual import names
from manual.pages import CHECKOUT, navigation, pages


@pytest.fixture(scope="module")
def site():
    return pages()


def public_values():
    public = [each.name for each in pkgutil.iter_modules(pyhclust.__path__) if each.name[0] != "_"]
    for prefix in ["", *(f"{name}." for name in public)]:
        module = import_module(f"pyhclust.{prefix}".rstrip("."))
        for name in getattr(module, "__all__", dir(module)):
            value = getattr(module, name)
            is_its_own = hasattr(module, "__all__") or inspect.getmodule(value) is module
            if is_its_own and callable(value) and not name.startswith("_"):
                yield prefix + name, value


def test_each_public_name_has_a_page_with_its_docstring(site):
    by_title = {text.partition("\n")[0]: text for text in site.values()}
    values = dict(public_values())
    assert {"hclust", "base.mean", "colors.rainbow", "validation.compare"} <= values.keys()
    for name, value in values.items():
        assert not value.__doc__.startswith(f"{value.__name__}("), f"{name} has no docstring"
        page = re.sub(r"\[(`.*?`)\]\(.*?\)", r"\1", by_title[f"# {name}"])
        assert all(line in page for line in inspect.cleandoc(value.__doc__).splitlines()), name


def test_no_two_pages_differ_only_in_case(site):
    assert len({path.lower() for path in site}) == len(site)


def test_the_navigation_reaches_each_page():
    written = {f"docs/{page.name}" for page in CHECKOUT.glob("docs/*.md")}
    expected = written | {entry.path for entry in names.entries()}
    assert expected <= set(re.findall(r"[\w./-]+\.md", str(navigation())))


def test_a_page_has_the_call_the_example_and_links(site):
    page = site["names/hclust.md"]
    assert '```python\nhclust(d, method="complete", members=None)\n```' in page
    assert "```pycon\n>>> " in page
    assert "[`hclust`](names/hclust.md)" in site["README.md"]


def test_no_picture_comes_from_another_host(site):
    assert not [path for path, text in site.items() if re.search(r"!\[.*\]\(\w*:?//|src=", text)]
