import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
SOURCE_FOLDERS = ("aggregator", "benchmarks", "deploy", "scripts", "templates", "tests")


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def relative_links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose_of(page)) if "://" not in link]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def test_relative_links_lead_to_a_file_and_heading():
    links = [(page, link) for page in [*ROOT.glob("*.md"), *MANUAL] for link in relative_links(page)]

    assert links
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_readme_lists_every_page():
    listed = {ROOT / link for link in relative_links(ROOT / "README.md")}

    assert set(MANUAL) - listed == set()


def test_pages_named_in_the_source_exist():
    source = [file for folder in SOURCE_FOLDERS for file in (ROOT / folder).rglob("*")]
    named = [
        (file.name, page.decode())
        for file in [*ROOT.glob("*.toml"), *source]
        if file.is_file() and file.suffix != ".pyc"
        for page in re.findall(rb"(?<![\w/])docs/[\w/-]+\.md", file.read_bytes())
    ]

    assert named
    assert [(file, page) for file, page in named if not (ROOT / page).exists()] == []
