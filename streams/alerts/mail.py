"""Mail, to Apprise's addresses. Apprise's own sending tells neither who has a message nor who refused it."""

import smtplib
from email.utils import parseaddr
from typing import Any

from apprise import NotifyFormat
from apprise.conversion import convert_between
from apprise.plugins.email import NotifyEmail
from apprise.plugins.email.common import AppriseEmailException
from apprise.plugins.email.smtp import SMTP_EXCEPTIONS, AppriseSMTPController

from matcher.errors import KeyedText
from streams.alerts.message import Message
from streams.feeds.guard import FetchError


class _Session(AppriseSMTPController):
    _socket: Any

    def refusals(self, sender: str, recipients: list[str], body: str) -> dict[str, int]:
        """Sends, and gives the reply code for each recipient who does not get it."""
        try:
            refused = self._socket.sendmail(sender, recipients, body)
        except smtplib.SMTPRecipientsRefused as error:
            refused = error.recipients
            # After a 421 the server hangs up, so those whom it had accepted get nothing either.
            return {each: refused.get(each, (421,))[0] for each in recipients}
        except smtplib.SMTPDataError as error:
            return dict.fromkeys(recipients, error.smtp_code)
        return {each: code for each, (code, _) in refused.items()}


def send(mail: Any, message: Message, accepted: set[str], seconds: float) -> str | None:
    """One copy to each recipient not in `accepted`, which grows. Returns who refused it for good, if others have it."""
    form = mail.resolve_format(NotifyFormat.HTML)
    refused: dict[str, int] = {}
    options = ("from_addr", "cc", "bcc", "reply_to", "smtp_host", "names", "pgp", "pgp_mode", "inline", "tzinfo")
    copies = NotifyEmail.prepare_emails(
        subject=message.subject,
        body=convert_between(NotifyFormat.HTML, form, message.html),
        notify_format=form,
        to=mail.targets,
        headers=mail.headers | {"X-Newsloom-Id": message.id},
        **{name: getattr(mail, name) for name in options},
    )
    server = mail.smtp_host, mail.port, mail.secure_mode, mail.user, mail.password, mail.verify_certificate
    try:
        with (session := _Session(*server, socket_connect_timeout=seconds)):  # type: ignore[arg-type]
            for copy in copies:
                if left := sorted({parseaddr(each)[1] for each in copy.to_addrs} - accepted - refused.keys()):
                    refused |= session.refusals(mail.from_addr[1], left, copy.body)
                    accepted.update(set(left) - refused.keys())
    except smtplib.SMTPResponseException as error:
        raise FetchError("the mail server answered {code}", code=error.smtp_code) from None
    except (*SMTP_EXCEPTIONS, ValueError, AppriseEmailException):
        raise FetchError("the mail server could not be reached, or the message could not be sent") from None
    named = ", ".join(f"{each} ({code})" for each, code in refused.items())
    cause = KeyedText("the mail server refused {recipients}", recipients=named) if refused else None
    # When nobody has it, the fault may be the server's setup, so the message is kept.
    if not accepted or any(code < 500 for code in refused.values()):
        raise FetchError(cause.key, **cause.arguments) if cause else FetchError("the address names no recipient")
    return cause
