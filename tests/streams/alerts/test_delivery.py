"""Delivery, to real HTTP and SMTP servers on loopback."""

import base64
import hmac
import io
import json
import logging
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from requests.adapters import HTTPAdapter
from standardwebhooks import Webhook

from newsloom import BadQueryError, Newsloom
from newsloom.render.errors import worded
from storage.backends import engines
from streams.alerts import chats, consumer, delivery
from streams.alerts.schedule import due_at
from streams.serialising import to_json
from tests.alerting import fresh, hook, html_of
from tests.support import COMMAND, SAMPLE, command, wait_for


@pytest.fixture
def later(monkeypatch):
    """Puts the deliverer's clock forward by so many hours."""
    return lambda hours: monkeypatch.setattr(delivery, "time", lambda: time.time() + 3600 * hours)


@pytest.fixture
def debug_log(caplog):
    """What an application's own handler would get. `caplog` also listens to loggers that do not propagate."""
    caplog.set_level(logging.DEBUG)
    logging.root.addHandler(handler := logging.StreamHandler(io.StringIO()))
    yield handler.stream
    logging.getLogger("streams.alerts").debug("the handler still listens")
    logging.root.removeHandler(handler)
    assert handler.stream.getvalue()


@contextmanager
def delivering(loom):
    stop = threading.Event()
    thread = threading.Thread(target=loom.watches.keep_delivering, args=[stop])
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@pytest.mark.both_databases
def test_a_webhook_is_signed_and_outlasts_an_outage(loom, server, debug_log):
    receiver = hook(server, "/hook/hunter2?key=hunter2")
    secret = loom.watches.add("ferry", "ferry OR tram", notify=receiver.url.replace("//", "//ada:hunter2@")).secret
    loom.ingest(fresh("ferry-aground"), fresh("strike-begins"))
    receiver.status = 503
    report = loom.watches.deliver()
    (state,) = loom.watches.get("ferry").receivers
    assert (report.sent, report.waiting, state.waiting, state.last_error) == (0, 2, 2, "the server answered 503")
    assert [worded("zh", each.cause) for each in loom.status().troubles if each.cause] == ["服务器返回 503"]
    shown = to_json([report, loom.watches.list(), loom.watches.preview("ferry"), loom.alerts()]) + debug_log.getvalue()
    assert "hunter2" not in shown and secret not in shown

    receiver.status = 204
    assert [loom.watches.deliver().sent for _ in range(2)] == [2, 0]
    second, first = loom.alerts()
    assert receiver.ids == [first.id, first.id, second.id]
    assert loom.watches.get("ferry").receivers[0].last_error is None
    post = receiver.posts[1]
    assert post.json == json.loads(to_json(first)) | {"link": first.articles[0].url}
    assert (post.json["watch"], post.json["articles"][0]["id"]) == ("ferry", "sample-01")
    assert Webhook(secret).verify(post.body, dict(post.headers)) == post.json


@pytest.mark.both_databases
@pytest.mark.slow
def test_a_kill_during_a_delivery_loses_nothing(loom, db, server):
    killed = threading.Event()
    receiver = hook(server, before=killed.wait)
    loom.watches.add("ferry", "ferry", notify=receiver.url)
    loom.ingest(fresh("ferry-aground"))
    with subprocess.Popen([*COMMAND, "alerts", "--deliver", "--db", db]) as process:
        try:
            wait_for(lambda: receiver.ids)
        finally:
            process.kill()
            killed.set()
    assert loom.watches.deliver().sent == 1
    assert receiver.ids == [loom.alerts().items[0].id] * 2


