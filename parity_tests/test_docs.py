"""The examples in the docs run, and print what the docs say."""

import doctest
import importlib
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pyport

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "docs" / "example"
PAGES = [ROOT / "README.md", ROOT / "datasets" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=[page.name for page in found])


@pytest.fixture(autouse=True)
def _in_the_example_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "example"))
    monkeypatch.delenv("PYPORT_DATA")


@pages_with("pycon")
def test_python_sessions(page):
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert result.attempted > result.failed == 0


@pytest.mark.slow
@pages_with("console")
def test_commands(page):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for entry in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, shown = entry.partition("\n")
        done = subprocess.run(
            command, shell=True, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        printed = done.stdout.replace(f"{ROOT}/", "")
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), (
            command + printed + done.stderr
        )


def test_the_guide_quotes_the_example_files():
    files = "".join(path.read_text() for path in EXAMPLE.glob("*.py"))
    quoted = blocks(ROOT / "docs" / "your-port.md", "python")
    assert quoted
    assert [block for block in quoted if block not in files] == []


def test_docstrings():
    names = [module.name for module in pkgutil.walk_packages(pyport.__path__, "pyport.")]
    modules = (importlib.import_module(name) for name in names if not name.endswith("__main__"))
    results = [doctest.testmod(module, optionflags=FLAGS) for module in modules]
    assert sum(result.attempted for result in results) > 15
    assert not any(result.failed for result in results)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
