"""A broker with TLS, SASL and access lists."""

import subprocess
from contextlib import closing

import pytest
from kafka import KafkaAdminClient
from kafka.admin import ACL, ACLOperation, ACLPermissionType, ResourcePattern, ResourceType

from benchmarks.servers import LocalServer, free_port
from tests.deployment import Deployment
from tests.support import SAMPLE, SAMPLE_FILE, run, wait_for


@pytest.fixture(scope="module")
def secured(kafka, tmp_path_factory):
    """The server, whose plain port may do anything, and the settings for its other one."""
    folder = tmp_path_factory.mktemp("keys")
    key, certificate, store = (folder / name for name in ("key.pem", "certificate.pem", "store.pem"))
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate]
    subprocess.run([*request, *subject], check=True, capture_output=True)
    store.write_text(key.read_text() + certificate.read_text())
    server, secure, controller = LocalServer("kafka"), f"127.0.0.1:{free_port()}", free_port()
    listeners = f"PLAINTEXT://{server.address},SASL_SSL://{secure}"
    server.kafka_properties = f"""
        controller.quorum.voters=1@127.0.0.1:{controller}
        listeners={listeners},CONTROLLER://127.0.0.1:{controller}
        advertised.listeners={listeners}
        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
        authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
        super.users=User:ANONYMOUS;User:desk
        ssl.keystore.type=PEM
        ssl.keystore.location={store}
        sasl.enabled.mechanisms=PLAIN
        listener.name.sasl_ssl.plain.sasl.jaas.config=\
org.apache.kafka.common.security.plain.PlainLoginModule required user_desk="hunter2" user_feeder="hunter2";
    """
    with server:
        yield (
            server,
            {"brokers": secure, "kafka_ca_file": certificate, "kafka_sasl": "PLAIN", "kafka_password": "hunter2"},
        )


@pytest.fixture
def deployment(secured, postgres_db, tmp_path):
    with closing(Deployment(secured[0].address, postgres_db, tmp_path)) as opened:
        yield opened


def allow(server, operation, kind, *names):
    rules = [ACL("User:feeder", "*", operation, ACLPermissionType.ALLOW, ResourcePattern(kind, name)) for name in names]
    with closing(KafkaAdminClient(bootstrap_servers=server.address)) as admin:
        assert not admin.create_acls(rules)["failed"]


def test_a_publisher_needs_only_to_write_to_the_articles_topic(secured, deployment, tmp_path):
    server, security = secured
    worker = deployment.start(**security, kafka_username="desk")
    (tmp_path / "bad.jsonl").write_text("{oops\n")

    def publish(*flags, **settings):
        environment = deployment.environment(**security | settings, kafka_username="feeder")
        return run("publish", SAMPLE_FILE, "bad.jsonl", *flags, env=environment)

    wait_for(deployment.members)
    for result, cause in [
        (publish("--watch", kafka_password="hunter3"), "is wrong"),
        (publish("--watch", kafka_ca_file="", kafka_tls=True), "certificate is not trusted"),
        (publish("--watch"), "lacks a right"),
    ]:
        assert (result.returncode, cause in result.stderr) == (1, True), result.stderr
        assert "hunter" not in result.stderr and "try again" not in result.stderr
    allow(server, ACLOperation.WRITE, ResourceType.TOPIC, deployment.topics.articles)
    assert publish().stdout == f"{len(SAMPLE)} published, 1 refused\n"
    deployment.settle(SAMPLE, dead_letters=1)
    assert deployment.loom.refused()[0].origin.startswith("bad.jsonl")
    assert not worker.logged("hunter2")


def test_a_worker_that_may_not_read_stops_with_the_cause(secured, deployment):
    server, security = secured
    deployment.loom.publish(SAMPLE)
    deployment.brokers.create_topics()
    allow(server, ACLOperation.WRITE, ResourceType.TOPIC, *deployment.topics)
    allow(server, ACLOperation.READ, ResourceType.GROUP, deployment.brokers.group)
    worker = deployment.start("--role", "profile", **security, kafka_username="feeder")
    assert worker.wait(120) == 1
    last = worker.log.read_text().splitlines()[-1]
    assert ("lacks a right to a topic" in last, deployment.topics.articles in last) == (True, True)
