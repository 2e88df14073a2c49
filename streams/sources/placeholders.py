"""What comes in place of an article: a consent wall, a robot check, an error page, or a provider's placeholder."""

import re
from functools import cache
from typing import Any

from matcher.text.normalise import fold
from streams.sources.fields import columns_for
from streams.sources.refusals import UnreadableError
from streams.sources.words import overlap, words_of


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


# A whole title or text, without its punctuation.
PLACEHOLDER = _any_of(
    r"(?:th(?:is|e) )?(?:(?:full )?(?:article|content|post|story|item|text|description|summary|message|video) )?"
    r"(?:(?:is|was|has(?: been)?) )?"
    r"(?:removed|deleted|withdrawn|redacted|expired|unavailable|(?:not|no longer) available)"
    r"(?: (?:by|at) (?:the )?(?:author|publisher|user|moderators?|\w+ request))?",
    r"no (?:content|description|summary|text)(?: (?:is )?(?:available|provided|found))?|undefined|object object",
    r"(?:(?:this|the|full|article|content|text|field|story|is) )*(?:only available|available(?: only)?|not available"
    r"|not included|reserved) (?:in|on|to|for|with) [\w ]{0,50}(?:plans?|tiers?|subscri\w+|users|members)(?: only)?",
    r"(?:please )?upgrade (?:your|to|subscription) [\w ]{0,30}\b(?:plan|account|subscription|premium|pro)\b[\w ]{0,50}",
    r"(?:(?:please|click|tap|here|to) )*(?:read|continue reading|view|see)"
    r"(?: (?:the|this|full|original|more|article|story|post|here))+|continue reading|loading",
    r"(?:unable|failed) to (?:retrieve|extract|fetch|load) (?:the |full |text |article )*(?:content|text|article)",
    r"(?:premium|paid|subscriber|members?)(?: only)? (?:content|article)|requires? an? (?:paid|premium) \w+",
    r"[该此本]?(?:内容|文章|正文|新闻|文)?已被?(?:作者|发布者)?(?:删除|移除|下线|下架|撤回)",
    r"暂?无(?:内容|正文|摘要|简介|描述)|暂无|(?:内容|正文|全文)(?:不可用|加载中|为空|(?:获取|加载|抓取)失败)",
    r"[该此本]?(?:内容|文章|稿件|新闻|视频|信息|链接)(?:不存在(?:或\w{2,6})?|已被?(?:删除|下线|撤回|失效|过期))",
    r"(?:根据相关法律法规\w{0,3} )?[该此]内容\w{0,6}无法(?:显示|查看)",
    r"(?:详情|全文)?请?(?:点击)?(?:阅读|查看|见)(?:全文|原文)|升级\w{0,4}后?可?(?:查看|阅读|获取)(?:全文|正文)",
    r"(?:[该此本]?(?:内容|正文|全文|字段|文))?仅[限对向供在]?(?:付费|高级|专业|会员|订阅)\w{0,6}(?:可[用见看]|提供|开放|阅读|查看)",
)

