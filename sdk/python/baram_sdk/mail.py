"""Email. The Go side sends it, through an smtp connection or the server that Airflow 2's settings name."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from . import server
from .baseoperator import BaseOperator, Context
from .configuration import conf
from .helpers import as_list, attributes

_ADDRESS = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^,;])+')  # A name in quotes may have a comma in it.


def get_email_address_list(addresses: str | Iterable[str] | None) -> list[str]:
    entries = [addresses] if isinstance(addresses, str) else addresses or ()
    return [part.strip() for entry in entries for part in _ADDRESS.findall(entry) if part.strip()]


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
    **kwargs: Any,
) -> Any:
    """Sends through the function that the setting email_backend names."""
    backend = conf.getimport("email", "email_backend")
    if backend is not send_email_smtp:
        conn_id = conn_id or conf.get("email", "email_conn_id")
        kwargs.setdefault("from_email", conf.get("email", "from_email", fallback=None))
    return backend(
        ", ".join(get_email_address_list(to)),
        subject,
        html_content,
        files=files,
        dryrun=dryrun,
        cc=cc,
        bcc=bcc,
        mime_subtype=mime_subtype,
        mime_charset=mime_charset,
        conn_id=conn_id,
        custom_headers=custom_headers,
        **kwargs,
    )


def send_email_smtp(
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
    from_email: str | None = None,
    custom_headers: Mapping[str, Any] | None = None,
    **_: Any,
) -> None:
    """Sends the text in UTF-8, which holds whatever mime_charset could."""
    message = {
        "from": from_email,
        "to": get_email_address_list(to),
        "cc": get_email_address_list(cc),
        "bcc": get_email_address_list(bcc),
        "subject": subject,
        "html": html_content,
        "headers": {name: str(value) for name, value in (custom_headers or {}).items()},
        "related": mime_subtype == "related",
    }
    if not dryrun:
        _send(conn_id, message, [os.path.abspath(path) for path in as_list(files)])


def send_mime_email(
    e_from: str, e_to: str | Iterable[str], mime_msg: Any, conn_id: str | None = None, dryrun: bool = False
) -> None:
    if not dryrun:
        _send(conn_id, {"from": e_from, "to": get_email_address_list(e_to), "raw": mime_msg.as_string()}, [])


send_MIME_email = send_mime_email  # Its name in Airflow 1.


def _send(conn_id: str | None, message: dict[str, Any], paths: list[str]) -> None:
    for refusal in server.call("send_email", key=conn_id, mail=message, paths=paths) or ():
        logging.getLogger("airflow.utils.email").warning("%s", refusal)


def build_mime_message(
    mail_from: str | None,
    to: str | Iterable[str],
    subject: str,
    html_content: str,
    files: Iterable[str] | None = None,
    cc: str | Iterable[str] | None = None,
    bcc: str | Iterable[str] | None = None,
    mime_subtype: str = "mixed",
    mime_charset: str = "utf-8",
    custom_headers: Mapping[str, Any] | None = None,
) -> tuple[Any, list[str]]:
    """Returns a message to which more parts can be attached, and all its recipients."""
    from email.mime import application, multipart, text  # Slow to import, and few tasks come here.
    from email.utils import formatdate

    shown = {"To": get_email_address_list(to), "Cc": get_email_address_list(cc)}
    headers = {"From": mail_from, "Subject": subject, "Date": formatdate(localtime=True)}
    headers |= {name: ", ".join(people) for name, people in shown.items()}
    message = multipart.MIMEMultipart(mime_subtype)
    for name, value in {**headers, **(custom_headers or {})}.items():
        if value:
            message[name] = value
    message.attach(text.MIMEText(html_content, "html", mime_charset))
    for path in as_list(files):
        filename = os.path.basename(path)
        with open(path, "rb") as file:
            part = application.MIMEApplication(file.read(), name=filename)
        part.add_header("Content-Disposition", "attachment", filename=filename)
        part.add_header("Content-ID", f"<{filename}>")
        message.attach(part)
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
        self.mime_subtype = mime_subtype
        self.mime_charset = mime_charset
        self.conn_id = conn_id
        self.custom_headers = custom_headers

    def execute(self, context: Context) -> None:
        options = ("cc", "bcc", "mime_subtype", "mime_charset", "conn_id", "custom_headers")
        send_email(**attributes(self, *EmailOperator.template_fields, *options))
