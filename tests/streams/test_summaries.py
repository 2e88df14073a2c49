import pytest

from newsloom import Newsloom
from tests.support import of_event

pytestmark = pytest.mark.both_databases


def test_a_querys_key_events_are_about_it(db):
    aside = " Quillon, which insures the ship, had no comment on the matter."
    filler = " The weather stayed calm for the rest of the day, and the harbour was open as usual." * 5
    passing = [each | {"text": each["text"] + filler + aside} for each in of_event("ferry-aground")]
    lead = "Quillon opened a battery factory in the old cannery on Monday."
    own = {"title": "Quillon opens battery factory", "text": lead, "published_at": "2025-03-20"}
    with Newsloom(db) as loom:
        loom.ingest([*passing, own])
        [event] = loom.timeline(query="Quillon", key_events=1).events
        assert (event.title, event.summary[0].text) == (own["title"], lead)
        everything = loom.timeline(query="Quillon").events
        assert len(everything) == 2
        assert all(any("Quillon" in sentence.text for sentence in each.summary) for each in everything)


def test_a_story_is_titled_and_summarised_by_how_it_ended(db):
    before = "Ida Ostrander will not return as chief executive of Quillon, its board said on Monday."
    after = "Ida Ostrander returned as chief executive of Quillon on Wednesday, and its board resigned."
    articles = [
        ("Ida Ostrander will not return as Quillon chief executive", before, "2025-03-03T09:00Z"),
        ("Quillon board says Ida Ostrander will not return", f"{before} Staff were angry.", "2025-03-03T10:00Z"),
        ("Ostrander returns to Quillon after board resigns", after, "2025-03-05T09:00Z"),
    ]
    with Newsloom(db) as loom:
        loom.ingest({"title": title, "text": text, "published_at": at} for title, text, at in articles)
        [story] = loom.stories()
        assert (story.title, [each.text for each in story.summary]) == (articles[-1][0], [after])


def test_bare_headlines_do_not_hide_the_one_article_with_a_text(db):
    bare = [
        "Tugs pull stranded Skerrow ferry off the rocks",
        "Stranded Skerrow ferry pulled off rocks by three tugs",
        "At dawn, tugs pull Skerrow's stranded ferry from rocks",
        "Skerrow tugs finally pull ferry, stranded overnight, off rocks",
        "Rocks release stranded Skerrow ferry as tugs pull together",
    ]
    text = "Three tugs pulled the stranded Skerrow ferry off the rocks on Wednesday."
    with Newsloom(db) as loom:
        loom.ingest([*({"title": each} for each in bare), {"title": "Skerrow ferry is off the rocks", "text": text}])
        [story] = loom.stories()
        [event] = loom.timeline(story.id).events
        assert [each.text for each in (*story.summary, *event.summary)] == [text, text]