# A whole title, or its part beside the site's name, without its punctuation.
PAGE_TITLE = _any_of(
    r"(?:just a (?:moment|second|sec)|one moment|one more step|please wait|hold on|loading|redirecting)(?: please)?",
    r"attention required|access (?:to this page has been )?(?:denied|blocked|restricted)|request (?:blocked|rejected)",
    r"(?:are you|(?:please )?verify(?:ing)? (?:that )?you are) (?:a )?(?:robot|human|bot)|robot or human",
    r"(?:\w+ )?(?:robot|bot|security|human|browser) (?:check(?:point)?|verification|challenge)(?: required)?|captcha",
    r"checking your browser.*|pardon our interruption|before you continue.*|ddos guard|verification required",
    r"rate limit exceeded",
    r"(?:error )?(?:the )?request (?:unsuccessful|could not be satisfied)",
    r"(?:451 )?unavailable (?:due to|for) legal reasons",
    r"(?:oops |sorry )?(?:something went wrong|(?:th\w+ )?page (?:can t|cannot|could not) be found)",
    r"(?:(?:web)?site (?:is )?)?(?:under|down for) maintenance|making sure you re not a \w*bot|.* family of brands",
    r"(?:error )?(?:[45]\d\d )?(?:error|forbidden|(?:page |file |article )?not found|bad gateway|gateway time ?out"
    r"|unauthorized|service (?:temporarily )?unavailable|internal server error|too many requests)(?: [45]\d\d)?|40[34]",
    r"your privacy(?: choices)?|(?:cookie|privacy) (?:consent|settings|notice|preferences)|client challenge",
    r"(?:sign|log) ?in(?: required)?|subscribe to read|javascript is not available|page unavailable",
    r"请稍[候后等]\w{0,2}|\w{0,4}(?:安全|人机|访问|滑动|身份)(?:验证|检查|检测)\w{0,2}|验证码\w{0,4}|(?:环境|访问)异常",
    r"访问(?:被拒绝|受限|出错)|(?:拒绝|禁止)访问|出错[了啦]|系统(?:提示|错误)|提示信息|(?:请先?|用户)登录|隐私(?:设置|选项|提示)",
    r"(?:网站|系统)(?:升级|维护){1,2}中|正在(?:验证|检查|确认)您.{0,12}|正在跳转\w?",
    r"(?:40[34] ?)?(?:页面(?:不存在|未找到|找不到了?)|找不到[该此]?(?:页面|网页))",
)

# A notice has one of these near its start. Looking for them spares most articles the patterns below.
HINTS = (
    *"you please sorry cookie javascript privacy page subscri available exist removed deleted robot captcha".split(),
    *("not found", "be found", "cloudflare", "this server", "incident id", "browser", "try again"),
    *"抱歉 您 你 请 請 验证 驗證 页 頁 删除 刪除 无法 無法 登录 登入 订阅 訂閱 付费 付費 频繁 頻繁".split(),
)

# In a sentence that a site says to its visitor, and a reporter does not. Each starts a word.
ENGLISH_CUE = _any_of(
    r"(?:enable|turn on|disable|allow|accept|reject|requires?) (?:all |your |any )?(?:javascript|js\b|cookies|ad ?bl)",
    r"javascript (?:is|must be) (?:disabled|required|not|enabled|turned)|(?:accept|reject) all\b",
    r"(?:we|our partners|this (?:web)?site) (?:\w+ ){0,4}cookies|we and our (?:\w+ ){0,2}(?:partners|vendors)",
    r"we (?:value|care about|respect) your privacy",
    r"by (?:clicking|continuing|selecting)\b.{0,80}\byou (?:agree|con|acc)",
    r"your (?:\w+ )?(?:browser|consent|ip\b|request|connection|privacy (?:choices|settings)|preferences|ad ?block)",
    r"(?:manage|change|withdraw) (?:your |privacy |cookie )*(?:settings|preferences|choices|options|consent)",
    r"you(?: are|'re| were) (?:not )?(?:a )?(?:real person|human|robot|bot)\b|i(?:'m| am) not a robot",
    r"(?:complet|solv)\w+ the (?:\w+ )?(?:captcha|check|challenge|action|puzzle) ?(?:below|to (?:con|acc|pro)|$)",
    r"press (?:&|and) hold|(?:click|tick|check) the box below|you will be redirected|may take a few seconds",
    r"(?:unusual|suspicious|automated) (?:traffic|activity|requests) from your|ray id\b|security by cloudflare",
    r"incident id\b|request blocked|you are seeing this because|you are attempting to access|check back (?:soon|later)",
    r"security service to protect|site connection is secure|you (?:have been|were|are) blocked",
    r"you do(?:n't| not) have (?:permission|access) to (?:access|view|this)|requested (?:url|page|resource)",
    r"(?:page|article) (?:that )?you(?: are|'re| were| have)? (?:looking|request|tr)|page not found",
    r"(?:this (?:article|content|story|(?:web)?site)|th(?:is|e) page) (?:\w+(?:'t)? ){1,4}"
    r"(?:found|exists?|removed|deleted|moved|unavailable|available)\b",
    r"(?:un|not |n't )available in your (?:region|country|location)",
    r"(?:return|go back|go) to (?:the|our) home ?page",
    r"(?:subscribe|sign in|log ?in|register)(?: now| today)? to (?:continue|read|keep|unlock|view)",
    r"subscribers only|already (?:a subscriber|have an account)|subscribe (?:now|today) for|have javascript enabled",
    r"you(?:'ve| have)(?: now)? (?:read|reached|used) (?:all |the |your |of )+(?:max|limit|free|month|\d)",
    r"(?:log|sign) ?in (?:or (?:create|register|subscribe)|(?:using|with) your)|we ask for your permission",
)
CHINESE_CUE = _any_of(
    r"(?:启用|开启|打开) ?(?:javascript|cookie)|(?:我们|本网?站).{0,20}cookie|点击.{0,3}(?:同意|接受)",
    r"管理.{0,4}(?:隐私|偏好)",
    r"您的(?:浏览器|访问|请求|网络|ip|同意|隐私)|当前环境异常|(?:访问|请求|操作)过于频繁|没有权限访问|撤回同意",
    r"请.{0,8}(?:完成|进行|输入|通过).{0,6}验证|验证后即?可继续|拖动.{0,4}滑块|您不?是(?:否是?)?(?:真人|机器人|人类)|^去验证",
    r"[您你].{0,3}(?:访问|查看|找|浏览)的(?:页面|网页|内容|文章)|(?:页面|网页)(?:不存在|未找到|已被?删除)|返回首页",
    r"^本稿件?已撤|请稍[后候]再?(?:访问|重?试)|这可能需要几秒",
    r"^[该此](?:内容|文章|账号|帐号).{0,8}(?:删除|无法查看|屏蔽)|(?:登录|订阅|付费)后.{0,4}(?:阅读|查看|访问)",
)

