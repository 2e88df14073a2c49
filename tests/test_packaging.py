import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest

from tests.support import ROOT, SAMPLE_FILE


def run(site, *arguments, **environment):
    script = "import matcher; from newsloom.cli.main import main; print(matcher.__file__); main()"
    environment = os.environ | {name: str(value) for name, value in (environment | {"PYTHONPATH": site}).items()}
    shown = subprocess.check_output([sys.executable, "-c", script, *arguments], env=environment, text=True)
    assert shown.startswith(str(site))
    return shown


def test_a_wheel_runs_outside_the_checkout_with_nothing_to_compile_and_where_no_cache_can_be_written(
    tmp_path, shipped, packager, monkeypatch
):
    """The build takes over the kernels that the install compiled, unless a source has changed since."""
    left_out = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "*.db*")
    shutil.copytree(ROOT, tmp_path / "source", ignore=left_out)
    (tmp_path / "numba.txt").write_text(f"numba=={version('numba')}")
    monkeypatch.setenv("PIP_CONSTRAINT", str(tmp_path / "numba.txt"))
    assert packager("build", "--wheel", "--outdir", tmp_path, tmp_path / "source")
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)
    assert (site / "matcher/trained/0.1.0/lexicon-en.safetensors").exists()
    assert (site / "newsloom/locale/zh/messages.po").exists()

    for arguments in (["ingest", SAMPLE_FILE], ["recluster", "--all"], ["timeline", "1"]):
        log = run(site, *arguments, NUMBA_CACHE_DIR=tmp_path / "kernels", NUMBA_DEBUG_CACHE=1)
        assert "data loaded from" in log
        assert "data saved to" not in log, "matcher/precompile.py does not use every kernel"

    # Root may write anywhere, so files stand where the folders would have to be.
    for blocked in [tmp_path / "home", *(file.with_name("__pycache__") for file in site.glob("**/__init__.py"))]:
        shutil.rmtree(blocked, ignore_errors=True)
        blocked.touch()
    homeless = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), tmp_path / "home")
    shown = run(site, "demo", **homeless, NUMBA_CACHE_DIR=tmp_path / "kernels")
    assert "Marlin Star" in shown
    assert "青岚" in shown
    # With no folder for kernels either, each that is used is compiled again, and this command uses few.
    assert "Marlin Star" in run(site, "timeline", "1", **homeless, NUMBA_CACHE_DIR=tmp_path / "home")


def test_the_trained_files_stay_small():
    assert 0 < sum(file.stat().st_size for file in ROOT.glob("matcher/trained/**/*.safetensors")) < 40e6


@pytest.mark.slow
def test_only_what_needs_torch_asks_for_it(tmp_path):
    """As after `make demo`."""
    script = "import sys; sys.modules['torch'] = None; from newsloom.cli.main import main; main()"
    for arguments in (["ingest", SAMPLE_FILE], ["recluster", "--all"]):
        subprocess.run([sys.executable, "-c", script, *arguments], check=True)
    training = [sys.executable, "-c", script, "train", "matcher", SAMPLE_FILE, "--out", "model"]
    result = subprocess.run(training, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "needs torch" in result.stderr and "pip install ." in result.stderr
