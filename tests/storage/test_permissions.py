import os
from pathlib import Path

import pytest

from newsloom import Newsloom, NewsloomError
from storage.database import Database

FILES = [f"news.db{suffix}" for suffix in ("", "-wal", "-shm", "-turn", "-job", "-delivery")]


@pytest.fixture
def database():
    before, opened = os.umask(0o022), Database("news.db")
    with opened.writing(), opened.sole_job(), opened.process_lock("delivery", 0):
        pass
    yield opened
    opened.close()
    os.umask(before)


def modes():
    return {path.name: path.stat().st_mode & 0o777 for path in Path().iterdir()}


def test_a_new_database_is_the_owners_alone(database):
    assert modes() == dict.fromkeys(FILES, 0o600)


def test_it_is_private_from_its_first_connection(database):
    Database("other.db").empty_journal()
    assert modes()["other.db"] == 0o600


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o664, 0o660), (0o640, 0o640)])
def test_an_existing_database_is_closed_to_others_and_a_chosen_group_stays(database, before, after):
    for name in FILES:
        Path(name).chmod(before)
    with Newsloom("news.db") as loom:
        loom.last_change()
    assert modes() == dict.fromkeys(FILES, after)


def test_a_file_named_by_mistake_keeps_its_mode():
    Path("notes.txt").write_text("These are notes, and no database.")
    Path("notes.txt").chmod(0o644)
    with Newsloom("notes.txt") as loom, pytest.raises(NewsloomError):
        loom.migrate()
    assert modes()["notes.txt"] == 0o644
