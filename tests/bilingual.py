"""Fictional news: two affairs that both languages report, and one story in each that the other lacks."""


def _article(name, day, title, text):
    return {"id": name, "title": title, "text": text, "published_at": f"2019-05-{day}+00:00", "source": name}


FERRY_EN = _article(
    "ferry-en",
    "03T08:00",
    "Ferry with 312 passengers runs aground off Norway",
    "A ferry carrying 312 passengers ran aground in a storm off the coast of Norway. Helicopters rescued the "
    "passengers, and the coast guard is investigating. Its operator, Brightkeel Group, suspended Oleg Darkovsky, 54, "
    "the captain. Darkovsky said he lost power in the storm.",
)
FERRY_ZH = _article(
    "ferry-zh",
    "03T11:00",
    "载有312名乘客的渡轮在挪威搁浅",
    "一艘载有312名乘客的渡轮在挪威海岸遭遇风暴后搁浅。直升机救出了乘客，海岸警卫队正在调查。"
    "船长达尔科夫斯基已被停职。达尔科夫斯基说，渡轮在风暴中失去动力。",
)
VOLCANO_ZH = _article(
    "volcano-zh",
    "04T06:00",
    "冰岛火山喷发，岩浆逼近村庄",
    "冰岛一座火山周日喷发，岩浆逼近村庄，873名居民已经疏散。火山灰导致机场关闭，航班取消。",
)
VOLCANO_EN = _article(
    "volcano-en",
    "04T09:00",
    "Volcano erupts in Iceland as lava nears village",
    "A volcano erupted in Iceland on Sunday, and 873 residents were evacuated as lava neared their village. "
    "Volcanic ash closed the airport and flights were cancelled.",
)
CHESS_EN = _article(
    "chess-en",
    "04T12:00",
    "Schoolgirl wins chess title in Norway",
    "A schoolgirl won the national chess title in Norway on Sunday, beating a retired dentist in the final game.",
)
TEA_ZH = _article(
    "tea-zh", "04T13:00", "云南春茶价格上涨", "今年云南春茶产量下降，收购价格上涨两成。茶农说，干旱影响了茶树发芽。"
)
NEWS = [FERRY_EN, FERRY_ZH, VOLCANO_ZH, VOLCANO_EN, CHESS_EN, TEA_ZH]


def story_of(loom, article):
    return loom.article(article["id"]).story_id


def linked(loom):
    """Each pair of a Chinese and an English article whose stories are linked."""
    rows = list(loom.export())
    chinese = [row for row in rows if not row["title"].isascii()]
    return {(a["id"], b["id"]) for a in chinese for b in rows if b["story_id"] in a["linked_story_ids"]}
