"""What the docs point to is there: pages, headings, files, settings, commands and options."""

import re
from pathlib import Path

import pytest
import yaml
from typer.main import get_command

from bot.cli import app

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md"]
FOLDERS = ("benchmarks", "bot", "scripts", "tests", "toolforge", "training")
SOURCES = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if "__pycache__" not in path.parts]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub and GitLab make them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def name_of(page):
    return page.name


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_a_page_and_a_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))
    assert [link for link in links if not resolves(link, page)] == []


def test_the_readme_links_to_every_page():
    readme = prose(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", MANUAL, ids=name_of)
def test_files_that_a_page_names_exist(page):
    """`xx` stands for a new language's code."""
    paths = re.findall(rf"`((?:{'|'.join(FOLDERS)})/[\w./-]*)`", prose(page))
    assert [path for path in paths if "xx" not in path and not (ROOT / path).exists()] == []
    assert set(re.findall(r"`(\w+\.py)`", prose(page))) - {path.name for path in SOURCES} == set()


@pytest.mark.parametrize("page", MANUAL, ids=name_of)
def test_settings_that_a_page_names_exist(page):
    config = yaml.safe_load((ROOT / "config.yaml").read_text("utf-8"))
    named = re.findall(r"`(\w+)\.(?!py`|json`)(\w+)[`:]", prose(page))
    assert [(section, key) for section, key in named if section in config and key not in config[section]] == []


@pytest.mark.parametrize("page", MANUAL, ids=name_of)
def test_commands_and_options_that_a_page_shows_exist(page):
    for line in re.findall(r"(?:^ *|`)borderbot ([a-z][^`#\n]*)", page.read_text("utf-8"), re.MULTILINE):
        command, words = get_command(app), line.split()
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        options = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
        assert {word for word in words if re.match(r"--?[a-z]", word)} <= options, line


def test_pages_that_the_code_names_exist():
    texts = [
        path for path in [*SOURCES, *ROOT.glob("*.yaml")] if path.suffix in {".py", ".html", ".toml", ".txt", ".yaml"}
    ]
    links = {link for path in texts for link in re.findall(rb"\bdocs/[\w-]+\.md(?:#[\w-]+)?", path.read_bytes())}
    assert links
    assert [link for link in links if not resolves(link.decode(), ROOT / "README.md")] == []
