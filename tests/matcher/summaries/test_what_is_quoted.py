import pytest

from matcher.summaries.extractive import Text, summarise_event
from matcher.summaries.sentences import whole_sentences
from matcher.text.headlines import corrected, without_outlet
from streams.sources.records import to_article

NEWS = "Three tugs pulled the stranded ferry off the rocks on Wednesday."
CHINESE = "青岚县今天上午发生地震，部分房屋倒塌，救援人员正赶赴震区。"
POLISH = "Ruch został wstrzymany na ul. Portowej z powodu pożaru starego magazynu."
QUOTED = '"We were lucky with the tide. Nobody was hurt," the harbour master said.'
RANK = "Prom zatrzymano w porcie do wyjaśnienia - podała rzeczniczka straży por. Ida Varn."
QUOTED_NAME = "Choć działający od roku program „Tani prom 2 proc.” jest popularny, rząd go zamyka."
AGENCY = "新華社發表青嵐縣地震的調查報告，指部分房屋沒有按照標準建造。"


@pytest.mark.parametrize(
    ("body", "news"),
    [
        (f"Welcome to the Coast Herald's shipping newsletter, with all the news. {NEWS}", NEWS),
        (f"{{beacon}} Shipping Shipping Ferry owners face questions over their charts. {NEWS} More »", NEWS),
        (f"The ferry lies on the rocks off Skerrow in the morning light. | Photo by Ida Varn\n{NEWS}", NEWS),
        (f"Harbour master Ida Varn (left) speaks to the crew of the ferry.\n{NEWS}", NEWS),
        (f"Crew and passengers are safe after a night aground A{NEWS[5:]}", f"A{NEWS[5:]}"),
        (f"{NEWS} The harbour master said that an inquiry would begin on...", NEWS),
        (f"and so the harbour master said that an inquiry would begin. {NEWS}", NEWS),
        (f"SKERROW: {NEWS}", NEWS),
        (f"{NEWS} I think that the owners will have a hard time at the inquiry.", NEWS),
        (f"Ida Varn and Tom Quill look at the issues facing the ferry's owners. {NEWS}", NEWS),
        (f"Vous n'avez pas pu passer à côté du naufrage de la semaine. {POLISH}", POLISH),
        (f"青岚县纪委监委网站讯{CHINESE}看完通报，我仔细琢磨了一下这场地震的来龙去脉。", CHINESE),
        *((each, each) for each in (RANK, QUOTED_NAME, AGENCY)),
        (QUOTED, QUOTED),
        (POLISH, POLISH),
        (f"{POLISH} Czytaj więcej o utrudnieniach w naszym serwisie miejskim.", POLISH),
        (f"縣長今天上午在青嵐縣災區視察倒塌的房屋。（雲帆社）\n（雲帆社青嵐5日綜合外電報導）{CHINESE}", CHINESE),
        (f"【云帆社青岚3月5日电】{CHINESE}\n_救援人员在倒塌的房屋前搜寻被困的群众。_", CHINESE),
    ],
)
def test_only_whole_sentences_of_news_are_quoted(models, body, news):
    assert [each.text for each in whole_sentences("", body, models.profiler(to_article({"text": body})))] == [news]


def test_a_summary_has_nothing_older_than_its_headline_or_beside_it(vectorise):
    articles = [
        ("Skerrow ferry launch postponed", "The launch of the Skerrow ferry was postponed because of fog."),
        ("Skerrow ferry launch set to draw crowds", "Thousands are in Skerrow for today's ferry launch and parade."),
        ("Bakers win", "Two bakeries from the island took gold medals at a national fair."),
    ]
    texts = [Text(title, body, vectorise({"title": title, "text": body})) for title, body in articles]
    assert summarise_event(texts).sentences == [(articles[0][1], 0)]


@pytest.mark.parametrize(("hours", "added"), [(-2, False), (2, True), (30, False)])
def test_another_article_adds_only_its_lead_and_only_of_the_same_moment(vectorise, hours, added):
    title, other = "Tugs free stranded Skerrow ferry", "Nobody aboard was hurt when tugs set the Skerrow vessel free."
    bodies = (NEWS, 0), (f"{other} Island bakers meanwhile took gold medals at a national fair.", hours * 3600)
    texts = [Text(title, body, vectorise({"title": title, "text": body}), time) for body, time in bodies]
    assert summarise_event(texts).sentences == [(NEWS, 0), (other, 1)][: 1 + added]


@pytest.mark.parametrize(
    ("body", "opening"),
    [
        ("", (NEWS, 1)),
        ("It was not the calmest night that the old ferry had seen.", (NEWS, 1)),
        ("Salvors refloated the island's only passenger ship before dawn.", None),
    ],
)
def test_a_summary_opens_on_the_matter_of_its_headline(vectorise, body, opening):
    title = "Tugs pull stranded ferry off rocks"
    lead, spare = (Text(title, each, vectorise({"title": title, "text": each})) for each in (body, NEWS))
    assert summarise_event([lead], spare=[spare]).sentences == [opening or (body, 0)]


@pytest.mark.parametrize(
    ("language", "headline", "label"),
    [
        ("en", "Varnland is a 'rogue state' – Ostrander", ""),
        ("en", "Varnland will lose the fishing dispute - Ida Ostrander", " - Coast Herald"),
        ("en", "Ferry was sailing too fast - report", " | Skerrow"),
        ("en", "Ferry runs aground off Skerrow", " – video"),
        ("fr", "Le ferry de Skerrow reprend la mer", " - Football"),
        ("fr", "Le capitaine du ferry : « On a eu de la chance »", " - Football"),
        ("ru", "Паром сел на мель из-за тумана — Минтранс", ""),
        ("zh", "岚江渡轮必须全部停航接受检查——林远舟", "_岚江在线"),
    ],
)
def test_a_speaker_is_no_outlet(language, headline, label):
    assert without_outlet(headline + label, language) == headline


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ida Ostrander will not return as Quillon chief", "Ostrander returns to lead Quillon after staff revolt"),
        ("Port pay talks succeed, union says", "Port talks collapse and dockers walk out"),
        ("Port pay talks collapse", "Dockers reach deal in port pay talks"),
        ("Skerrow council set to vote on tunnel", "Skerrow council backs tunnel"),
        ("Skerrow ferry fire kills 3", "Death toll in Skerrow ferry fire rises to 12"),
        ("林远舟不会回归云帆科技", "林远舟重新出任云帆科技首席执行官"),
        ("岚江港劳资谈判取得成功", "岚江港劳资谈判破裂"),
        ("Skerrow va lancer son nouveau ferry", "Le lancement du ferry de Skerrow reporté"),
    ],
)
def test_a_later_headline_overtakes_a_title(old, new):
    assert corrected(old, [old, "Tea prices fail to rise", new]) == new
    assert corrected(new, [old, new]) == new


def test_a_title_outlasts_comment_and_the_failure_of_something_else():
    title = "Two hurt in fire at Skerrow college library, police say"
    assert (
        corrected(title, [title, "Skerrow college concert cancelled", "Why the library fire was no surprise"]) == title
    )