@pytest.mark.both_databases
def test_a_receiver_that_hangs_delays_no_other(loom, server, monkeypatch):
    monkeypatch.setattr(delivery, "_TICK_SECONDS", 0.05)
    revived = threading.Event()
    hung, alive = hook(server, "/hung", revived.wait), hook(server, "/alive")
    loom.watches.add("news", "ferry OR tram", notify=[hung.url, alive.url])
    loom.ingest(fresh("ferry-aground"))
    with delivering(loom):
        try:
            wait_for(lambda: hung.ids and alive.ids)
            loom.ingest(fresh("strike-begins"))
            wait_for(lambda: len(alive.ids) == 2)
            assert len(hung.ids) == 1 and loom.watches.get("news").receivers[0].last_error is None
        finally:
            revived.set()
        wait_for(lambda: len(hung.ids) == 2)
    assert hung.ids == alive.ids


def test_a_failing_receiver_is_left_alone_for_a_while(server, monkeypatch, later, caplog):
    monkeypatch.setattr(delivery, "_TICK_SECONDS", 0.02)
    monkeypatch.setattr(delivery, "_FIRST_WAIT", 300)
    receiver = hook(server)
    receiver.status = 500
    with Newsloom("news.db") as loom:
        loom.watches.add("ferry", "ferry", notify=receiver.url)
        loom.ingest(fresh("ferry-aground"))
        with delivering(loom):
            wait_for(lambda: "tried again" in caplog.text)
            time.sleep(0.2)
            assert len(receiver.ids) == 1
            later(1)
            wait_for(lambda: len(receiver.ids) == 2)


def test_one_alert_that_is_always_refused_does_not_block_the_rest(server):
    receiver = hook(
        server, before=lambda: setattr(receiver, "status", 413 if receiver.ids[-1] == receiver.ids[0] else 200)
    )
    with Newsloom("news.db") as loom:
        loom.watches.add("news", "ferry OR tram", notify=receiver.url)
        loom.ingest(fresh("ferry-aground"), fresh("strike-begins"))
        reports = [loom.watches.deliver() for _ in range(6)]
    assert (sum(each.sent for each in reports), reports[-1].waiting) == (1, 1)


@pytest.mark.both_databases
def test_mail_singly_and_gathered(loom, smtp, server, later):
    receiver = hook(server)
    loom.watches.add("地震", "地震", notify=smtp.url)
    loom.watches.add("hourly", "ferry OR tram", notify=[smtp.url, receiver.url], every="hour")
    loom.watches.add("daily", "otters", notify=smtp.url, every="day", hour=(datetime.now(UTC).hour + 12) % 24)
    hostile = fresh("otters")[0] | {"title": "Otters <script>alert(1)</script>\r\nBcc: eve@news.example"}
    loom.ingest(fresh("quake-strikes"), fresh("ferry-aground"), fresh("strike-begins"), hostile)
    later(-0.1)
    assert loom.watches.deliver().sent == 0
    later(1)
    assert loom.watches.deliver().sent == 4
    gathered, quake = sorted(smtp.mails, key=lambda mail: mail["Subject"])
    (alert,) = loom.alerts("地震")
    assert (quake["Subject"], quake["X-Newsloom-Id"]) == ("[地震] 青岚县发生6.1级地震 震源深度10千米", alert.id)
    assert all(each in html_of(quake) for each in ("新专题", "澜江日报", alert.articles[0].url, alert.passage))
    assert gathered["Subject"] == "[hourly] 2 alerts"
    assert all(each.title in html_of(gathered) for each in loom.alerts("hourly"))
    assert receiver.ids == [each.id for each in loom.alerts("hourly")][::-1]
    later(13)
    assert loom.watches.deliver().sent == 1
    assert "&lt;script&gt;" in html_of(smtp.mails[2]) and smtp.mails[2]["Bcc"] is None


def test_other_services_get_plain_text_in_which_nobody_is_mentioned(server):
    bodies = []

    def receive(request):
        bodies.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
        request.answer(200)

    server.routes["/chat"] = receive
    with Newsloom("news.db") as loom:
        loom.watches.add("otters", "otters", notify=f"{server.url.replace('http', 'json')}/chat")
        loom.ingest(fresh("otters")[0] | {"title": "Otters <!channel>"})
        url = loom.alerts(deliver=True).items[0].articles[0].url
    assert bodies[0]["title"] == "[otters] Otters ‹!channel›"
    assert bodies[0]["message"].splitlines()[:3] == ["Otters ‹!channel›", url, "New story · 1 article"]


