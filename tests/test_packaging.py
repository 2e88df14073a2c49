import os
import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT, SAMPLE_FILE


def test_a_wheel_runs_the_demo_outside_the_checkout_where_no_cache_can_be_written(tmp_path, shipped):
    shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "*.db*")
    )
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, tmp_path / "source"], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    script = "import matcher; from newsloom.cli.main import main; print(matcher.__file__); main()"
    # Root may write anywhere, so files stand where the folders would have to be.
    for blocked in [
        tmp_path / "home",
        *(file.with_name("__pycache__") for file in tmp_path.glob("site/**/__init__.py")),
    ]:
        blocked.touch()
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "home"))
    shown = subprocess.check_output([sys.executable, "-c", script, "demo"], env=environment, text=True)
    assert shown.startswith(str(tmp_path / "site"))
    assert (tmp_path / "site/matcher/trained/0.1.0/lexicon-en.safetensors").exists()
    assert "Marlin Star" in shown
    assert "青岚" in shown


def test_the_trained_files_stay_small():
    assert 0 < sum(file.stat().st_size for file in ROOT.glob("matcher/trained/**/*.safetensors")) < 40e6


def test_only_what_needs_torch_asks_for_it(tmp_path):
    """As after `make demo`."""
    script = "import sys; sys.modules['torch'] = None; from newsloom.cli.main import main; main()"
    for arguments in (["ingest", SAMPLE_FILE], ["recluster", "--all"]):
        subprocess.run([sys.executable, "-c", script, *arguments], check=True)
    training = [sys.executable, "-c", script, "train", "matcher", SAMPLE_FILE, "--out", "model"]
    result = subprocess.run(training, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "needs torch" in result.stderr and "pip install ." in result.stderr
