"""Run the `pycon` blocks of the README and the pages. A file's blocks share names."""

import doctest
import re

import pytest

from building import ROOT

BLOCK = re.compile(r"^ *``` ?pycon.*\n((?:.*\n)*?) *```", re.MULTILINE)
FILES = [
    file.relative_to(ROOT).as_posix()
    for file in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if BLOCK.search(file.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("name", FILES)
def test_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = "\n".join(BLOCK.findall((ROOT / name).read_text(encoding="utf-8")))
    test = doctest.DocTestParser().get_doctest(blocks, {}, name, None, None)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0
