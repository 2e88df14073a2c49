import subprocess
import sys

import pytest

from newsloom import Newsloom
from streams.ingest.prepare import Helper
from tests.invariants import check
from tests.support import SAMPLE_FILE


@pytest.mark.parametrize("answers", [99, 2])
def test_a_helper_changes_nothing_even_if_it_dies(monkeypatch, answers):
    with Newsloom("alone.db", batch_size=8) as loom:
        loom.ingest(SAMPLE_FILE)
        expected = list(loom.export()), loom.search("地震")
    given, answer = [], Helper.answer

    def counted(helper):
        given.append(answer(helper))
        if len(given) == answers:
            helper._process.kill()
        return given[-1]

    monkeypatch.setattr(Helper, "answer", counted)
    monkeypatch.setattr("streams.sources.source._LARGE_BYTES", 0)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    with Newsloom("helped.db", batch_size=8) as loom:
        loom.ingest(SAMPLE_FILE)
        assert list(loom.export()) == expected[0]
        assert [each.match_count for each in loom.search("地震")] == [each.match_count for each in expected[1]]
    assert (len(given), sum(map(bool, given))) == (8, min(8, answers))
    check("helped.db")


def test_ingesting_on_a_cpu_does_not_import_torch():
    script = "import sys, newsloom; newsloom.Newsloom(device='cpu').ingest(sys.argv[1]); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, SAMPLE_FILE], text=True) == "False\n"
