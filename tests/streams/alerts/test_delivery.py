"""Delivery, to real HTTP and SMTP servers on loopback."""

import base64
import hmac
import io
import json
import logging
import subprocess
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from requests.adapters import HTTPAdapter

from newsloom import BadQueryError, Newsloom
from streams.alerts import delivery, group_robots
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
    shown = to_json([report, loom.watches.list(), loom.watches.preview("ferry"), loom.alerts()]) + debug_log.getvalue()
    assert "hunter2" not in shown and secret not in shown

    receiver.status = 204
    assert [loom.watches.deliver().sent for _ in range(2)] == [2, 0]
    second, first = loom.alerts()
    assert receiver.ids == [first.id, first.id, second.id]
    assert loom.watches.get("ferry").receivers[0].last_error is None
    post = receiver.posts[1]
    assert post.json == json.loads(to_json(first))
    assert (post.json["watch"], post.json["articles"][0]["id"]) == ("ferry", "sample-01")
    signed = f"{post.headers['webhook-id']}.{post.headers['webhook-timestamp']}.".encode() + post.body
    signature = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), signed, "sha256")
    assert post.headers["webhook-signature"] == f"v1,{base64.b64encode(signature).decode()}"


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
    assert all(each in html_of(quake) for each in ("新专题", "澜江日报", alert.link, alert.passage))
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
        (alert,) = loom.alerts(deliver=True)
    assert bodies[0]["title"] == "[otters] Otters ‹!channel›"
    assert bodies[0]["message"].splitlines()[:3] == ["Otters ‹!channel›", alert.link, "New story · 1 article"]


@pytest.fixture
def chat(server, monkeypatch):
    """Stands in for every chat service, and answers with its `reply`."""
    own, send = SimpleNamespace(urls=[], bodies=[], reply="ok"), HTTPAdapter.send

    def divert(adapter, request, **options):
        own.urls.append(request.url)
        request.url = f"{server.url}/hunter2"
        return send(adapter, request, **options | {"proxies": {}})

    def receive(request):
        own.bodies.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
        request.answer(200, own.reply)

    server.routes["/hunter2"] = receive
    monkeypatch.setattr(HTTPAdapter, "send", divert)
    monkeypatch.setattr(group_robots, "_PAUSE_SECONDS", 0)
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
