from pathlib import Path

import pytest

from streams.settings import SettingError, Settings
from streams.training.evaluation import save_settings


def test_flags_outrank_variables_and_variables_the_file(monkeypatch):
    Path("newsloom.toml").write_text('db = "file.db"\nbatch_size = 7\nstory_breadth = 1\n')
    monkeypatch.setenv("NEWSLOOM_DB", "variable.db")
    monkeypatch.setenv("NEWSLOOM_BATCH_SIZE", "8")
    settings = Settings.load(db="flag.db", batch_size=None)
    assert (settings.db, settings.batch_size, settings.story_breadth, settings.device) == ("flag.db", 8, 1, "auto")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("batch_size = 0", "batch_size in newsloom.toml must be a whole number from 1"),
        ("event_breadth = nan", "must be a number"),
        ('device = "tpu"', "one of auto, cpu, cuda"),
        ("bacth_size = 1", "no such setting"),
        ("db = ", "newsloom.toml: .*line 1"),
    ],
)
def test_a_bad_setting_names_its_place(line, message):
    Path("newsloom.toml").write_text(f"{line}\n")
    with pytest.raises(SettingError, match=message):
        Settings.load()


def test_saving_keeps_comments_and_other_settings():
    path = Path("newsloom.toml")
    path.write_text('# ours\ndb = "a.db"\nevent_breadth = 1\n')
    save_settings({"event_breadth": -0.5}, path)
    assert path.read_text() == '# ours\ndb = "a.db"\nevent_breadth = -0.5\n'
