"""All the news here is fictional."""

import shutil
import threading
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from fastapi.testclient import TestClient

from matcher.entities.resolution import Resolver
from newsloom import BadQueryError, ConflictError, Newsloom, NewsloomError, NotFoundError
from newsloom.web.app import create_app
from storage.database import Database
from streams.change_log import Follower
from streams.entities.linked import learn_from_links
from streams.ingest.loop import ingest
from streams.settings import Settings
from streams.sources.records import to_article
from streams.transaction import Writer
from tests.bilingual import FERRY_EN, NEWS
from tests.support import ROOT, SAMPLE

pytestmark = pytest.mark.usefixtures("narrow")
on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


def headlines(*titles):
    return [{"id": title, "title": title} for title in titles]


def spellings(loom, name):
    return {each.text for each in loom.entity(name).entity.spellings}


def everything(loom):
    return [(each.name, each.kind, each.mention_count, each.spellings) for each in loom.entities(limit=1000)]


@pytest.mark.both_databases
def test_one_entity_has_its_short_long_near_traditional_and_translated_spellings(loom):
    for article in headlines(
        "President Oleg Darkovsky opens a bridge",
        "Critics turn on President Oleg Darkovskiy",
        "What next for Darkovsky?",
        "總統奧列格·達爾科夫斯基（Oleg Darkovsky）出席典禮",
        "达尔科夫斯基宣布减税",
    ):
        loom.ingest(article)
    expected = {"Oleg Darkovsky", "Oleg Darkovskiy", "Darkovsky", "奥列格·达尔科夫斯基", "达尔科夫斯基"}
    assert spellings(loom, "darkovsky") >= expected
    assert loom.entity("達爾科夫斯基").entity.kind == "person"
    stories = {each["story_id"] for each in loom.export()}
    assert all({story.id for story in loom.stories(entity=name)} == stories for name in expected)


def named(loom, name):
    return loom.entity(name).entity.mention_count


@pytest.mark.both_databases
def test_a_new_word_is_learned_and_found_in_earlier_and_later_articles(loom):
    loom.ingest({"id": "deep", "title": "电池行业回顾", "text": "今年的市场很平稳。" * 60 + "其中澜图时代最受关注。"})
    loom.ingest(
        headlines("澜图时代股价创下新高", "传闻称澜图时代CEO将离任", "工厂停产，澜图时代回应", "谁在买澜图时代？")
    )
    loom.ingest(headlines("法院驳回澜图时代的请求"))
    for _ in ("as learned", "and after a rebuild"):
        assert (named(loom, "澜图时代"), loom.entity("澜图时代").entity.kind) == (6, "organisation")
        loom.rebuild_entities()


@on_sqlite
def test_a_person_whose_post_follows_the_name_once_is_still_learned(loom):
    titles = [
        "姚东华或被拘留",
        "法院向姚东华发出限制令",
        "传姚东华已离境",
        "专访姚东华董事长",
        "谁是姚东华？",
        "再见，姚东华",
    ]
    loom.ingest(headlines(*titles))
    assert named(loom, "姚东华") == len(titles)


@on_sqlite
def test_a_town_that_the_tokeniser_cuts_up_is_one_place(loom):
    loom.ingest(SAMPLE)
    places = {each.name for each in loom.entities(limit=1000) if each.kind == "place"}
    assert {"石鼓坪镇", "青岚县"} <= places and places.isdisjoint(["石鼓", "岚县"])


@pytest.mark.both_databases
def test_an_alias_teaches_the_finder_until_it_is_undone(loom):
    loom.ingest(headlines("快来买推出新的会员服务"))
    made = loom.alias("快来买", "Quickbuy")
    loom.ingest(headlines("有人说快来買不如从前"))
    assert named(loom, "Quickbuy") == 2
    loom.undo(made.id)
    assert loom.stories(entity="快来买").items == []


@on_sqlite
def test_a_name_is_one_in_all_its_cases_and_scripts(loom):
    titles = {
        "pl": ["Sąd przesłucha Olega Darkożyna", "Oleg Darkożyn wraca do kraju", "Spór z Darkożynem trwa"],
        "ru": ["Суд допросил Олега Даркожина", "Даркожин вернулся домой", "Врачи помогли Варнхольтовой"],
        "en": ["Court hears from President Oleg Darkozhin"],
    }
    loom.ingest([each | {"language": code} for code, own in titles.items() for each in headlines(*own)])
    entity = loom.entity("Darkozhin").entity
    assert (entity.kind, entity.mention_count) == ("person", 6)
    assert next(each.text for each in entity.spellings if each.language == "pl") == "Oleg Darkożyn"
    assert named(loom, "Варнхольтова") == 1


