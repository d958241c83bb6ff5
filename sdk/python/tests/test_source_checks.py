"""What Baram learns from a file's source without running it: which Airflow it is for, and whether it is pure."""

import pytest

from baram_sdk.hosted.documents.purity import first_impurity
from baram_sdk.runtime.imports import first_of_sdk

SDK = "from airflow.sdk import DAG"


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"dags/a.py": f"import os\n{SDK}"}, "dags/a.py:2"),
        ({"dags/a.py": "import airflow.sdk.definitions.dag as dags"}, "dags/a.py:1"),
        ({"dags/a.py": "from airflow import sdk"}, "dags/a.py:1"),
        ({"dags/a.py": f"def build():\n    {SDK}"}, "dags/a.py:2"),
        ({"dags/a.py": f"try:\n    {SDK}\nexcept KeyError:\n    pass"}, "dags/a.py:2"),
        ({"dags/a.py": "from common import factory", "dags/common/factory.py": SDK}, "dags/common/factory.py:1"),
        ({"dags/a.py": "import lib.x", "lib/x.py": "from . import y", "lib/y.py": SDK}, "lib/y.py:1"),
        ({"dags/a.py": "import hooks.crm", "plugins/hooks/__init__.py": SDK}, "plugins/hooks/__init__.py:1"),
        ({"dags/a.py": f"# TODO: move to airflow.sdk\nnote = '{SDK}'"}, None),
        ({"dags/a.py": f"try:\n    {SDK}\nexcept ImportError:\n    from airflow import DAG"}, None),
        ({"dags/a.py": f"try:\n    from airflow import DAG\nexcept ImportError:\n    {SDK}"}, None),
        ({"dags/a.py": f"if TYPE_CHECKING:\n    {SDK}"}, None),
        ({"dags/a.py": f"with contextlib.suppress(ImportError):\n    {SDK}"}, None),
        ({"dags/a.py": "import b", "dags/b.py": "import a", "dags/unused.py": SDK}, None),
        ({"dags/a.py": f"{SDK}\ndef broken(:"}, None),
    ],
)
def test_only_an_unguarded_import_that_a_dag_file_reaches_counts(tmp_path, files, found):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    place = first_of_sdk(tmp_path, ["dags/a.py"])
    assert (place and f"{place[0].relative_to(tmp_path)}:{place[1]}") == found


@pytest.mark.parametrize(
    ("source", "impurity"),
    [
        ("import datetime\nstart = datetime.datetime(2024, 1, 1)\nfor n in range(3): name = f'part_{n}'", None),
        ("from airflow.sdk import task\n@task\ndef work():\n    import os\n    return os.getpid()", None),
        ("import datetime\nday = datetime.datetime.now()", "line 2 uses .now"),
        ("import os", "line 1 imports os"),
        ("from airflow.sdk import Variable", "line 1 imports Variable"),
        ("from helpers import command", "line 1 imports command"),
        ("text = open('/etc/hostname')", "line 1 uses open"),
        ("module = __import__('os')", "line 1 uses __import__"),
        ("first.bash_command = 'echo later'", "line 1 sets .bash_command"),
        ("def day():\n    import time", "line 2 imports time"),
        ("from airflow.sdk import task\n@task\ndef work(text=input()): pass", "line 3 uses input"),
        ("task = lambda function: function()\n@task\ndef work():\n    import os", "line 4 imports os"),
    ],
)
def test_a_file_is_pure_only_if_nothing_that_it_runs_can_reach_outside(source, impurity):
    assert first_impurity(source.encode()) == impurity
