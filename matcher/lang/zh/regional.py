"""Taiwan and Hong Kong spell foreign names and some terms in their own ways. These are read as the mainland's."""

import re

import numpy as np

from matcher.arrays import Array
from matcher.text.tokens import Tokeniser

# Each is the mainland's spelling and then the others, all in simplified characters, as folded text has them.
_SPELLINGS = """
    特朗普 川普, 普京 蒲亭 普丁 普亭 蒲廷, 泽连斯基 泽伦斯基 哲伦斯基,
    内塔尼亚胡 尼坦雅胡 纳坦雅胡 纳坦亚胡 纳唐亚胡, 哈里斯 贺锦丽, 奥巴马 欧巴马, 克林顿 柯林顿,
    希拉里 希拉蕊, 万斯 范斯, 鲁比奥 卢比欧, 蓬佩奥 蓬佩欧 庞培欧, 佩洛西 裴洛西, 鲍威尔 鲍尔,
    耶伦 叶伦, 沙利文 苏利文, 马克龙 马克宏, 朔尔茨 萧兹, 默克尔 梅克尔, 斯塔默 施凯尔 施纪贤,
    苏纳克 辛伟诚, 特鲁多 杜鲁道 杜鲁多, 冯德莱恩 范德赖恩, 古特雷斯 古特瑞斯, 埃尔多安 艾尔段,
    哈梅内伊 哈米尼, 阿萨德 阿塞德, 马科斯 马可仕, 杜特尔特 杜特蒂, 马杜罗 马杜洛,
    昂山素季 翁山苏姬 昂山素姬, 扎克伯格 祖克柏 朱克伯格, 哈马斯 哈玛斯, 朝鲜 北韩, 韩国 南韩,
    加沙 加萨, 意大利 义大利, 新西兰 纽西兰, 澳大利亚 澳洲, 沙特 沙乌地, 卡塔尔 卡达,
    也门 叶门, 老挝 寮国, 阿联酋 阿联大公国, 格鲁吉亚 乔治亚共和国, 尼日利亚 奈及利亚,
    肯尼亚 肯亚, 埃塞俄比亚 衣索比亚, 索马里 索马利亚, 危地马拉 瓜地马拉, 洪都拉斯 宏都拉斯,
    克罗地亚 克罗埃西亚, 阿塞拜疆 亚塞拜然, 哈萨克斯坦 哈萨克共和国, 东盟 东协, 英伟达 辉达,
    美联储 联准会 联储局, 导弹 飞弹, 芯片 晶片, 人工智能 人工智慧, 黑客 骇客, 软件 软体,
    网络 网路, 峰会 高峰会
"""
MAINLAND = {other: words[0] for words in map(str.split, _SPELLINGS.split(",")) for other in words[1:]}
_ANY = re.compile("|".join(sorted(MAINLAND, key=len, reverse=True)))
# A neighbour shows that the characters belong to other words, as in 四川普通 and 河北韩某.
_NOT_AFTER, _NOT_BEFORE = frozenset("四银汶湖河海云东济淮树枝茶"), frozenset("通及洱查遍某姓斯曼默")


def with_mainland_spellings(tokenise: Tokeniser) -> Tokeniser:
    """The pieces keep their lengths in the text as it was written."""

    def tokenised(text: str) -> Array:
        changes: list[tuple[int, int]] = []  # where a spelling ends in the new text, and how much longer it was

        def respell(found: re.Match[str]) -> str:
            start, end = found.span()
            if text[start - 1 : start] in _NOT_AFTER or text[end : end + 1] in _NOT_BEFORE:
                return found[0]
            longer = len(found[0]) - len(new := MAINLAND[found[0]])
            changes.append((end - longer - sum(each for _, each in changes), longer))
            return new

        rows = tokenise(_ANY.sub(respell, text))
        if changes:
            ends = np.cumsum(rows[:, 2], dtype=np.int64)
            original = ends.copy()
            for end, longer in changes:
                original[ends >= end] += longer
            # Where a longer spelling was cut in several pieces, none may end after the next.
            rows[:, 2] = np.diff(np.minimum.accumulate(original[::-1])[::-1], prepend=0)
        return rows

    return tokenised
