"""Variables, connections, hooks and secrets backends have Airflow 2.11's names, and give its results."""

import json

import pytest
from surface import Subject, compare

ROW = "a row of Airflow's database has them, and no session takes a row here"
ROW_NAMES = "id is_encrypted metadata registry on_db_load rotate_fernet_key"
FOR_PROVIDERS = "providers take the SDK for Airflow 3, which has them"


def test_variable(airflow2):
    harmless = {ROW: ROW_NAMES, FOR_PROVIDERS: "get(default)"}
    compare(airflow2, Subject("airflow.models.variable.Variable", "it = Variable()"), harmless=harmless)


def test_connection(airflow2):
    harmless = {ROW: f"{ROW_NAMES} is_extra_encrypted"}
    compare(airflow2, Subject("airflow.models.connection.Connection", "it = Connection()"), harmless=harmless)


def test_hook(airflow2):
    harmless = {FOR_PROVIDERS: "get_hook(hook_params)", "Airflow 1.10 had it, and did not use it": "(source)"}
    compare(airflow2, Subject("airflow.hooks.base.BaseHook", "it = BaseHook()"), harmless=harmless)


@pytest.mark.parametrize(
    "path",
    [
        "airflow.secrets.base_secrets.BaseSecretsBackend",
        "airflow.secrets.environment_variables.EnvironmentVariablesBackend",
        "airflow.secrets.local_filesystem.LocalFilesystemBackend",
    ],
)
def test_backend(airflow2, path):
    compare(airflow2, Subject(path, f"it = {path.rpartition('.')[2]}()"))


def read_connection(written):
    from airflow.models.connection import Connection

    try:
        if isinstance(written, dict):
            made = Connection(**written)
        else:
            made = Connection.from_json(written, "a") if written.startswith("{") else Connection("a", uri=written)
        texts = [made.get_uri(), made.as_json(), made.log_info(), made.debug_info(), repr(made), made.extra]
        return [made.to_dict(), made.get_extra_dejson(nested=True), *texts]
    except Exception as error:
        return type(error).__name__


@pytest.mark.parametrize(
    "written",
    [
        "postgresql://etl:p%40ss@DB.Example.com:5432/sales%2Feu?sslmode=require&empty=",
        "http://https://user:password@example.com:8443/path",
        "http://https%3A%2F%2FExample.com%2FHook",
        "google-cloud-platform://?__extra__=%7B%22a%22%3A%201%7D",
        "mysql://user:@[::1]:3306",
        "aws://",
        "aws://:secret@",
        "spark://@:7077",
        "sqlite:////var/db/a.db",
        "a://b://c://d",
        "http://user:password@https://host",
        "http://host:port",
        "just-a-host",
        '{"conn_type": "postgresql", "port": "5432", "extra": {"a": "{\\"b\\": 1}", "n": 2}, "password": ""}',
        '{"conn_type": "google-cloud-platform", "extra": "", "description": "text"}',
        '{"port": "many"}',
        '{"colour": "green"}',
        {"conn_id": "not valid!", "host": "https://example.com", "port": 443, "login": ""},
        {"conn_id": "a", "conn_type": "my_type", "extra": "not json"},
        {"conn_id": "a", "extra": {}},
        {"conn_id": "a", "uri": "http://host", "login": "both"},
    ],
    ids=str,
)
def test_a_connection_reads_and_writes_alike(airflow2, written):
    ours, theirs = airflow2.both(read_connection, written)
    assert ours == theirs


def test_a_type_may_have_an_underscore_in_a_uri(airflow2):
    """A deliberate difference: Airflow finds no host there, and puts the password in the schema."""
    ours, theirs = airflow2.both(read_connection, "my_type://user:password@host/schema")
    assert (ours[0]["conn_type"], ours[0]["host"]) == ("my_type", "host")
    assert (theirs[0]["conn_type"], theirs[0]["host"]) == ("", "")


def read_file(path):
    from airflow.exceptions import AirflowException
    from airflow.secrets.local_filesystem import LocalFilesystemBackend

    backend = LocalFilesystemBackend(variables_file_path=path, connections_file_path=path)
    answers = []
    for ask in (backend.get_variable, lambda key: (found := backend.get_connection(key)) and found.to_dict()):
        try:
            answers.append([ask("a"), ask("absent")])
        except AirflowException:
            answers.append("refused")
    return answers


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.env", "# A comment\n\na=mysql://user:password@host/schema?x=1\n  # Another\nb=http://other"),
        ("a.env", "a=http://one\na=http://two"),
        ("a.env", "a"),
        ("a.env", "a="),
        ("a.env", ""),
        ("a.JSON", json.dumps({"a": {"conn_type": "http", "port": 80, "extra_dejson": {"x": 1}}})),
        ("a.json", json.dumps({"a": {"conn_id": "b"}})),
        ("a.json", json.dumps({"a": {"extra": "{}", "extra_dejson": {}}})),
        ("a.json", json.dumps({"a": {"colour": "green"}})),
        ("a.json", json.dumps({"a": ["http://only"]})),
        ("a.json", json.dumps({"a": 3})),
        ("a.json", "[]"),
        ("a.json", "{"),
        ("a.json", ""),
        ("a.txt", "a=b"),
    ],
)
def test_a_file_of_secrets_reads_alike(airflow2, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    ours, theirs = airflow2.both(read_file, str(tmp_path / name))
    assert ours == theirs
