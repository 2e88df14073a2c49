"""What search knows of each language. All but the common words shape the index, so changing them needs a migration."""

from collections.abc import Mapping
from functools import lru_cache

import Stemmer

from matcher.lang import DEFAULT

# Languages that Snowball or wordfreq knows under another code.
STEMMED_AS = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr", "ms": "id"}
_LISTED_AS = {"no": "nb", "nn": "nb", "hr": "sh", "bs": "sh", "sr": "sh", "tl": "fil"}
# The codes of Snowball's stemmers. A later release may have more, which would not be in the index.
STEMMERS = tuple(
    "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it lt ne nl no pl pt ro ru sr st sv ta tr yi".split()
)
# An ending that the stemmer misses, and one of the same word that it knows: Syrii, Syria.
MISSED_ENDINGS = {"pl": ("ii", "ia")}

# Each is a spelling and the one that stands for it. Folding for profiles leaves them apart, since simplified
# Chinese has both, or since only Taiwan or Hong Kong writes the first.
_VARIANTS = """乾干 吒咤 夥伙 後后 徵征 拚拼 捱挨 摺折 敍叙 於于 枱台 榘矩 痺痹 睪睾 簷檐 粧妆 糭粽 菸烟 著着 衞卫
    衹只 醣糖 颚腭 鲶鲇 麴曲 麽么 藉借 瞭了 甦苏 覆复 牠它 妳你 彷仿 计画计划 规画规划 企画企划 策画策划 甚么什么
    沈默沉默"""
CHINESE_VARIANTS = {each[: len(each) // 2]: each[len(each) // 2 :] for each in _VARIANTS.split()}
LETTER_VARIANTS = {"ς": "σ", "\u0649": "\u064a", "\u06cc": "\u064a", "\u06a9": "\u0643"}  # then Arabic yeh and kaf
OWN_LETTERS = "йї"  # they decompose, but nobody types them without their marks

# Patterns, in lower case and with accents, for the heading of a list of links to other articles.
RELATED_HEADINGS = (
    r"(?:more |other )?(?:related|recommended|similar|suggested)"
    r"(?: (?:stor(?:y|ies)|articles?|links?|posts?|news|content|coverage|reading|reads|videos?|for you))?",
    r"read (?:more|also|next)|(?:also|must|now)[ -]read|see (?:also|more)|further reading|don't miss|up next",
    r"you (?:may|might) (?:also )?(?:like|enjoy|be interested in)|most (?:read|popular|viewed)|trending now",
    r"more (?:stories|news|headlines|like this|on this(?: story| topic)?|(?:from|on|in) [\w' ]{2,30}(?=:|\n))",
    r"(?:相关|延伸|推荐|扩展|更多|热门|往期)(?:新闻|阅读|报道|报导|文章|链接|连结|推荐|内容|资讯)|猜你喜欢|编辑推荐",
    r"(?:à )?(?:lire|voir) (?:aussi|également)|sur le même sujet|articles? (?:liés?|similaires|connexes)",
    r"(?:lesen sie|siehe) auch|mehr zum thema|auch interessant|(?:ähnliche|verwandte|weitere) artikel",
    r"(?:lea|lee|leer|ver) (?:también|más)|(?:también )?te puede interesar|(?:noticias|artículos) relacionad[ao]s",
    r"(?:leia|veja) (?:também|mais)|notícias relacionadas|leggi anche|articoli correlati",
    r"lees ook|l[äæe]s o(?:ckså|gså)",
    r"(?:prze)?(?:czytaj|zobacz) (?:też|także|również|więcej)|powiązane artykuły|ilgili haberler",
    r"(?:читайте|смотрите) также|(?:материалы |новости )?по теме|читайте також|διαβάστε επίσης",
    r"[関关]连(?:记事|ニュース)|관련 ?기사|baca juga|xem thêm|اقرأ أيضا",
)

# On the Zipf scale, where 6 is once in a thousand words.
_VERY_COMMON, _COMMON = 5.7, 4.7
# Rarer English words that the news also has as acronyms.
_ALSO_ACRONYMS = frozenset(
    """ace aid aids ant arc bat cap dam dart dot gap led mad mars opal pet pin ram salt sap seal snap swat
    swift tarp tips vat""".split()
)


@lru_cache(1024)
def stemmer_of(code: str) -> str:
    """A language that has none takes the default's, which serves the Latin words in its texts."""
    own = STEMMED_AS.get(code, code)
    return own if own in _installed() else DEFAULT


@lru_cache(1)
def _installed() -> set[str]:
    found = set()
    for code in STEMMERS:
        try:
            Stemmer.Stemmer(code, 0)
        except KeyError:  # an older release
            continue
        found.add(code)
    return found


def is_common_word(word: str, code: str, *, very: bool) -> bool:
    """Whether texts in this language have it as an ordinary word. All have those of the default language."""
    if word in _ALSO_ACRONYMS and not very:
        return True
    return any(_common_words(each).get(word, 0) >= (_VERY_COMMON if very else _COMMON) for each in (DEFAULT, code))


@lru_cache(256)
def word_shares(code: str) -> Mapping[str, float]:
    """Each word's share of all words, the commonest first. Empty if there is no list."""
    import wordfreq

    return dict(wordfreq.get_frequency_dict(listed, "small")) if (listed := _listed_as(code)) else {}


def _listed_as(code: str) -> str | None:
    import wordfreq

    return listed if (listed := _LISTED_AS.get(code, code)) in wordfreq.available_languages("small") else None


@lru_cache(256)
def _common_words(code: str) -> dict[str, float]:
    import wordfreq  # here, since only a query in capitals needs it

    if not (listed := _listed_as(code)):
        return {}
    bands = wordfreq.get_frequency_list(listed, "small")  # each is a hundredth of a Zipf unit, from 9 down
    return {word: 9 - at / 100 for at, band in enumerate(bands[: round(100 * (9 - _COMMON)) + 1]) for word in band}
