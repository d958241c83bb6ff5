"""Connections and hooks, as Airflow 2.11 has them."""

from __future__ import annotations

import contextlib
import json
import os
import re
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

from . import lookups, providers
from .exceptions import AirflowException, AirflowNotFoundException
from .log import LoggingMixin, mask_connection

CONN_ID_MAX_LEN = 250

_CONN_ID = re.compile(r"[\w#!()\-.:/\\]+")
_PLAIN_FIELDS = ("conn_id", "conn_type", "description", "host", "login", "password", "schema", "port")


def sanitize_conn_id(conn_id: str | None, max_length: int = CONN_ID_MAX_LEN) -> str | None:
    is_valid = isinstance(conn_id, str) and len(conn_id) <= max_length and _CONN_ID.fullmatch(conn_id)
    return conn_id if is_valid else None


def _normal_type(conn_type: str) -> str:
    return "postgres" if conn_type == "postgresql" else conn_type.replace("-", "_")


def _host(parts: SplitResult) -> str:
    """urlsplit lowers the case of a host, which one that is a path or a URL must keep."""
    host = unquote(parts.hostname or "")
    return unquote(parts.netloc.rpartition("@")[2].partition(":")[0]) if "/" in host else host


class Connection(LoggingMixin):
    EXTRA_KEY = "__extra__"

    def __init__(
        self,
        conn_id: str | None = None,
        conn_type: str | None = None,
        description: str | None = None,
        host: str | None = None,
        login: str | None = None,
        password: str | None = None,
        schema: str | None = None,
        port: int | None = None,
        extra: str | dict[str, Any] | None = None,
        uri: str | None = None,
    ) -> None:
        if uri and (conn_type or host or login or password or schema or port or extra):
            raise AirflowException(f"the connection {conn_id} has both a uri and fields: give one or the other")
        self.conn_id = sanitize_conn_id(conn_id)
        self.conn_type = conn_type
        self.description = description
        self.host = host
        self.login = login
        self.password = password or None
        self.schema = schema
        self.port = port
        self.extra: Any = json.dumps(extra) if extra and not isinstance(extra, str) else extra
        if uri:
            self._parse_from_uri(uri)
        self._mask()

    def __repr__(self) -> str:
        return self.conn_id or ""

    def _mask(self) -> None:
        mask_connection(host=self.host, schema=self.schema, login=self.login, password=self.password, extra=self.extra)

    def _parse_from_uri(self, uri: str) -> None:
        with contextlib.suppress(ValueError):  # Its text would quote a part of the URI, which may be the password.
            return self._read_uri(uri)
        raise ValueError(f"the URI of the connection {self.conn_id} is malformed: percent-encode its values")

    def _read_uri(self, uri: str) -> None:
        # In http://https://host, the second scheme is the host's own.
        scheme, *rest = uri.split("://")
        if len(rest) > 2 or (len(rest) == 2 and re.search("[@:]", rest[0])):
            raise AirflowException(f"the URI of the connection {self.conn_id} is malformed: percent-encode its values")
        parts = urlsplit("://".join(rest) if len(rest) == 2 else uri)
        if len(rest) == 1:  # urlsplit takes no scheme with an underscore, which some types have.
            parts = urlsplit(f"//{rest[0]}")
        host = _host(parts)
        self.conn_type = _normal_type(scheme.lower() if rest else parts.scheme)
        self.host = f"{parts.scheme}://{host}" if host and len(rest) == 2 else host
        self.login = parts.username and unquote(parts.username)
        self.password = unquote(parts.password) if parts.password else None
        self.port = parts.port
        self.schema = unquote(parts.path[1:])
        if parts.query:
            query = dict(parse_qsl(parts.query, keep_blank_values=True))
            self.extra = query.get(self.EXTRA_KEY, json.dumps(query))

    def parse_from_uri(self, **uri: str) -> None:
        self._parse_from_uri(**uri)
        self._mask()

    def get_uri(self) -> str:
        uri = f"{self.conn_type.lower().replace('_', '-')}://" if self.conn_type else "//"
        host = self.host or ""
        if "://" in host:
            protocol, host = host.split("://", 1)
            uri += f"{protocol}://" if protocol else ""
        user = quote(self.login or "", safe="")
        if self.password is not None:
            user += ":" + quote(self.password, safe="")
        if user or (self.port and not host):
            uri += f"{user}@"
        uri += quote(host, safe="") + (f":{self.port}" if self.port else "")
        if self.schema:
            uri += "/" + quote(self.schema, safe="")
        if self.extra:
            extra = self.extra_dejson
            is_flat = extra and isinstance(extra, dict) and all(isinstance(value, str) for value in extra.values())
            uri += ("?" if self.schema else "/?") + urlencode(extra if is_flat else {self.EXTRA_KEY: self.extra})
        return uri

    def get_extra_dejson(self, nested: bool = False) -> Any:
        """With nested, a field that holds JSON as text is read too."""
        try:
            extra = json.loads(self.extra or "{}")
        except ValueError:
            self.log.warning("The extra of connection %s is not JSON", self.conn_id)
            return {}
        for key, value in extra.items() if nested else ():
            with contextlib.suppress(TypeError, ValueError):
                extra[key] = json.loads(value)
        return extra

    @property
    def extra_dejson(self) -> Any:
        return self.get_extra_dejson()

    def get_password(self) -> str | None:
        return self.password

    def set_password(self, value: str | None) -> None:
        self.password = value or self.password
        self._mask()

    def get_extra(self) -> Any:
        return self.extra

    def set_extra(self, value: str | None) -> None:
        self.extra = value
        self._mask()

    def get_hook(self, *, hook_params: dict[str, Any] | None = None) -> Any:
        hook: Any = FSHook if self.conn_type == "fs" else providers.hook_class(self.conn_type)
        return hook(**{hook.conn_name_attr: self.conn_id}, **(hook_params or {}))

    def test_connection(self) -> tuple[bool, str]:
        try:
            hook = self.get_hook()
            if not hasattr(hook, "test_connection"):
                return False, f"Hook {type(hook).__name__} doesn't implement or inherit test_connection method"
            is_well, message = hook.test_connection()
        except Exception as error:
            return False, str(error)
        return is_well, message

    def _summary(self, extra: Any) -> str:
        return (
            f"id: {self.conn_id}. Host: {self.host}, Port: {self.port}, Schema: {self.schema}, Login: {self.login}, "
            f"Password: {'XXXXXXXX' if self.password else None}, extra: {extra}"
        )

    def log_info(self) -> str:
        return self._summary("XXXXXXXX" if self.extra_dejson else None)

    def debug_info(self) -> str:
        return self._summary(self.extra_dejson)

    def to_dict(self, *, prune_empty: bool = False, validate: bool = True) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in _PLAIN_FIELDS}
        if prune_empty:
            fields = {name: value for name, value in fields.items() if value is not None}
        if (extra := self.extra_dejson) or not prune_empty:
            fields["extra"] = extra
        if validate:
            json.dumps(fields)
        return fields

    @classmethod
    def from_json(cls, value: str, conn_id: str | None = None) -> Connection:
        fields = json.loads(value)
        conn_type, port, extra = (fields.pop(name, None) or None for name in ("conn_type", "port", "extra"))
        return Connection(
            conn_id, conn_type and _normal_type(conn_type), port=port and int(port), extra=extra, **fields
        )

    def as_json(self) -> str:
        fields = self.to_dict(prune_empty=True, validate=False)
        fields.pop("conn_id", None)
        return json.dumps(fields)

    @classmethod
    def get_connection_from_secrets(cls, conn_id: str) -> Connection:
        found = lookups.in_backend("connection", str(conn_id))
        if not found and (text := os.environ.get(f"AIRFLOW_CONN_{conn_id}".upper(), "").strip()):
            found = cls.from_json(text, conn_id) if text.startswith("{") else Connection(conn_id, uri=text)
        found = found or lookups.on_server("connection", str(conn_id))
        if not found:
            raise AirflowNotFoundException(f"The conn_id `{conn_id}` isn't defined")
        return Connection(**found) if isinstance(found, dict) else found

    @classmethod
    def get(cls, conn_id: str) -> Connection:
        """Airflow 3's name, which providers use."""
        return cls.get_connection_from_secrets(conn_id)