# What such pages talk about, for those whose sentences are new.
VOCABULARY = """accept access account address advertising ads agree allow analytics automated blocked bot box browser
    button captcha challenge check checking choices click complete confirm connection consent content continue cookies
    data decline detected device disable enable error experience human identifiers improve information ip javascript
    link load log measure moment network page partners personal please policy preferences privacy proceed protect prove
    purposes puzzle reading redirected refresh reject reload request robot seconds security select services settings
    sign site store subscribe technologies tracking traffic try unusual use vendors verify visitor vpn wait website
    administrator gateway location maintenance manage nginx required search server
    访问 页面 网页 网站 本站 验证 浏览 览器 继续 点击 同意 接受 拒绝 隐私 政策 设置 登录 订阅 刷新 重试
    稍后 请求 异常 检测 安全 完成 滑块 拼图 广告 个性 性化 体验 合作 伙伴 设备 信息 网络 确认 按钮 下方
    使用 会员 阅读 全文 正在 检查 维护 系统"""
REPORTED = re.compile(r"\b(?:said|says|told|according to)\b|(?<!即)表示|记者|报道称")
ADDRESSES_VISITOR = re.compile(r"\b(?:your?|please)\b|您|(?:^|[,。!\s])请")


PLACEHOLDER_FIELD = "text_placeholder"  # keeps what came as the text
_NOTICE_CHARS, _START_CHARS, _LINE_CHARS = 2000, 300, 120
_ON_THE_SUBJECT, _ALL_BUT_A_FEW = 0.34, 0.75
_ENGLISH_CUE = re.compile(rf"\b(?:{ENGLISH_CUE.pattern})")
_ANY_CUE = re.compile(f"{_ENGLISH_CUE.pattern}|{CHINESE_CUE.pattern}")
_HAN = re.compile("[\u3400-\u9fff]")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|「[^」]*」')
_SENTENCE = re.compile(r"[^.!?。…\n]+")
_TITLE_PARTS = re.compile(r" [-–—] |[|_]")


def _bare(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text).lower()))


def _length(text: str) -> float:
    """In words, of which Chinese has about one to two characters."""
    return len(_HAN.sub(" ", text).split()) + len(_HAN.findall(text)) / 2


def _has_hint(text: str) -> bool:
    return any(map(text[:_START_CHARS].lower().__contains__, HINTS))


def _site_share(text: str) -> float:
    """Of its words. Every other pair of Chinese characters is no word."""
    words = words_of(text)
    return len(words & _site_words()) / max(1, len(words)) * (2 if _HAN.search(text) else 1)


def _may_be_a_sites(text: str) -> bool:
    return _length(text) <= 3 or _has_hint(text) or _site_share(text) >= 0.3