@pytest.fixture
def chat(server, monkeypatch):
    """Stands in for every chat service. It answers with its `reply`, or with what its `script` has next."""
    own, send = SimpleNamespace(urls=[], bodies=[], sizes=[], reply="ok", script=[], waits=[]), HTTPAdapter.send

    def divert(adapter, request, **options):
        own.urls.append(request.url)
        request.url = f"{server.url}/hunter2"
        return send(adapter, request, **options | {"proxies": {}})

    def receive(request):
        own.sizes.append(int(request.headers["Content-Length"]))
        own.bodies.append(json.loads(request.rfile.read(own.sizes[-1])))
        status, reply, headers = own.script.pop(0) if own.script else (200, own.reply, {})
        request.answer(status, reply, **headers)

    server.routes["/hunter2"] = receive
    monkeypatch.setattr(HTTPAdapter, "send", divert)
    # The throttle's clock moves only while it waits.
    monkeypatch.setattr(chats, "sleep", own.waits.append)
    monkeypatch.setattr(chats, "monotonic", lambda: sum(own.waits))
    monkeypatch.setattr(chats, "_next_turns", {})
    return own


@pytest.mark.parametrize(
    ("address", "target", "refusal", "consent"),
    [
        ("slack://T1/B2/hunter2", "/services/T1/B2/hunter2", "no_service", "ok"),
        ("feishu://hunter2", "/hook/hunter2", '{"code": 19024}', '{"code": 0}'),
        ("dingtalk://SEC1@hunter2", "access_token=hunter2&timestamp=", '{"errcode": 310000}', '{"errcode": 0}'),
        ("wecombot://hunter2", "send?key=hunter2", '{"errcode": 45009}', '{"errcode": 0}'),
    ],
)
def test_a_chat_service_that_refuses_with_status_200_loses_nothing(chat, debug_log, address, target, refusal, consent):
    with Newsloom("news.db") as loom:
        loom.watches.add("地震", "地震", notify=address, guarded=True)
        loom.ingest(fresh("quake-strikes"))
        chat.reply = refusal
        refused = loom.watches.deliver()
        chat.reply = consent
        assert (refused.waiting, loom.watches.deliver().sent) == (1, 1)
        assert "hunter2" not in to_json([refused, loom.watches.list()]) + debug_log.getvalue()
    assert target in chat.urls[1] and "青岚县发生6.1级地震" in json.dumps(chat.bodies[1], ensure_ascii=False)


def test_a_long_message_reaches_wecom_whole_in_parts_that_fit(chat, narrow):
    chat.reply = '{"errcode": 0}'
    with Newsloom("news.db") as loom:
        loom.ingest(each | {"published_at": "2025-03-04"} for each in SAMPLE if not each["title"].isascii())
        assert loom.watches.send_briefing(briefing := loom.briefing(), "wecombot://key").sent == 1
    parts = [body["text"]["content"] for body in chat.bodies]
    assert len(parts) > 1 and all(len(part.encode()) <= 2048 for part in parts)
    assert all(story.title in "".join(parts) for story in briefing.new)


@pytest.mark.parametrize("address", ["dingtalk://SEC1@key", "feishu://SEC1@key", "lark://key"])
def test_a_digest_is_split_by_the_bytes_sent_and_no_part_comes_twice(chat, later, address):
    chat.reply = '{"errcode": 0, "code": 0}'
    chat.script = [(200, chat.reply, {}), (503, "", {})]
    # Quotation marks take two bytes in JSON, and these characters three.
    titles = ["地震" + "".join(f'{chr(0x4E00 + 150 * at + each)}"' for each in range(150)) for at in range(30)]
    with Newsloom("news.db") as loom:
        loom.watches.add("地震", "地震", notify=address, on="article", every="hour")
        loom.ingest({"title": title, "text": f"地震{title[::-1]}"} for title in titles)
        later(1)
        assert [loom.watches.deliver().waiting for _ in range(2)] == [30, 0]
        titles = [alert.title for alert in loom.alerts()]
    del chat.bodies[1]
    texts = [body["text"]["content"] if "text" in body else body["content"]["text"] for body in chat.bodies]
    assert 18_000 < max(chat.sizes) <= 20_000
    assert ["\n".join(texts).split("\n").count(title) for title in titles] == [1] * 30