class BaseHook(LoggingMixin):
    def __init__(self, logger_name: str | None = None, source: object = None) -> None:
        super().__init__()
        self._logger_name = logger_name

    @classmethod
    def get_connection(cls, conn_id: str) -> Connection:
        return Connection.get_connection_from_secrets(conn_id)

    @classmethod
    async def aget_connection(cls, conn_id: str) -> Connection:
        return cls.get_connection(conn_id)

    @classmethod
    def get_connections(cls, conn_id: str) -> list[Connection]:
        return [cls.get_connection(conn_id)]

    @classmethod
    def get_hook(cls, conn_id: str, hook_params: dict[str, Any] | None = None) -> Any:
        return cls.get_connection(conn_id).get_hook(hook_params=hook_params)

    def get_conn(self) -> Any:
        raise NotImplementedError

    @classmethod
    def get_connection_form_widgets(cls) -> dict[str, Any]:
        return {}

    @classmethod
    def get_ui_field_behaviour(cls) -> dict[str, Any]:
        return {}


class FSHook(BaseHook):
    """Gives the folder that a connection names in its extra. fs_default need not exist."""

    conn_name_attr = "fs_conn_id"
    default_conn_name = "fs_default"
    conn_type = "fs"
    hook_name = "File (path)"

    def __init__(self, fs_conn_id: str = default_conn_name, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        try:
            self.conn = self.get_connection(fs_conn_id)
        except AirflowNotFoundException:
            if fs_conn_id != self.default_conn_name:
                raise
            self.conn = Connection(fs_conn_id, self.conn_type, extra='{"path": "/"}')  # As Airflow installs it.
        self.basepath: str = self.conn.extra_dejson.get("path", "")

    def get_conn(self) -> None:
        """A folder needs no client."""

    def get_path(self) -> str:
        return self.basepath

    def test_connection(self) -> tuple[bool, str]:
        if not self.basepath:
            return False, "File Path is undefined."
        exists = os.path.exists(self.basepath)
        return exists, f"Path {self.basepath} {'is existing' if exists else 'does not exist'}."
