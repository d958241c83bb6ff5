"""The comparison itself finds what it should."""

import pytest
from surface import Subject, compare

CHAIN = Subject("airflow.models.baseoperator.chain")
# Its only attributes are those that the setup gives it, and one of them only in the real Airflow.
UNEVEN = Subject(
    "airflow.models.baseoperator.chain",
    """
import sys, types
it = types.SimpleNamespace(shared=1)
if "baram_sdk" not in sys.modules:
    it.extra = 1
""",
)


def test_a_missing_name_fails_until_it_is_listed(airflow2):
    with pytest.raises(pytest.fail.Exception, match="extra is missing"):
        compare(airflow2, UNEVEN)
    compare(airflow2, UNEVEN, harmless={"nothing reads it": "extra"})


def test_a_stale_entry_fails(airflow2):
    with pytest.raises(pytest.fail.Exception, match="extra is listed as harmless, and does not differ"):
        compare(airflow2, CHAIN, harmless={"nothing reads it": "extra"})


def test_a_refusal_must_happen(airflow2):
    with pytest.raises(pytest.fail.Exception, match="DID NOT RAISE"):
        compare(airflow2, UNEVEN, refused={"extra": lambda: None})
