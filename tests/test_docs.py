"""The manual's `sh` and `python` blocks run, in order, beside a copy of the examples."""

import re
import shutil
import subprocess
import sys

import premsel
import pytest
from conftest import EXAMPLES, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize(
    ("page", "language"),
    [(page, it) for page in PAGES for it in ("sh", "python") if blocks(page, it)],
    ids=lambda it: getattr(it, "name", it),
)
def test_examples_run(page, language, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    interpreter = ["bash", "-eo", "pipefail", "-c"] if language == "sh" else [sys.executable, "-c"]
    done = subprocess.run(
        [*interpreter, blocks(page, language)], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, section in (
        it.partition("#") for it in re.findall(r"\]\((?!https:)([^)]+)\)", page.read_text())
    ):
        path = page.parent / target if target else page
        assert path.exists() and (
            not section or f"# {section}" in path.read_text().lower().replace(" ", "-").replace("#-", "# ")
        ), (target, section)


def test_every_command_and_public_name_is_documented():
    commands = re.findall(r"^  (\w+) ", run("--help").stdout.partition("Commands:")[2], re.MULTILINE)
    assert len(commands) == 19 and all(
        f"| `{name} " in (ROOT / "docs" / "commands.md").read_text() for name in commands
    )
    assert all(
        getattr(premsel, name) and f"`{name}" in (ROOT / "docs" / "python.md").read_text()
        for name in premsel.__all__
    )
