"""A typed client of Baram's REST API."""

from baram_client import models
from baram_client.base import BaramError
from baram_client.client import Baram, PausedError
from baram_client.paging import paginate

__all__ = ["Baram", "BaramError", "PausedError", "models", "paginate"]
