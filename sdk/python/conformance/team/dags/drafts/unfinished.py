"""An airflow dag that is not finished."""

raise RuntimeError("not ready")