def test_feishu_is_signed_and_a_secret_that_cannot_be_used_is_refused(chat):
    chat.reply = '{"code": 0}'
    with Newsloom("news.db") as loom:
        loom.watches.add("news", "ferry", notify=["feishu://s%2B1@key", "lark://s%2B1@key", "lark://key?secret=s%2B1"])
        assert loom.watches.test("news").sent == 3
        for address, cause in {"wecombot://s@key": "no secret", "feishu://a:b@key": "no password"}.items():
            with pytest.raises(BadQueryError, match=cause):
                loom.watches.add("other", "ferry", notify=address)
    for body in chat.bodies:
        assert base64.b64decode(body["sign"]) == hmac.digest(f"{body['timestamp']}\ns+1".encode(), b"", "sha256")


@pytest.mark.both_databases
def test_watches_that_share_an_address_share_its_throttle_and_its_pause(loom, chat, later):
    for number in range(12):
        loom.watches.add(f"ferry {number}", "ferry", notify="slack://T1/B2/key")
    loom.ingest(fresh("ferry-aground"))
    chat.script = [(429, "rate_limited", {"Retry_After": 600})]
    assert [loom.watches.deliver().waiting for _ in range(2)] == [12, 12]
    assert len(chat.bodies) == 1
    later(0.2)
    assert loom.watches.deliver().sent == 12
    assert chat.waits == pytest.approx([0] + [1.2] * 12)


def test_a_slack_channel_that_refuses_brings_the_other_no_second_copy(chat):
    chat.script = [(404, "channel_not_found", {}), (200, "ok", {}), (404, "channel_not_found", {})]
    with Newsloom("news.db") as loom:
        loom.watches.add("ferry", "ferry", notify="slack://T1/B2/key/#bad/#good")
        loom.ingest(fresh("ferry-aground"))
        assert [loom.watches.deliver().waiting for _ in range(3)] == [1, 1, 0]
    assert [body["channel"] for body in chat.bodies] == ["#bad", "#good", "#bad", "#bad"]


@pytest.mark.parametrize("others", [",bob@news.example&cc=cy@news.example", ",cy@news.example&bcc=bob@news.example"])
def test_a_recipient_who_is_refused_is_named_and_the_others_get_one_copy(smtp, others):
    smtp.replies["bob@news.example"] = "550 No such user"
    with Newsloom("news.db") as loom:
        loom.watches.add("ferry", "ferry", notify=smtp.url + others)
        loom.ingest(fresh("ferry-aground"))
        first, second = loom.watches.deliver(), loom.watches.deliver()
        (state,) = loom.watches.get("ferry").receivers
    assert sorted(smtp.reached) == ["ada@news.example", "cy@news.example"]
    assert (first.sent, first.waiting, second.failures, state.dropped) == (1, 0, [], 1)
    assert (
        state.last_error == "the mail server refused bob@news.example (550)" and state.last_error in first.failures[0]
    )


@pytest.mark.both_databases
def test_a_recipient_who_is_put_off_gets_mail_later_and_delays_nobody(loom, smtp):
    loom.watches.add("news", "ferry OR tram", notify=f"{smtp.url},bob@news.example")
    loom.ingest(fresh("ferry-aground"), fresh("strike-begins"))
    smtp.replies |= dict.fromkeys(["ada@news.example", "bob@news.example"], "550 Relaying denied")
    assert loom.watches.deliver().waiting == 2
    smtp.replies.pop("ada@news.example")
    smtp.replies["bob@news.example"] = "452 Mailbox full"
    assert [loom.watches.deliver().waiting for _ in range(2)] == [2, 2]
    assert smtp.reached == ["ada@news.example"] * 2
    smtp.replies.clear()
    assert loom.watches.deliver().waiting == 0
    assert smtp.reached[2:] == ["bob@news.example"] * 2


