import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from newsloom import Newsloom
from streams.ingest.prefetch import Prefetcher
from streams.models import Models
from tests.invariants import check
from tests.support import SAMPLE, SAMPLE_FILE


@pytest.mark.parametrize("answers", [99, 2])
@pytest.mark.slow
def test_a_second_process_changes_nothing_even_if_it_dies(monkeypatch, answers):
    with Newsloom("alone.db", batch_size=8) as loom:
        loom.ingest(SAMPLE_FILE)
        expected = list(loom.export()), loom.search("地震")
    here, submitted, prepare, submit = [], [], Models.prepare_all, Prefetcher.submit

    def dying(prefetcher, work):
        if len(submitted) == answers:
            os.kill(prefetcher._executor.submit(os.getpid).result(), signal.SIGKILL)
        submitted.append(submit(prefetcher, work))
        return submitted[-1]

    monkeypatch.setattr(Prefetcher, "submit", dying)
    monkeypatch.setattr(Models, "prepare_all", lambda models, batch: here.append(batch) or prepare(models, batch))
    monkeypatch.setattr("streams.sources.source._LARGE_BYTES", 0)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    with Newsloom("helped.db", batch_size=8) as loom:
        loom.ingest(SAMPLE_FILE)
        assert list(loom.export()) == expected[0]
        assert [each.match_count for each in loom.search("地震")] == [each.match_count for each in expected[1]]
    assert (len(submitted), sum(map(bool, here))) == (8, max(8 - answers, 0))
    check("helped.db")


@pytest.mark.slow
def test_a_script_without_a_main_guard_runs_once_and_quietly():
    Path("script.py").write_text(f"""
import os, newsloom, streams.sources.source
streams.sources.source._LARGE_BYTES, os.cpu_count = 0, lambda: 2
print(newsloom.Newsloom().ingest({str(SAMPLE_FILE)!r}).new)
""")
    result = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=300)
    assert (result.stdout, result.stderr) == (f"{len(SAMPLE)}\n", "")


@pytest.mark.slow
def test_the_second_process_ends_and_tidies_up_when_the_first_is_killed(tmp_path):
    script = """
import os
from streams.ingest.prefetch import Prefetcher
from streams.settings import Settings
prefetcher = Prefetcher(Settings.load())
print(prefetcher.submit(bool).result(None), flush=True)
os.kill(os.getpid(), 9)
"""
    # This returns only when every process that holds the pipes has ended.
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, timeout=300)
    assert (result.stdout, list(tmp_path.iterdir())) == (b"True\n", [])


@pytest.mark.parametrize(("status", "devices"), [(100, 0), (0, 0), (0, 1)])
@pytest.mark.slow
def test_torch_is_imported_only_if_the_driver_has_a_device(status, devices):
    script = f"""
import ctypes, sys, types, newsloom
def count(pointer):
    pointer[0] = {devices}
    return 0
driver = types.SimpleNamespace(cuInit=lambda _: {status}, cuDeviceGetCount=count)
import matcher.scoring.loading as loading
loading.ctypes = types.SimpleNamespace(**vars(ctypes) | {{"CDLL": lambda _: driver}})
newsloom.Newsloom().ingest(sys.argv[1])
print("torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script, SAMPLE_FILE], text=True) == f"{devices > 0}\n"


@pytest.mark.slow
def test_ingesting_on_a_cpu_does_not_import_torch():
    script = "import sys, newsloom; newsloom.Newsloom(device='cpu').ingest(sys.argv[1]); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, SAMPLE_FILE], text=True) == "False\n"