@on_sqlite
def test_a_person_with_a_company_stays_a_person_and_a_prefix_has_any_case(loom):
    loom.ingest(
        headlines(
            "Why Warren Buffett's shares rose",
            "What next for Buffett?",
            "巴菲特旗下基金减持",
            "Aid reaches al-Velmo",
            "Talks at Al-Velmo",
        )
    )
    assert (loom.entity("巴菲特").entity.kind, named(loom, "Warren Buffett"), named(loom, "Al Velmo")) == (
        "person",
        3,
        2,
    )


@pytest.mark.both_databases
def test_linked_stories_join_names_that_sound_roughly_alike(loom, db, models):
    loom.ingest([{"id": "fr", "title": "Un but de Jorvelsea", "language": "fr"}])
    loom.ingest([{"id": "ru", "title": "Ещё один гол «Йорвелси» и «Квиллона»", "language": "ru"}])
    assert named(loom, "Jorvelsea") == 1
    with closing(Database(db)) as database, database.writing() as connection:
        pair = loom.article("fr").story_id, loom.article("ru").story_id
        learn_from_links(connection, Resolver(models.trained.gazetteer), [pair])
    assert spellings(loom, "Jorvelsea") == {"Jorvelsea", "Йорвелси"}


@on_sqlite
def test_a_page_is_headed_in_the_readers_language_and_lists_every_language(loom):
    loom.ingest(
        [*headlines("Norway votes", "挪威举行选举"), {"id": "pl", "title": "Wybory w Norwegii", "language": "pl"}]
    )
    with TestClient(create_app(loom, Settings()), "http://localhost") as site:
        for language, heading in (("en", "Norway"), ("zh", "挪威")):
            page = site.get("/entity?name=Norwegii", headers={"Accept-Language": language}).text
            assert f"<bdi>{heading}</bdi></h1>" in page and "Wybory w Norwegii" in page


@on_sqlite
def test_namesakes_and_short_look_alikes_stay_apart(loom):
    loom.ingest(headlines("Senator Edda Varnholt resigns", "What next for Varnholt?", "Iran and Iraq sign a treaty"))
    assert "Varnholt" in spellings(loom, "Edda Varnholt")
    loom.ingest(headlines("Judge Piet Varnholt retires", "山东和山西普降大雨"))
    assert spellings(loom, "Edda Varnholt") == {"Edda Varnholt"}
    assert spellings(loom, "Piet Varnholt") == {"Piet Varnholt"}
    assert (spellings(loom, "Iran"), spellings(loom, "山东")) == ({"Iran"}, {"山东"})


@on_sqlite
@pytest.mark.both_databases
def test_the_dictionary_and_glosses_answer_in_a_language_that_no_article_has(loom):
    loom.ingest(headlines("特斯拉公司发布机器人擎天柱（Optimus）", "美国下调利率", "微软(MSFT)股价上涨"))
    for english, chinese in (("Tesla", "特斯拉"), ("Optimus", "擎天柱"), ("U.S.", "美国"), ("Microsoft", "微软")):
        assert loom.stories(entity=english).items == loom.stories(entity=chinese).items != []
    assert loom.stories(entity="Nobody").items == []
    with pytest.raises(NotFoundError):
        loom.entity("Nobody")


@pytest.mark.both_databases
def test_lists_and_profiles(loom):
    loom.ingest(NEWS)
    (norway,) = loom.entities("挪威")
    assert (norway.name, norway.kind, norway.mention_count) == ("Norway", "place", 3)
    assert [each.name for each in loom.entities(kind="organisation")] == ["Brightkeel Group"]
    assert loom.entities("%").items == []
    for sort in ("size", "trending"):
        first = loom.entities(sort=sort, limit=2)
        assert first.items + loom.entities(sort=sort, cursor=first.next).items == loom.entities(sort=sort).items
    assert loom.entities(sort="trending").items[0].recent_articles == 2  # Iceland, which the day before had not
    profile = loom.entity("Norway")
    assert [(each.day.day, each.article_count) for each in profile.volume] == [(3, 2), (4, 1)]
    assert (profile.appears_with[0].name, profile.appears_with[0].shared_articles) == ("Oleg Darkovsky", 2)
    story = loom.article(FERRY_EN["id"]).story_id
    assert {each.name for each in loom.timeline(story).entities} == {"Norway", "Oleg Darkovsky", "Brightkeel Group"}