def test_each_alert_is_sent_once_while_the_database_is_locked(server, monkeypatch):
    monkeypatch.setattr(engines, "BUSY_SECONDS", 0.01)
    hooks, timeouts = [hook(server, f"/{number}") for number in range(20)], []

    def note_timeout(failures, *_):
        timeouts.append(failures)
        return 0.01

    monkeypatch.setattr(delivery, "_TICK_SECONDS", 0.05)
    monkeypatch.setattr("streams.retrying.backoff", note_timeout)
    with Newsloom("news.db") as loom, closing(sqlite3.connect("news.db", isolation_level=None)) as other:
        loom.watches.add("ferry", "ferry", notify=[each.url for each in hooks])
        loom.ingest(fresh("ferry-aground"))
        other.execute("BEGIN IMMEDIATE")
        with delivering(loom):
            try:
                wait_for(lambda: all(each.ids for each in hooks) and len(timeouts) > 20)
            finally:
                other.execute("ROLLBACK")
            wait_for(lambda: not any(each.waiting for each in loom.watches.get("ferry").receivers))
    assert [len(each.ids) for each in hooks] == [1] * 20


@pytest.mark.parametrize("own", ["correct horse", "abcd1234", "密钥", "whsec_YWJjZA"])
def test_a_secret_of_ones_own_is_given_back_in_the_form_that_verifies(server, own):
    receiver = hook(server)
    with Newsloom("news.db") as loom:
        secret = loom.watches.add("ferry", "ferry", notify=receiver.url, secret=own).secret
        loom.watches.test("ferry")
    assert Webhook(secret).verify(receiver.posts[0].body, dict(receiver.posts[0].headers))["test"]


@pytest.mark.both_databases
def test_a_410_stops_delivery_until_a_test_gets_through(loom, server):
    receiver = hook(server)
    receiver.status = 410
    for name in ("ferry", "tram"):
        loom.watches.add(name, name, notify=receiver.url)
    loom.ingest(fresh("ferry-aground"))
    assert "delivery has stopped" in loom.watches.deliver().failures[0]
    loom.ingest(fresh("strike-begins"))
    assert (loom.watches.deliver().waiting, len(receiver.ids)) == (2, 1)
    assert loom.watches.get("tram").receivers[0].gone_at
    receiver.status = 200
    assert (loom.watches.test("ferry").sent, loom.watches.deliver().sent) == (1, 2)


@pytest.mark.both_databases
def test_alerts_unsent_for_a_month_are_given_up_and_counted(loom, server, monkeypatch, caplog):
    receiver = hook(server)
    receiver.status = 503
    loom.watches.add("ferry", "ferry", notify=receiver.url)
    loom.watches.add_briefing("morning", notify=receiver.url)
    loom.ingest(fresh("ferry-aground"))
    for days, expected in {29: (1, 0), 40: (0, 1)}.items():
        monkeypatch.setattr(consumer, "time", lambda days=days: time.time() + 86_400 * days)
        loom.watches.deliver()
        (state,) = loom.watches.get("ferry").receivers
        assert (state.waiting, state.dropped) == expected
    assert len(loom.alerts().items) == 1 and loom.watches.get("morning").receivers[0].waiting == 1
    assert "ferry: alerts given up" in caplog.text
    assert ("alerts_dropped", "ferry", "1") in [
        (each.kind, each.subject, each.cause) for each in loom.status().troubles
    ]
    receiver.status = 200
    loom.watches.test("ferry")
    assert loom.status().troubles == []


