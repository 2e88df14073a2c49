"""Names in Chinese text: jieba's name tags, checked against the gazetteer and mended where it cuts a name up."""

import re
from functools import lru_cache

import numpy as np

from matcher.entities import gazetteer as g
from matcher.entities.mentions import CUE, NO_VOTE, ORGANISATION, PERSON, PLACE, Mention, Tally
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
    董事长 总裁 总经理 创始人 执行官 CEO 秘书长 领导人 司令 分析师 律师 主帅 教练 导演 演员 球星""".split()
)
_ORGANISATION_ENDS = tuple("公司 集团 银行 证券 大学 学院 医院 汽车 科技 控股 航空 基金 俱乐部".split())
_ORGANISATION_CUES = (*_ORGANISATION_ENDS, *"CEO 董事 创始人 首席 官方 旗下 股价 员工 总部 高管 武装".split())
_INSTITUTION_ENDS = "社部局院会党军行司团所心厅委学队府台报网织"
_PLACE_ENDS = tuple("省市县区镇村州岛港湾")
_GLOSS = re.compile(r" ?\(([A-Z][A-Za-z.'-]+(?: [A-Za-z][A-Za-z.'-]*){0,3})[),]")
_CHARS_READ = 500  # a name that first comes further down is seldom what the article is about
_LEAD_CHARS = 120
_REMEMBERED = 100_000


class ChineseNames:
    def __init__(self, gazetteer: g.Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._known = lru_cache(_REMEMBERED)(gazetteer.__getitem__)
        self._vote = lru_cache(_REMEMBERED)(self._judge)

    def __call__(self, tokenised: Tokenised) -> list[Mention]:
        text, title_length, rows = tokenised.text[:_CHARS_READ], tokenised.title_length, tokenised.rows
        ends = np.cumsum(rows[: len(text), 2])
        rows = rows[: ends.searchsorted(len(text), "right")]
        tagged = (rows[:, 1] & (m.NAME | m.MAYBE_NAME) != 0) | self._gazetteer.may_be_names(rows[:, 0])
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
            if vote != PLACE:
                if text.startswith(_ORGANISATION_CUES, end):
                    vote = ORGANISATION | CUE
                elif vote != ORGANISATION and text.endswith(_TITLES, 0, start):
                    vote = PERSON | CUE
            taken, ending_at[end] = last, name
            tally.add(name, vote, start < title_length)
        glosses = self._glosses(text, bounds, ending_at, tally) if "(" in text else {}
        for name in [name for name in tally if "·" in name]:
            if (short := name.rpartition("·")[2]) in tally:
                tally.absorb(name, short)
        for name, (vote, weight) in list(tally.items()):
            vouched_for = weight > 1 or vote & CUE or name in glosses or (vote and self._known(name).flags & g.PROPER)
            if not vouched_for and text.find(name, 0, _LEAD_CHARS) < 0:
                del tally[name]  # most of jieba's mistakes are among these
        return tally.mentions(glosses)

    def _extent(self, text: str, bounds: list[int], marks: list[int], at: int, taken: int) -> tuple[int, int]:
        """The tokens of the name that holds this one."""
        count, start = len(marks), bounds[at]
        word = text[start : bounds[at + 1]]
        if at + 1 < count and marks[at + 1] & m.CONTENT and self._known(text[start : bounds[at + 2]]).kind:
            return at, at + 2
        if word.isascii() or (self._known(word).kind > PERSON and text[bounds[at + 1] : bounds[at + 1] + 1] != "·"):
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
            return self._known(piece).kind <= PERSON and not self._known(piece).flags & g.COMMON

        first, last = at, at + 1
        while first > taken and continues(first - 1):
            first -= 1
        while last < count and continues(last):
            last += 1
        first += text[bounds[first]] == "·"
        last -= text[bounds[last] - 1] == "·"
        whole = text[bounds[first] : bounds[last]]
        stray = whole[:-1] == word or (whole[1:] == word and whole[0] in "德法英乌")  # 普京任, 法马克龙
        if stray and self._known(word).kind and not self._known(whole).flags & g.PROPER:
            return at, at + 1
        return first, last

    def _judge(self, name: str, marks: int) -> int | None:
        """None if it is no name."""
        entry = self._known(name)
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
        native = len(name) < 4 and self._known(name[0]).flags & g.SURNAME and not FOREIGN.issuperset(name)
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