@pytest.mark.both_databases
def test_editors_join_and_part_spellings_and_can_take_that_back(loom):
    loom.ingest(NEWS)
    before = everything(loom)
    joined = loom.alias("Brightkeel Group", "亮龍骨")
    parted = loom.alias("Norway", "挪威", part=True)
    for _ in ("as made", "and after a rebuild"):
        assert spellings(loom, "亮龙骨") == {"Brightkeel Group", "亮龙骨"}
        assert spellings(loom, "Norway") == {"Norway"}
        assert {story.language for story in loom.stories(entity="挪威")} == {"zh"}
        loom.rebuild_entities()
    again = loom.alias("挪威", "Norway")
    assert spellings(loom, "Norway") == {"Norway", "挪威"}
    for correction in (again, parted, joined):
        loom.undo(correction.id)
    assert everything(loom) == before
    assert list(loom.correction_pairs()) == []
    with pytest.raises(ConflictError):
        loom.undo(joined.id)
    for wrong in (["Norway"], ["Norway", "NORWAY"], ["Norway", " "], ["Norway", "x" * 61]):
        with pytest.raises(BadQueryError):
            loom.alias(*wrong)


@on_sqlite
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030"])
def test_a_desks_list_is_one_correction(loom, tmp_path, encoding):
    loom.ingest(NEWS)
    file = tmp_path / "names.csv"
    file.write_text('name,alias\nBrightkeel Group,亮龙骨集团,"Brightkeel, Ltd"\n\nQuillon,奎隆公司,\n', encoding)
    assert loom.alias(file=file).spellings == [
        ["Brightkeel Group", "亮龙骨集团", "Brightkeel, Ltd"],
        ["Quillon", "奎隆公司"],
    ]
    loom.ingest(headlines("Quillon shares fall"))
    assert len(loom.stories(entity="奎隆公司").items) == 1
    file.write_text("a,b\nalone\n")
    with pytest.raises(BadQueryError, match="row 2"):
        loom.alias(file=file)


@pytest.mark.both_databases
def test_names_follow_updates_and_go_with_their_articles(loom, db):
    loom.ingest(FERRY_EN)
    loom.ingest(FERRY_EN | {"text": FERRY_EN["text"].replace("Brightkeel", "Greywake")})
    assert [each.name for each in loom.entities(kind="organisation")] == ["Greywake Group"]
    loom.prune("2020-01-01")
    assert [each.name for each in loom.entities()] == ["Norway"]
    loom.delete(FERRY_EN["id"])
    assert loom.entities().items == []
    if "://" not in db:
        assert not any(name in Path(db).read_bytes() for name in (b"Darkovsky", b"Greywake", b"Norway"))


@pytest.mark.both_databases
def test_followers_at_once_count_nothing_twice(loom, db, models):
    with closing(Database(db)) as database:
        ingest(Writer(database, models), list(map(to_article, NEWS)))
        assert loom.entities().items == []
        threads = [threading.Thread(target=Follower(database, models).catch_up) for _ in range(3)]
        for step in (threading.Thread.start, threading.Thread.join):
            list(map(step, threads))
    counted = everything(loom)
    assert [each.kind for each in loom.changes()].count("story.linked") == 4
    loom.rebuild_entities()
    assert everything(loom) == counted and counted[0][:3] == ("Norway", "place", 3)


@pytest.mark.both_databases
def test_a_released_database_needs_no_manual_step(db):
    release = ROOT / "tests" / "releases" / "466ba6e"
    if "://" in db:
        with psycopg.connect(db) as connection:
            connection.execute((release / "news.sql").read_text("utf-8"))
    else:
        shutil.copy(release / "news.sqlite", db)
    with Newsloom(db) as loom:
        assert loom.stories().items and not loom.entities().items
        loom.ingest(SAMPLE[0])
        assert loom.stories(entity="Velmouth").items


def test_a_reader_that_cannot_migrate_is_told_what_to_do(postgres_db):
    with psycopg.connect(postgres_db) as connection:
        connection.execute((ROOT / "tests" / "releases" / "466ba6e" / "news.sql").read_text("utf-8"))
    read_only = f"{postgres_db}?options=-cdefault_transaction_read_only%3Don"
    with Newsloom(read_only) as loom, pytest.raises(NewsloomError, match="newsloom migrate"):
        loom.stories()
