"""Connections and hooks. AIRFLOW_CONN_ID in the environment comes before the server's connection, as in Airflow."""

from __future__ import annotations

import json
import os
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from . import providers, server
from .exceptions import AirflowNotFoundException
from .log import LoggingMixin, mask_connection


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
        self.conn_id = conn_id
        self.conn_type = conn_type
        self.description = description
        self.host = host
        self.login = login
        self.password = password
        self.schema = schema
        self.port = int(port) if port else None
        self.extra = json.dumps(extra) if isinstance(extra, dict) else extra
        if uri:
            self._read_uri(uri)
        mask_connection(host=self.host, schema=self.schema, login=self.login, password=self.password, extra=self.extra)

    def __repr__(self) -> str:
        return self.conn_id or ""

    def _read_uri(self, uri: str) -> None:
        kind, _, rest = uri.partition("://")
        # http://https://host names the host's own protocol.
        protocol, nested, address = rest.partition("://")
        if not nested or not protocol.isalnum():
            protocol, address = "", rest
        parts = urlsplit("//" + address)
        host = parts.netloc.rpartition("@")[2]
        if parts.port is not None:
            host = host.rpartition(":")[0]
        self.conn_type = "postgres" if kind == "postgresql" else kind.replace("-", "_")
        self.host = (f"{protocol}://" if protocol else "") + unquote(host)
        self.login = parts.username and unquote(parts.username)
        self.password = parts.password and unquote(parts.password)
        self.port = parts.port
        self.schema = unquote(parts.path[1:])
        if query := dict(parse_qsl(parts.query, keep_blank_values=True)):
            self.extra = query.get(self.EXTRA_KEY) or json.dumps(query)

    def get_uri(self) -> str:
        protocol, _, host = (self.host or "").rpartition("://")
        uri = f"{(self.conn_type or '').lower().replace('_', '-')}://" + (f"{protocol}://" if protocol else "")
        if self.login is not None or self.password is not None:
            uri += quote(self.login or "", safe="")
            uri += "@" if self.password is None else f":{quote(self.password, safe='')}@"
        uri += quote(host, safe="") + (f":{self.port}" if self.port else "")
        if self.schema:
            uri += "/" + quote(self.schema, safe="")
        if self.extra:
            extra = self.extra_dejson
            flat = extra and all(isinstance(value, str) for value in extra.values())
            uri += ("?" if self.schema else "/?") + urlencode(extra if flat else {self.EXTRA_KEY: self.extra})
        return uri

    @property
    def extra_dejson(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.extra or "{}"))
        except (ValueError, TypeError):
            self.log.warning("The extra of connection %s is not a JSON object", self.conn_id)
            return {}

    def get_extra_dejson(self) -> dict[str, Any]:
        return self.extra_dejson

    def get_password(self) -> str | None:
        return self.password

    def get_extra(self) -> str | None:
        return self.extra

    def set_extra(self, value: str | None) -> None:
        self.extra = value

    def get_hook(self, *, hook_params: dict[str, Any] | None = None) -> Any:
        hook = providers.hook_class(self.conn_type)
        return hook(**{hook.conn_name_attr: self.conn_id}, **(hook_params or {}))

    @classmethod
    def from_json(cls, value: str, conn_id: str | None = None) -> Connection:
        return cls(**{**json.loads(value), "conn_id": conn_id})

    def as_json(self) -> str:
        fields = {name: value for name, value in vars(self).items() if value is not None and name != "conn_id"}
        return json.dumps({**fields, "extra": self.extra_dejson} if self.extra else fields)

    @classmethod
    def get(cls, conn_id: str) -> Connection:
        if text := os.environ.get(f"AIRFLOW_CONN_{str(conn_id).upper()}"):
            found = cls.from_json(text, conn_id) if text.lstrip().startswith("{") else cls(conn_id, uri=text)
        elif fields := server.find("connection", key=conn_id):
            found = cls(**fields)
        else:
            raise AirflowNotFoundException(f"The conn_id `{conn_id}` isn't defined")
        return found

    get_connection_from_secrets = get


class BaseHook(LoggingMixin):
    def __init__(self, logger_name: str | None = None, source: object = None) -> None:
        super().__init__()
        self._logger_name = logger_name

    @classmethod
    def get_connection(cls, conn_id: str) -> Connection:
        return Connection.get(conn_id)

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


class FSHook(BaseHook):
    """Gives the folder that a connection names in its extra. fs_default need not exist."""

    def __init__(self, fs_conn_id: str = "fs_default", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        try:
            self.basepath: str = self.get_connection(fs_conn_id).extra_dejson.get("path", "")
        except AirflowNotFoundException:
            if fs_conn_id != "fs_default":
                raise
            self.basepath = ""

    def get_path(self) -> str:
        return self.basepath
