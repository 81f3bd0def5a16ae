"""The docs quote code that is compiled, and their links lead somewhere."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def read(path):
    return path.read_text(encoding="utf-8")


def lines_of(code):
    """Without indentation and blank lines."""
    return [line.strip() for line in code.splitlines() if line.strip()]


def cpp_blocks(page):
    return [lines_of(code) for language, code in FENCE.findall(read(page)) if language == "cpp"]


def anchors_in(markdown):
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ +(.+?) *$", FENCE.sub("", markdown), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{name}-{k}" if k else name for name, count in counts.items() for k in range(count)}


def relative_links(page):
    """The file and the anchor of each link and image."""
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", read(page)))
    for target in re.findall(r"\]\(([^)\s]+)[^)]*\)", prose):
        if not re.match(r"[a-z]+:", target):
            name, _, anchor = target.partition("#")
            yield (page.parent / name if name else page).resolve(), anchor


def broken_links(page):
    return [
        f"{file.name}#{anchor}" if anchor else file.name
        for file, anchor in relative_links(page)
        if not file.exists() or (anchor and not (file.suffix == ".md" and anchor in anchors_in(read(file))))
    ]


def test_the_tutorial_quotes_its_program():
    program = lines_of(read(ROOT / "examples/tutorial.cpp"))
    blocks = cpp_blocks(ROOT / "docs/tutorial.md")
    for block in blocks:
        assert any(program[k : k + len(block)] == block for k in range(len(program))), "\n".join(block)
    # A reader who types the blocks in turn gets the whole program, less its opening comment.
    assert [line for block in blocks for line in block] == program[1:]


@pytest.mark.parametrize("page", [README, ROOT / "docs/processes.md"], ids=lambda page: page.name)
def test_pages_quote_compiled_code(page):
    sources = [file for folder in ("models", "examples") for file in (ROOT / folder).rglob("*.[ch]pp")]
    compiled = {line for file in sources for line in lines_of(read(file))}
    assert [line for block in cpp_blocks(page) for line in block if line not in compiled] == []


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_resolve(page):
    assert broken_links(page) == []


def test_the_readme_links_every_page():
    linked = {file for file, _ in relative_links(README)}
    assert [page.name for page in PAGES if page not in linked] == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `a.b` key\n## Twice\n## Twice\n"
        "[good](#the-ab-key) [good](page.md#twice-1) [good](https://example.org) `code[0](x)`\n"
        "```sh\n# comment\nf[0](y)\n```\n"
        "[bad](#comment) [`bad`](gone.md) ![bad](gone.png)\n"
    )
    assert broken_links(page) == ["page.md#comment", "gone.md", "gone.png"]
