import pytest

from tests.alerting import mail_server
from tests.web_server import web_server


@pytest.fixture
def server():
    with web_server() as opened:
        yield opened


@pytest.fixture
def smtp():
    with mail_server() as opened:
        yield opened
