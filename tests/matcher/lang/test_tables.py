import numpy as np
import pytest

from matcher.lang.zh import tables as cache


@pytest.fixture
def folder(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / "cache" / name)
    return tmp_path / "cache" / "newsloom"


@pytest.fixture
def builds():
    return []


@pytest.fixture
def table(builds):
    def build():
        builds.append(None)
        return {"ids": np.arange(3)}, {}

    return lambda *inputs: cache._cached("table", build, *inputs)[0]["ids"].tolist()


def test_a_table_is_built_once_and_again_when_its_input_changes(folder, table, builds, tmp_path):
    source = tmp_path / "lexicon"
    source.write_text("one")
    assert table(source) == table(source) == [0, 1, 2] and len(builds) == 1
    source.write_text("two")
    assert table(source) == [0, 1, 2] and len(builds) == 2


def test_a_damaged_table_is_replaced(folder, table, builds):
    table()
    (stored,) = folder.glob("*.safetensors")
    stored.write_bytes(stored.read_bytes()[:20])
    assert table() == table() == [0, 1, 2] and len(builds) == 2


def test_without_a_folder_to_write_to_the_table_is_built_each_time(folder, table, builds):
    folder.parent.write_text("a file in its way, which stops root too")
    assert table() == table() == [0, 1, 2] and len(builds) == 2
