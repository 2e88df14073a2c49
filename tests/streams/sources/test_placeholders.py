"""Pages that are not articles. Everything here is fictional."""

import pytest

from newsloom import Newsloom
from streams.sources.records import fingerprint, read_message
from streams.sources.refusals import Refusal
from streams.sources.source import Source
from tests.streams.sources.writers import CLEAN
from tests.support import write_jsonl

GOOD = CLEAN[0]
WALLS = [
    ("Just a moment...", "Enable JavaScript and cookies to continue"),
    ("Attention Required! | Cloudshield", "Sorry, you have been blocked. You are unable to access this site."),
    ("Coast Herald - Are you a robot?", "We've detected unusual activity from your computer network."),
    ("Hang tight", "We need to confirm that you are a real person before the page can load."),
    ("One quick step", "Please wait while our security service checks this connection, then reload the page."),
    ("coast.example", "Verifying you are human. This may take a few seconds."),
    ("Checking if the site connection is secure", ""),
    ("Access Denied", "You don't have permission to access this address on this server. Reference 18.4f"),
    ("403 Forbidden", "nginx"),
    ("Page not found | Coast Herald", "Sorry, we couldn't find that. Try the search box."),
    ("Before you continue to Coast Herald", "We use cookies and data to deliver and maintain our services."),
    ("Your data, your call", "We and our 812 partners store and access information on your device. Accept all."),
    ("We value your privacy", "Select Agree to allow personalised ads and analytics, or open the settings."),
    ("", "This content is not available in your region."),
    ("Request unsuccessful", "Request unsuccessful. Incident ID: 12-34"),
    ("Site under maintenance", "We are performing scheduled maintenance. Please check back soon."),
    ("Something went wrong", "Something went wrong. Try reloading."),
    ("正在验证您是否是真人", "这可能需要几秒钟时间。"),
    ("内容不存在", "内容不存在或已被删除"),
    ("Consent required", "To continue, accept our use of cookies."),
    ("[Removed]", "[Removed]"),
    ("[deleted]", ""),
    ("This article has been removed", "This article is no longer available."),
    ("安全验证", "请拖动下方滑块完成拼图"),
    ("环境异常", "当前环境异常，完成验证后即可继续访问。去验证"),
    ("請稍候…", "正在檢查您的瀏覽器，請啟用 JavaScript 後繼續。"),
    ("404-页面不存在_岚江在线", ""),
    ("温馨提示", "系统检测到异常请求，请稍后刷新页面重试。"),
    ("岚江在线", "我们及合作伙伴使用 Cookie 提供个性化广告。点击“同意”即表示您接受隐私政策。"),
    ("", "该内容已被发布者删除"),
]
NEWS = [
    ("Access denied", "Wheelchair users cannot board half of Brindle's trams, a survey has found."),
    ("Just a moment", "A photographer recalls the second in which the Marlin Star hit the rocks."),
    ("Something went wrong", "An inquiry into the Marlin Star's grounding opens in Averly on Monday."),
    ("Removed", "The statue of the harbour's founder was taken down on Tuesday."),
    ("Regulator fines Quillon over cookie banners", "Its site said we use cookies, and gave no way to refuse them."),
    ("Outage hits banks", 'Customers saw "Enable JavaScript and cookies to continue" for three hours on Monday.'),
    ("Five ways to speed up your browser", "Your browser slows as it ages. Here is how to speed it up."),
    ("Which channels are available in your region", ""),
    ("Are you a robot? Why the test is getting harder", ""),
    ("New drug available only to paying users of private clinics", ""),
    ("Security check delays flights at Averly", ""),
    ("青岚地铁试行人脸安全验证", "乘客完成验证后即可进站，试点为期三个月，覆盖十二座车站。"),
    ("警方提醒", "接到自称客服的电话，请不要透露验证码，青岚市本月已有三十人受骗。"),
]


def read(tmp_path, *records):
    return list(Source([write_jsonl(tmp_path / "a.jsonl", records)]))


@pytest.mark.parametrize(("title", "text"), WALLS)
def test_a_wall_is_refused_with_the_reason(tmp_path, title, text):
    (refusal,) = read(tmp_path, {"title": title, "text": text})
    assert isinstance(refusal, Refusal)
    assert (refusal.origin.endswith("a.jsonl:1"), refusal.reason.startswith("not an article")) == (True, True)


@pytest.mark.parametrize(("title", "text"), NEWS)
def test_news_in_the_same_words_is_kept(tmp_path, title, text):
    (article,) = read(tmp_path, {"title": title, "text": text})
    assert (article.title, article.text) == (title, text)


def test_a_message_is_screened_too():
    assert "not an article" in read_message(b'{"title": "[Removed]", "content": "[Removed]"}', "topic").reason


@pytest.mark.parametrize(
    "placeholder",
    [
        "ONLY AVAILABLE IN PAID PLANS",
        "Only available in Professional and Corporate plans.",
        "Full text is available to premium subscribers",
        "Upgrade your plan to see the full content",
        "[Removed]",
        "仅限付费用户查看",
        "暂无内容",
        "Continue reading...",
        "点击查看原文",
        WALLS[0][1],
    ],
)
def test_the_description_takes_a_placeholders_place(tmp_path, placeholder):
    given = {"title": GOOD["title"], "description": GOOD["text"], "text": placeholder}
    described, bare = read(tmp_path, given, given | {"description": None})
    assert (described.text, described.record["text_placeholder"], bare.text) == (GOOD["text"], placeholder, "")
    assert fingerprint(described.record) == fingerprint(given)


def test_a_placeholder_in_any_wording_is_told_by_the_description(tmp_path):
    given = {"title": "Crane falls on quay", "description": "A crane toppled in high winds."}
    found = read(
        tmp_path, *(given | {"content": each} for each in ("Gold tier unlocks this field", "Winds felled it."))
    )
    assert [each.text for each in found] == [given["description"], "Winds felled it."]


def test_neither_replaces_a_good_text():
    with Newsloom() as loom:
        later = [GOOD | {"text": WALLS[0][1]}, GOOD | {"text": "[Removed]", "title": "[Removed]"}]
        later.append(
            GOOD | {"text": "Enjoying the Herald? Pick a plan for unlimited access to the site and your puzzles."}
        )
        assert (loom.ingest(GOOD, later).refused, loom.ingest(later).refused) == (3, 3)
        assert [(each["title"], each["text"]) for each in loom.export()] == [(GOOD["title"], GOOD["text"])]
        assert loom.ingest(CLEAN[5] | {"text": "No content"}, CLEAN[5]).updated == 1
