import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from newsloom.render.blocks import escaped
from newsloom.render.tables import write_csv
from streams.formulas import guarded, unguarded


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("text", ["=1+1", "Up;=1+1", 'Up;"=1+1"', "Up\t@SUM(A1)", "Up\n-1+1", "Up; +1", ["Up;=1+1"]])
def test_no_cell_is_a_formula_whichever_delimiter_splits_the_file(text, delimiter):
    write_csv([{"id": "1", "title": text}], out := io.StringIO())
    cells = [cell for row in csv.reader(io.StringIO(out.getvalue(), newline=""), delimiter=delimiter) for cell in row]
    assert any(re.search("1\\+1|SUM|\\+1", cell) for cell in cells)
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("a'\";=- \t\n", max_size=8))
def test_reading_restores_guarded_text(text):
    assert unguarded(guarded(text)) == text


@pytest.mark.parametrize("text", ["100. Day", "2024) Day", "1. Day", " - Day", "\t+ Day", "     Day", "---", " 7. Day"])
def test_a_headline_is_a_paragraph_in_markdown(text):
    assert MarkdownIt().render(escaped(text)) == f"<p>{text.strip()}</p>\n"
