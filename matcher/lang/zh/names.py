"""Names in Chinese text: jieba's name tags, checked against the gazetteer and mended where it cuts a name up."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from matcher.entities import gazetteer as g
from matcher.entities.finder import Finder
from matcher.entities.mentions import CUE, NO_VOTE, ORGANISATION, PERSON, PLACE, Mention, Tally
from matcher.entities.new_words import new_words
from matcher.lang.en.names import NOT_ENTITIES
from matcher.text import marks as m
from matcher.text.tokens import Tokenised

# The characters with which foreign names are written.
FOREIGN = frozenset(
    "·阿埃艾爱安昂奥澳巴芭拜班邦保堡鲍贝本比彼毕宾波玻伯勃博卜布采策查察柴彻茨达戴黛丹当道德登邓迪狄蒂丁东杜敦顿"
    "多厄恩尔法凡范菲费芬丰佛夫弗芙福伏富盖甘冈高戈哥格葛根贡古圭果哈海罕汉豪赫黑亨洪侯胡华怀惠霍基吉季加嘉贾简杰"
    "捷金津京卡凯坎康考柯科克肯孔库夸奎昆拉腊莱赖兰朗劳勒雷蕾黎里理利莉丽连廉良列烈林琳隆卢鲁路露伦罗洛吕略马玛迈"
    "麦曼芒梅门蒙孟米密敏明摩莫墨默姆穆拿纳娜乃奈南内嫩尼妮涅宁纽农努诺欧帕派潘庞培佩彭蓬皮平珀泼普浦齐奇契恰钱乔"
    "切琴钦琼丘屈冉热任茹瑞若撒萨塞赛桑瑟森沙莎山尚绍舍申圣施什史士舒朔斯丝松苏索塔泰坦汤唐陶特滕提汀廷通图吐托脱"
    "妥瓦万旺威韦维卫魏温文翁沃乌伍武西希锡夏肖谢歇欣辛新兴休修许逊雅亚延扬耶叶伊依易因英尤雨约泽曾扎詹哲珍芝治兹"
    "卓佐祖"
)
_TITLES = tuple(
    """总统 总理 首相 主席 部长 外长 防长 国务卿 大臣 议长 议员 发言人 大使 书记 市长 省长 州长
    县长 局长 院长 校长 主任 教授
    董事长 总裁 总经理 创始人 执行官 CEO 秘书长 领导人 司令 分析师 律师 主帅 教练 导演 演员 球星
    长官 司长 署长 处长 行长 会长 党首 候选人 被告人 嫌疑人 罪犯 股神 富豪 歌手 主播 网红 名将 选手 院士""".split()
)
_ORGANISATION_ENDS = tuple(
    "公司 集团 银行 证券 大学 学院 医院 汽车 科技 控股 航空 基金 俱乐部 煤业 矿业 药业 地产 股份".split()
)
_TRADES = ("公司", "集团", "汽车", "科技", "控股", "电器", "地产", "中国", "股份")
_ORGANISATION_CUES = (*_ORGANISATION_ENDS, *"CEO 董事 创始人 首席 官方 股价 市值 财报 员工 总部 高管 武装".split())
_PERSON_CUES = ("先生", "女士", "本人", "夫妇", "一审", "二审", "出席", "会见", "致辞", "逝世", "去世")
# These follow people and indices too, so they only show that a new word is a name.
_BUSINESS = tuple(
    """涨 跌 收涨 收跌 高开 低开 旗下 发布 推出 宣布 平台 营收 上季 上半年 盈利 实现 收购 裁员
    表示 回应 否认 考虑 公告""".split()
)
_CREDIT_BEFORE, _CREDIT_AFTER = ("来源:", "记者", "记者 ", "编辑:", "("), ("讯", "电", "摄")
_NUMERALS = "一两二三四五六七八九十第"
_NO_NAME_ENDS = "指数股价元盘板块案者人们的了涨跌"
_INSTITUTION_ENDS = "社部局院会党军行司团所心厅委学队府台报网织"
_PLACE_ENDS = tuple("省市县区镇村州岛港湾")
_SMALL_PLACE_ENDS = "县镇村"  # jieba knows few of these places, and cuts the others up
_GLOSS = re.compile(r" ?\(([A-Z][A-Za-z.'-]+(?: [A-Za-z][A-Za-z.'-]*){0,3})[),]")
_CHARS_READ = 300  # further down, only names that are known from other articles are looked for
_LEAD_CHARS = 120
_NAME_TAGS = ("nr", "ns", "nt", "nz", "j")
_COHESIVE, _COHESIVE_PAIR = 0.3, 0.03  # each character of a short name is in many other words
_OFTEN = 8  # occurrences
_CUED = 0.1  # the share of a new word's occurrences that must have a cue
_CONTEXTS, _REACH = 20, 4  # how many occurrences are read, and how many characters on either side
_REMEMBERED = 100_000


class ChineseNames(Finder):
    def __init__(self, gazetteer: g.Gazetteer, code: str) -> None:
        super().__init__(gazetteer, code)
        self._vote = lru_cache(_REMEMBERED)(self._judge)

    def __call__(self, tokenised: Tokenised) -> list[Mention]:
        text, title_length, rows = tokenised.text[:_CHARS_READ], tokenised.title_length, tokenised.rows
        ends = np.cumsum(rows[: len(text), 2])
        rows = rows[: ends.searchsorted(len(text), "right")]
        tagged = (rows[:, 1] & (m.NAME | m.MAYBE_NAME) != 0) | self.gazetteer.may_be_names(rows[:, 0])
        bounds, marks = [0, *ends[: len(rows)].tolist()], rows[:, 1].tolist()
        tally, taken, ending_at = Tally(), 0, {}
        for at in np.flatnonzero(tagged).tolist():
            if at < taken:
                continue
            first, last = self._extent(text, bounds, marks, at, taken)
            start, end = bounds[first], bounds[last]
            name = text[start:end]
            vote = self._vote(name, marks[at] if last - first == 1 else m.MAYBE_NAME)
            if vote is None:
                continue
            cue = _cue(text, start, end)
            if cue and vote != PLACE and not (vote == ORGANISATION and cue & 3 == PERSON):
                vote = cue
            taken, ending_at[end] = last, name
            tally.add(name, vote, start < title_length)
        glosses = self._glosses(text, bounds, ending_at, tally) if "(" in text else {}
        for name in [name for name in tally if "·" in name]:
            if (short := name.rpartition("·")[2]) in tally:
                tally.absorb(name, short)
        for name, (vote, weight) in list(tally.items()):
            vouched_for = weight > 1 or vote & CUE or name in glosses or (vote and self.known(name).flags & g.PROPER)
            if not vouched_for and text.find(name, 0, _LEAD_CHARS) < 0:
                del tally[name]  # most of jieba's mistakes are among these
        return tally.mentions(glosses)

    def new_names(self, openings: Sequence[str], background: Sequence[str]) -> dict[str, int]:
        texts = list(dict.fromkeys([*openings, *background]))
        text, start = "\n".join(texts), 0
        in_headline = np.zeros(len(text), np.bool_)
        for each in texts[: len(set(openings))]:
            in_headline[start : start + each.find("\n")] = True
            start += len(each) + 1
        names = {}
        for name, starts, cohesion in new_words(text, in_headline, _COHESIVE_PAIR):
            if cohesion >= _COHESIVE or (
                len(name) == 2 and (len(starts) >= _OFTEN or self.known(name[0]).flags & g.SURNAME)
            ):
                some = starts[:: 1 + len(starts) // _CONTEXTS].tolist()
                if (kind := self._kind_of(name, text, some)) and _stands_alone(name, text, some):
                    names[name] = kind
        for name, kind in list(names.items()):
            short = clipped_form(name, kind)
            if kind == ORGANISATION and not self.known(short).flags:
                names.setdefault(short, kind)
        return names

    def is_distinctive(self, name: str, kind: int) -> bool:
        """jieba takes many a phrase for a name, so the gazetteer or `new_names` must vouch for one in ideographs."""
        entry = self.known(name)
        return (
            name.isascii() or "·" in name or bool(entry.flags & g.PROPER and PLACE not in (kind, entry.kind) and kind)
        )

    def vote_at(self, text: str, start: int, end: int) -> int | None:
        signs = text.startswith(_CREDIT_AFTER, end) and not self.known(text[end : end + 2]).flags & g.COMMON
        if signs or text.endswith(_CREDIT_BEFORE, 0, start):
            return None
        if end - start < 4 and not text[start].isascii():
            # A short name may be a part of another word, and one of two characters may lie across two words.
            before, usual = max(start - 1, 0), self.known(text[start:end]).same_as
            around = [text[before:end], text[start : end + 1]]
            around += [text[before : start + 1], text[end - 1 : end + 1]] * (end - start == 2)
            for entry in (self.known(word) for word in around if word != text[start:end]):
                if entry.flags & (g.PROPER | g.COMMON) and not (usual and entry.same_as == usual):
                    return None
        return _cue(text, start, end)

    def _kind_of(self, name: str, text: str, starts: list[int]) -> int:
        """NO_VOTE for a word that is no person, organisation or small place."""
        entry = self.known(name)
        if entry.flags & (g.COMMON | g.NOT_AN_ENTITY) or entry.kind == PLACE:
            return NO_VOTE
        if entry.kind == ORGANISATION:
            return ORGANISATION
        foreign = FOREIGN.issuperset(name)
        native = len(name) < 4 and self.known(name[0]).flags & g.SURNAME
        if name[-1] in _NO_NAME_ENDS:
            return NO_VOTE
        cues = Counter(_cue(text, start, start + len(name)) & 3 for start in starts)
        # A name is seldom made of ordinary words, but a company's may end in one, as 宁德时代 does.
        ordinary = [len(name) > 2 and self.known(each).flags & g.COMMON for each in (name[:2], name[-2:])]
        if name[-1] in _SMALL_PLACE_ENDS and 2 < len(name) < 5 and not any(ordinary):
            return PLACE
        enough = 1 if native and len(name) == 3 else max(_CUED * len(starts), 1 if native or foreign else 2)
        if cues[PERSON] >= max(enough, cues[ORGANISATION]) and (
            native or foreign or not (any(ordinary) or len(name) > 4)
        ):
            return PERSON if len(name) > 2 or native or foreign else NO_VOTE
        business = sum(text.startswith(_BUSINESS, start + len(name)) for start in starts)
        trades = cues[ORGANISATION] + business / 2 >= max(enough, 1.5) or name[2:].endswith(_ORGANISATION_ENDS)
        plain = not any(ordinary) and not name.endswith(_PLACE_ENDS) and name[-1] not in _INSTITUTION_ENDS
        # A person is now and then followed by a post or a holding, as a company is.
        if native and not foreign and len(name) == 3 and plain and 4 * cues[ORGANISATION] < len(starts):
            return PERSON
        return ORGANISATION if trades and not ordinary[0] and not name.endswith(_PLACE_ENDS) else NO_VOTE

    def _extent(self, text: str, bounds: list[int], marks: list[int], at: int, taken: int) -> tuple[int, int]:
        """The tokens of the name that holds this one."""
        count, start = len(marks), bounds[at]
        word = text[start : bounds[at + 1]]
        if at + 1 < count and marks[at + 1] & m.CONTENT and self.known(text[start : bounds[at + 2]]).kind:
            return at, at + 2
        if word.isascii() or (self.known(word).kind > PERSON and text[bounds[at + 1] : bounds[at + 1] + 1] != "·"):
            return at, at + 1
        if not FOREIGN.issuperset(word):
            return at, at + 1

        def continues(token: int) -> bool:
            piece = text[bounds[token] : bounds[token + 1]]
            if not FOREIGN.issuperset(piece):
                return False
            if piece == "·" or "·" in text[max(min(bounds[token], start) - 1, 0) : bounds[token + 1] + 1]:
                return True
            if len(piece) == 1:
                return bool(marks[token] & m.CONTENT)
            return self.known(piece).kind <= PERSON and not self.known(piece).flags & g.COMMON

        first, last = at, at + 1
        while first > taken and continues(first - 1):
            first -= 1
        while last < count and continues(last):
            last += 1
        first += text[bounds[first]] == "·"
        last -= text[bounds[last] - 1] == "·"
        whole = text[bounds[first] : bounds[last]]
        stray = whole[:-1] == word or (whole[1:] == word and whole[0] in "德法英乌")  # 普京任, 法马克龙
        if stray and self.known(word).kind and not self.known(whole).flags & g.PROPER:
            return at, at + 1
        return first, last

    def _judge(self, name: str, marks: int) -> int | None:
        """None if it is no name."""
        entry = self.known(name)
        if len(name) < 2 or entry.flags & (g.NOT_AN_ENTITY | g.COMMON):
            return None
        if name.isascii():
            if name.islower() or name in NOT_ENTITIES or not name.isalpha():
                return None
            return entry.kind if entry.kind > PERSON and not entry.flags & g.DEMONYM else NO_VOTE
        if entry.kind > PERSON:
            return entry.kind
        if "·" in name:
            return PERSON
        native = len(name) < 4 and self.known(name[0]).flags & g.SURNAME and not FOREIGN.issuperset(name)
        if entry.flags & g.PROPER:
            return PERSON if native and entry.kind else NO_VOTE
        if not marks & (m.NAME | m.MAYBE_NAME) or not name.isalpha():
            return None
        if marks & m.PLACE:
            return PLACE if name.endswith(_PLACE_ENDS) else NO_VOTE
        if marks & m.ONE_SPELLING:
            return ORGANISATION if len(name) > 3 and name[-1] in _INSTITUTION_ENDS else None
        return PERSON if native and len(name) == 3 and marks & m.NAME else NO_VOTE

    def _glosses(self, text: str, bounds: list[int], ending_at: dict[int, str], tally: Tally) -> dict[str, str]:
        """As in 擎天柱(Optimus). Capitals alone are as often a ticker, or short for more than the last word."""
        glosses = {}
        for match in _GLOSS.finditer(text):
            end, gloss = match.start(), match[1]
            name = ending_at.get(end)
            if name is None and not gloss.isupper() and " " not in gloss and end in bounds[1:]:
                word = text[bounds[bounds.index(end) - 1] : end]
                name = word if len(word) > 2 and word.isalpha() and not word.endswith(_ORGANISATION_ENDS) else None
            if name and not name.isascii() and (len(name) > 4 or not gloss.isupper()):
                glosses[name] = gloss
                tally.setdefault(name, [NO_VOTE, 1])
                for word in gloss.split(" "):
                    tally.pop(word, None)
        return {name: gloss for name, gloss in glosses.items() if name in tally}


def clipped_form(name: str, kind: int) -> str:
    """A company's name without the word for its trade, or what would be the surname of a Japanese name."""
    if kind == ORGANISATION and len(name) > 3 and name.endswith(_TRADES):
        return name[:-2]
    return name[:2] if kind == PERSON and len(name) < 6 and not FOREIGN.issuperset(name) and name >= "\u4e00" else name


def _stands_alone(name: str, text: str, starts: list[int]) -> bool:
    """Whether jieba, which may cut a name up, mostly cuts at its ends too, and has no other use for it."""
    import rjieba  # it loads its dictionary

    tags = [tag for _, tag in rjieba.tag(name)]
    opens_phrase = tags[0][0] in "cdpru" or name[0] in _NUMERALS
    if len(tags) > 1 and (opens_phrase or tags[-1][0] in "cpu"):
        return False
    if len(rjieba.cut(name, False)) == 1 and tags[0][:2] not in _NAME_TAGS:
        return False
    left = right = 0
    for start in starts:
        first = max(start - _REACH, 0)
        cuts = {
            first,
            *(first + end for end in accumulate(map(len, rjieba.cut(text[first : start + len(name) + _REACH], False)))),
        }
        left, right = left + (start in cuts), right + (start + len(name) in cuts)
    return 2 * min(left, right) >= len(starts)


def _cue(text: str, start: int, end: int) -> int:
    """The vote of the words beside a name."""
    if text.startswith(_ORGANISATION_CUES, end):
        return ORGANISATION | CUE
    return PERSON | CUE if text.endswith(_TITLES, 0, start) or text.startswith(_PERSON_CUES, end) else NO_VOTE
