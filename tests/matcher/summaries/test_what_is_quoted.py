import pytest

from matcher.summaries.extractive import summarise_event
from matcher.summaries.passages import Text
from matcher.summaries.sentences import refers_back, whole_sentences
from matcher.text.headlines import corrected, without_outlet
from streams.sources.records import to_article

NEWS = "Three tugs pulled the stranded ferry off the rocks on Wednesday."
CHINESE = "青岚县今天上午发生地震，部分房屋倒塌，救援人员正赶赴震区。"
POLISH = "Ruch został wstrzymany na ul. Portowej z powodu pożaru starego magazynu."
QUOTED = '"We were lucky with the tide. Nobody was hurt," the harbour master said.'
RANK = "Prom zatrzymano w porcie do wyjaśnienia - podała rzeczniczka straży por. Ida Varn."
QUOTED_NAME = "Choć działający od roku program „Tani prom 2 proc.” jest popularny, rząd go zamyka."
ON_TUESDAY = "Prom ze Skerrow wrócił we wtorek do portu."
PARTY = "Gov. Ida Varn (R) ordered an inquiry into the stranded ferry."
NOVEL = "青嵐縣作家林遠舟今天出版了第一本小說。"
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
        *((each, each) for each in (RANK, QUOTED_NAME, AGENCY, ON_TUESDAY, PARTY, NOVEL)),
        (f"{NEWS} The ferry's owners were summoned to a hearing by Sen.", NEWS),
        (f"{POLISH} Nikt nie ucierpiał w pożarze - przekazał rzecznik policji podinsp.", POLISH),
        (f"{NEWS} KQX's Tom Quill talks about it with the harbour master.", NEWS),
        (f"Owners face questions over their charts as the inquiry opens Good morning. {NEWS}", NEWS),
        (f"Nous avons demandé à neuf marins de raconter le naufrage. {POLISH}", POLISH),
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


@pytest.mark.parametrize(
    ("sentence", "depends"),
    [
        ('"We were lucky with the tide," the harbour master said.', False),
        ("“渡轮明天就能复航。”", True),
        ("Ocenił, że prom wróci do portu jeszcze dziś.", True),
        ("Il y a deux jours, le ferry de Skerrow s'est échoué.", False),
        ("Ce 3 mars, le ferry de Skerrow s'est échoué.", False),
    ],
)
def test_what_needs_the_sentence_before_it(sentence, depends):
    assert refers_back(sentence) == depends


TITLE = "Tugs pull Skerrow ferry off rocks"
BACKGROUND = "Built in 1987, the ship has long served Skerrow and its farmers."


@pytest.fixture
def summary_of(vectorise):
    def summary_of(lead, *spare):
        first, *rest = (
            Text(title, body, vectorise({"title": title, "text": body}), 3600 * hours)
            for title, body, hours in (lead, *spare)
        )
        return [sentence for sentence, _ in summarise_event([first], spare=rest).sentences]

    return summary_of


@pytest.mark.parametrize("body", ["", BACKGROUND, "It was not the calmest night that the old ferry had seen."])
def test_another_report_tells_the_news_if_the_titles_own_does_not(summary_of, body):
    assert summary_of((TITLE, body, 0), ("Stranded ferry pulled off rocks by tugs", NEWS, 1)) == [NEWS]


def test_a_lead_in_other_words_is_better_than_a_reaction_in_the_same(summary_of):
    lead = "Salvors refloated the island's only passenger ship before dawn."
    reaction = "Mayor demands harbour inquiry", "The mayor wants to know why the ferry hit the rocks.", 20
    assert summary_of((TITLE, lead, 0), reaction) == [lead]


def test_no_summary_is_better_than_one_on_another_matter(summary_of):
    assert summary_of((TITLE, "", 0), ("Island fares to rise", BACKGROUND, 1)) == []


def test_of_two_like_reports_the_nearer_in_time_is_quoted(summary_of):
    assert summary_of((TITLE, "", 0), (TITLE, NEWS.replace("Three", "Two"), -30), (TITLE, NEWS, 1)) == [NEWS]


def test_a_second_sentence_comes_with_its_lead_across_a_caption(summary_of):
    caption = "Harbour master Ida Varn (left) speaks to the crew."
    assert summary_of((TITLE, f"{BACKGROUND}\n{caption}\n{NEWS}", 0)) == [BACKGROUND, NEWS]


def test_a_summary_goes_on_only_while_it_keeps_to_the_matter(summary_of):
    more = "The tugs then towed the stranded ferry to Skerrow."
    aside = "Island bakers took gold medals at a national fair."
    assert summary_of((TITLE, f"{NEWS} {more} {aside}", 0)) == [NEWS, more]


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
