import os

from matcher.compiled import _copy_newer


def test_an_upgrade_replaces_cached_kernels_and_leaves_those_compiled_since(tmp_path):
    installed, cache = tmp_path / "installed", tmp_path / "cache"
    for folder, times in ((installed, {"old": 20, "since": 20, "missing": 20}), (cache, {"old": 10, "since": 30})):
        folder.mkdir()
        for name, time in times.items():
            (folder / name).write_text(folder.name)
            os.utime(folder / name, (time, time))
    _copy_newer(installed, cache)
    kept = {file.name: file.read_text() for file in cache.iterdir()}
    assert kept == {"old": "installed", "since": "cache", "missing": "installed"}
