"""Counts in Chinese, such as 已造成至少22人死亡 and 死亡人数升至704人."""

import re
from collections.abc import Iterator

from matcher.lang.counts import Count

_DIGITS = {
    digit: value for value, digits in enumerate("一 二两兩 三 四 五 六 七 八 九 十".split(), 1) for digit in digits
}
_QUANTITIES = {
    "dead": "死亡|遇[难難]|[丧喪]生|身亡|罹[难難]|死(?![刑者])",
    "injured": "受?[伤傷](?![亡者员員势勢]|留[医醫院]|住院)",
    "missing": "失[踪蹤联聯]",
    "trapped": "被困|受困",
    "rescued": "[获獲]救",
    "evacuated": "撤[离離]|疏散",
    "displaced": "流[离離]失所|[无無]家可[归歸]",
    "arrested": "被捕|被逮捕|被拘留",
    "ill": "[确確][诊診]|感染(?!者)",
    "signatories": "[签簽][署名]|[联聯連][名署]",
}
_WHAT = "|".join(f"(?P<q{at}>{words})" for at, words in enumerate(_QUANTITIES.values()))
_NUMBER = (
    r"(?P<written>(?:至少|超[过過]?|逾|接?近|大?[约約])?已?有?"
    rf"(?<![\d.,第百千{''.join(_DIGITS)}])(?P<number>\d{{1,3}}(?:,\d{{3}})+|\d{{1,9}}(?:\.\d+)?|[{''.join(_DIGITS)}])"
    r"[多余餘]?(?P<scale>[万萬千])?[多余餘]?)"
)
_CLAUSE = re.compile(r"(?:[^，,。；;：:、！？“”「」丨|\s]|(?<=\d),(?=\d{3}))+")
_NUMBER_FIRST = re.compile(
    rf"{_NUMBER}(?:人|名(?P<of>[^\W\d]{{1,7}}?)|(?=[死伤傷]))(?:已经?|仍然?|不幸|[确確][认認])?(?:{_WHAT})"
)
_NUMBER_LAST = re.compile(
    rf"(?:{_WHAT})(?:[总總]?人[数數]|者)已?经?(?:上?升至|增加?[至到]|上升到|[达達]到?|[为為])?{_NUMBER}(?P<of>)(?![\d%年倍])"
)
# What stands between these words and the number says whose count it is, as in 已造成以方900人死亡.
_CAUSED = re.compile(r".*(?:造成|[导導]致|致使?|[酿釀]|[发發][现現]|[确確][认認])|.*[死亡伤傷]")
_NOBODY = re.compile(
    r"截至|目前|至少|已经?|[总總]?共[计計]?|累[计計]|[双雙]方|另|仍|[还還]|有|了|[约約]|方面|的|[和及]$"
)
_PART = re.compile("其中|包括|新增|再有|又有|[0-9]{4}年|去年|年前|曾")
_TOTAL = re.compile("已|累[计計]|截至|人[数數]|以[来來]")
_SCALES = {"万": 10_000, "萬": 10_000, "千": 1000, None: 1}


def counts(sentence: str) -> Iterator[Count]:
    whose = ""
    for clause in _CLAUSE.finditer(sentence):
        for found in (*_NUMBER_FIRST.finditer(clause[0]), *_NUMBER_LAST.finditer(clause[0])):
            if _PART.search(sentence, 0, clause.start() + found.end()):
                return
            # A count with no subject of its own goes on from the one before it.
            before = clause[0][: found.start()]
            whose = _NOBODY.sub("", _CAUSED.sub("", before)) or ("" if re.search("造成|致", before) else whose)
            whose += found["of"] or ""
            digits = found["number"].replace(",", "")
            value = (_DIGITS.get(digits) or float(digits)) * _SCALES[found["scale"]]
            quantity = next(name for at, name in enumerate(_QUANTITIES) if found[f"q{at}"])
            group = "" if quantity == "signatories" else whose
            written = re.sub("[已有]", "", found["written"])
            yield Count(quantity, group, round(value), written, "", bool(_TOTAL.search(sentence)))
