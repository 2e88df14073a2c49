"""All articles and notices here are fictional."""

import pytest

from matcher.text.notices import without_shared_notices
from newsloom import Newsloom
from tests.support import SAMPLE, exported, groups

ENGLISH = [
    ("Ferry runs aground off Skerrow", "A ferry with 90 passengers ran aground in fog off Skerrow"),
    ("Ombersley library gets a new roof", "Builders began replacing the leaking roof of Ombersley library"),
    ("Beekeepers report record honey harvest", "Hives in the Varn valley gave 40 tonnes of honey"),
    ("Chess prodigy wins national title", "Ila Voss, aged twelve, won the chess championship in Dunmere"),
    ("Dentists strike over pensions", "Dentists closed their surgeries in a dispute over pensions"),
]
CHINESE = [
    ("白沙县跨江大桥正式通车", "白沙县跨江大桥全长三公里，上午正式通车"),
    ("云岭茶农迎来春茶丰收", "云岭茶园春茶产量比去年增长两成"),
    ("少年棋手夺得象棋冠军", "十二岁棋手林小舟在象棋决赛中获胜"),
    ("东湖图书馆修缮屋顶", "东湖图书馆因屋顶漏水闭馆修缮"),
    ("渔港查获走私香烟", "海关在渔港一艘货船上查获香烟八百箱"),
]
CLUB = (
    "Good reporting costs money. Join the Lantern Club, and get the crossword, the archive, our podcasts and a weekly "
    "letter from the editor on every device. The first month costs one pound. Cancel whenever you like."
)
WAIVER = "以上内容由平台用户自行上传，平台仅提供存储服务，对其真实性和完整性不作任何保证。读者据此操作，风险自担。"


@pytest.mark.parametrize(
    ("items", "form"),
    [
        (ENGLISH, f"{{}}. {CLUB}"),
        (ENGLISH, f"{CLUB} {{}}."),
        (ENGLISH, f"{{}}… {CLUB.replace('.', ',')}"),
        (CHINESE, f"{{}}。{WAIVER}"),
        (CHINESE, f"{WAIVER}\n{{}}。"),
    ],
    ids=["after", "before", "run on", "chinese after", "chinese before"],
)
def test_a_notice_in_unknown_words_joins_nothing_and_hides_no_match(items, form):
    (title, lead), *_ = items
    again = f"{title} in thick fog" if title.isascii() else f"{title} 全长三公里"
    with Newsloom() as loom:
        loom.ingest(
            {"id": str(number), "title": title, "text": form.format(lead), "published_at": "2025-03-11"}
            for number, (title, lead) in enumerate([*items, (again, lead[2:])])
        )
        expected = {frozenset("05"), *map(frozenset, "1234")}
        assert groups(loom.export(), "story_id") == expected
        loom.recluster()
        assert groups(loom.export(), "story_id") == expected


def test_a_copy_with_a_notice_is_still_a_repost():
    title, lead = ENGLISH[0]
    with Newsloom() as loom:
        loom.ingest({"id": name, "title": title, "text": f"{lead}. {CLUB}"} for name in "ab")
        assert exported(loom)["b"]["duplicate_of"] == "a"


def test_shared_text_that_is_about_the_headline_stays(vectorise):
    original, copy = vectorise(SAMPLE[0]), vectorise(SAMPLE[0] | {"title": "You will not believe this"})
    assert without_shared_notices(original, copy) == (original, copy)


def test_a_document_without_its_notice_is_weighed_as_if_it_never_had_one(vectorise):
    a, b = (vectorise({"title": title, "text": f"{lead}. {CLUB}"}) for title, lead in ENGLISH[:2])
    rest, _ = without_shared_notices(a, b)
    bare = vectorise({"title": ENGLISH[0][0], "text": f"{ENGLISH[0][1]}."})
    assert rest.stats[rest.tokens] == pytest.approx(bare.stats[bare.tokens])
