"""Email. The Go side sends it, through an smtp connection."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from . import server
from .baseoperator import BaseOperator, Context
from .helpers import as_list, attributes


def get_email_address_list(addresses: str | Iterable[str] | None) -> list[str]:
    return [part.strip() for entry in as_list(addresses) for part in entry.replace(";", ",").split(",") if part.strip()]


def send_email(
    to: str | Iterable[str],
    subject: str,
    html_content: str,
    files: Iterable[str] | None = None,
    dryrun: bool = False,
    cc: str | Iterable[str] | None = None,
    bcc: str | Iterable[str] | None = None,
    mime_subtype: str = "mixed",
    mime_charset: str = "utf-8",
    conn_id: str | None = None,
    custom_headers: Mapping[str, Any] | None = None,
    from_email: str | None = None,
    **_: Any,
) -> None:
    if dryrun:
        return
    message = {
        "from": from_email,
        "to": get_email_address_list(to),
        "cc": get_email_address_list(cc),
        "bcc": get_email_address_list(bcc),
        "subject": subject,
        "html": html_content,
        "headers": {name: str(value) for name, value in (custom_headers or {}).items()},
    }
    server.call("send_email", key=conn_id, mail=message, paths=[os.path.abspath(path) for path in as_list(files)])


send_email_smtp = send_email


def build_mime_message(
    mail_from: str | None,
    to: str | Iterable[str],
    subject: str,
    html_content: str,
    files: Iterable[str] | None = None,
    cc: str | Iterable[str] | None = None,
    bcc: str | Iterable[str] | None = None,
    custom_headers: Mapping[str, Any] | None = None,
    **_: Any,
) -> tuple[Any, list[str]]:
    """Returns a message and all its recipients, for a provider that sends it another way."""
    from email.message import EmailMessage
    from email.utils import formatdate

    message = EmailMessage()
    shown = {"To": get_email_address_list(to), "Cc": get_email_address_list(cc)}
    headers = {"From": mail_from, "Subject": subject, "Date": formatdate(), **(custom_headers or {})}
    for name, value in {**headers, **{name: ", ".join(people) for name, people in shown.items()}}.items():
        if value:
            message[name] = value
    message.set_content(html_content, subtype="html")
    for path in as_list(files):
        with open(path, "rb") as file:
            message.add_attachment(file.read(), "application", "octet-stream", filename=os.path.basename(path))
    return message, [*shown["To"], *shown["Cc"], *get_email_address_list(bcc)]


class EmailOperator(BaseOperator):
    template_fields: Collection[str] = ("to", "subject", "html_content", "files")
    template_ext = (".html",)

    def __init__(
        self,
        *,
        to: str | list[str],
        subject: str,
        html_content: str,
        files: list[str] | None = None,
        cc: str | list[str] | None = None,
        bcc: str | list[str] | None = None,
        mime_subtype: str = "mixed",
        mime_charset: str = "utf-8",
        conn_id: str | None = None,
        custom_headers: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.to = to
        self.subject = subject
        self.html_content = html_content
        self.files = files or []
        self.cc = cc
        self.bcc = bcc
        self.conn_id = conn_id
        self.custom_headers = custom_headers

    def execute(self, context: Context) -> None:
        send_email(**attributes(self, *EmailOperator.template_fields, "cc", "bcc", "conn_id", "custom_headers"))