def _is_placeholder(text: str) -> bool:
    return len(text) <= _LINE_CHARS and bool(PLACEHOLDER.fullmatch(_bare(text)))


def _is_notice(text: str) -> bool:
    """Whether it is what a site says to its visitor, with no news before it and little after."""
    if len(text) > _NOTICE_CHARS or not _has_hint(text):
        return False
    said = _QUOTED.sub(" ", fold(text).lower())
    sentences, cue = _SENTENCE.findall(said), _ENGLISH_CUE if said.isascii() else _ANY_CUE
    if not sentences or REPORTED.search(said):
        return False
    others = [sentence for sentence in sentences if not cue.search(sentence)]
    if sum(map(len, others)) > 0.6 * len(said) and not (
        ADDRESSES_VISITOR.search(said) and _length(said) >= 6 and _site_share(said) >= 0.55
    ):
        return False
    news = [sentence for sentence in others if not _may_be_a_sites(sentence)]
    return sentences[0] not in news and sum(map(len, news)) <= 0.3 * len(said)


def _is_page_title(title: str) -> bool:
    """A site's name may stand beside it."""

    def fits(part: str) -> bool:
        # Headlines speak to their readers too, so a cue must be most of it.
        in_cues = sum(map(len, _ANY_CUE.findall(part))) if len(part) <= _LINE_CHARS / 2 else 0
        return in_cues > 0.6 * len(part) or bool(PAGE_TITLE.fullmatch(part))

    parts = _TITLE_PARTS.split(title) if len(title) <= _LINE_CHARS else []
    others = [part for part in parts if not fits(_bare(part))]
    return len(others) < len(parts) and all(_length(part) <= 3 for part in others)


def is_real_text(text: str, title: str) -> bool:
    """One that shares words with its headline is news about such notices."""
    if not text.strip() or _is_placeholder(text):
        return False
    return not _is_notice(text) or overlap(title, text) >= _ON_THE_SUBJECT


def _is_beside_the_point(text: str, title: str, description: str) -> bool:
    """Tells a placeholder in any wording: one line, with no word of a headline and a description that agree."""
    if len(text) > _LINE_CHARS or not description:
        return False
    return not overlap(text, f"{title} {description}") and overlap(title, description) > 0


def may_be_notice(text: str, article: str) -> bool:
    """A looser test, for what would take the place of an article with which it has nothing in common."""
    is_in_site_words = len(text) <= _NOTICE_CHARS and _has_hint(text) and _site_share(text) >= 0.2
    return is_in_site_words and overlap(text, article) < _ON_THE_SUBJECT / 2


def is_notice_page(title: str, text: str) -> bool:
    """Whether neither the title nor the text is news."""
    if _is_page_title(title) or _is_placeholder(title):
        is_short = len(text) <= _START_CHARS and (_may_be_a_sites(text) or _bare(text) == _bare(title))
        is_short |= len(text) <= _LINE_CHARS and _is_page_title(text.partition(".")[0])
        return is_short or _is_placeholder(text) or _is_notice(text)
    if _length(title) > 6 or not _may_be_a_sites(title):
        return False
    if 6 <= _length(text) <= 50 and text.isascii() and _site_share(f"{title} {text}") >= _ALL_BUT_A_FEW:
        return True
    return _is_notice(text) or (not title.strip() and _is_placeholder(text))


def screened(record: dict[str, Any]) -> dict[str, Any]:
    """Refuses a record that is no article. Where only its text is none, its description or nothing is the text."""
    title, text = (str(record.get(name) or "") for name in ("title", "text"))
    if text.strip():
        others = (record[name] for name in columns_for(tuple(record), {})["text"] if name != "text")
        spare = next((each for each in others if isinstance(each, str) and is_real_text(each, title)), "")
        if not is_real_text(text, title) or _is_beside_the_point(text, title, spare):
            record, text = record | {"text": spare, PLACEHOLDER_FIELD: text}, spare or text
    if is_notice_page(title, text):
        raise UnreadableError(f"not an article, but a site's notice or a placeholder: {(title.strip() or text)[:60]!r}")
    return record


@cache
def _site_words() -> set[str]:
    return words_of(VOCABULARY)