@pytest.mark.both_databases
def test_a_daily_briefing_catches_up_on_missed_days(loom, server, smtp, later):
    receiver, now = hook(server), datetime.now(UTC) + timedelta(hours=8)
    loom.watches.add("ferry", "ferry")
    asked = {"notify": [receiver.url, smtp.url], "watches": "ferry", "timezone": "+08:00"}
    loom.watches.add_briefing("morning", hour=0, **asked)
    loom.ingest(each | {"published_at": datetime.now(UTC)} for each in fresh("ferry-aground") + fresh("otters"))
    assert loom.watches.deliver().sent == 0
    later(48)
    assert [loom.watches.deliver().sent for _ in range(2)] == [4, 0]
    today, tomorrow = (post.json["briefing"] for post in receiver.posts)
    assert [today["date"], tomorrow["date"]] == [str(now.date() + timedelta(days)) for days in (0, 1)]
    assert (today["new_count"], tomorrow["new_count"], len(set(receiver.ids))) == (1, 0, 2)
    assert smtp.mails[0]["Subject"] == f"Briefing for {today['date']} · ferry"
    assert today["new"][0]["title"] in html_of(smtp.mails[0])


@pytest.mark.parametrize(
    ("every", "zone", "now", "due"),
    [
        ("hour", "Asia/Kolkata", "2025-03-03T07:10:05Z", "2025-03-03T07:30Z"),
        ("hour", "UTC", "2025-03-03T07:00Z", "2025-03-03T08:00Z"),
        ("day", "Asia/Shanghai", "2025-03-03T22:59Z", "2025-03-03T23:00Z"),
        ("day", "Asia/Shanghai", "2025-03-03T23:00Z", "2025-03-04T23:00Z"),
        ("day", "America/New_York", "2025-03-08T13:00Z", "2025-03-09T11:00Z"),
    ],
)
def test_gathered_alerts_are_due_by_the_local_clock(every, zone, now, due):
    now, due = (int(datetime.fromisoformat(each).timestamp()) for each in (now, due))
    assert due_at(SimpleNamespace(every=every, timezone=zone, hour=7), now) == due


def test_guarded_addresses_are_checked_when_saved_and_when_used(server, smtp):
    receiver = hook(server)
    with Newsloom("news.db") as loom, Newsloom("news.db", allow_private=True) as lax:
        refused = {
            receiver.url: "not a public address",
            smtp.url: "not a public address",
            f"{smtp.url}&smtp=localhost": "not a public address",
            receiver.url.replace("http", "json"): "must be one of",
            f"{smtp.url};PGPPUB=key.asc": "only the options",
        }
        for url, cause in refused.items():
            with pytest.raises(BadQueryError, match=cause):
                loom.watches.add("ferry", "ferry", notify=url, guarded=True)
        lax.watches.add("ferry", "ferry", notify=[receiver.url, smtp.url], guarded=True)
        loom.ingest(fresh("ferry-aground"))
        assert ["not a public address" in each for each in loom.watches.deliver().failures] == [True, True]
        assert not server.asked and not smtp.mails
        assert lax.watches.deliver().sent == 2


def test_the_commands(server):
    receiver = hook(server, "/hunter2")
    assert "whsec_" in command("watch", "add", "ferry", "ferry", "-Tugs", "--notify", receiver.url)
    with Newsloom() as loom:
        loom.ingest(fresh("ferry-aground"))
    listed = json.loads(command("alerts", "--deliver", "--json", "--base-url", "https://desk.example/news"))["items"]
    assert listed == [receiver.posts[0].json] and listed[0]["link"] == "https://desk.example/news/events/1"
    assert "Coast Radio, Daily Digest" in command("alerts", "--watch", "ferry")
    assert "would have raised 1 alert" in command("watch", "test", "ferry")
    assert receiver.posts[1].json["test"] and receiver.ids[1] != receiver.ids[0]
    assert "ferry -Tugs" in (table := command("watch", "list")) and "hunter2" not in table
    command("watch", "remove", "ferry")
    assert json.loads(command("watch", "list", "--json"))["items"] == []
