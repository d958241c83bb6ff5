"""The exceptions and warnings that DAG files raise and catch, under Airflow's names."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import Any


class AirflowException(Exception):
    """Fails the try. The task is retried if it has retries left."""


class AirflowFailException(AirflowException):
    """Fails the task without a retry."""


class AirflowSkipException(AirflowException):
    """Ends the task as skipped."""


class AirflowSensorTimeout(AirflowException):
    """A sensor ran out of time. It is not retried."""


class AirflowTaskTimeout(BaseException):
    """Not an Exception, so that a task's own catch-all cannot swallow it."""


class AirflowTaskTerminated(BaseException):
    """Raised in a task that is told to stop."""


class AirflowRescheduleException(AirflowException):
    """Gives up the task's slot. The same try starts again at reschedule_date, or when watch has a verdict."""

    def __init__(self, reschedule_date: datetime, *, watch: dict[str, Any] | None = None, memo: Any = None) -> None:
        super().__init__()
        self.reschedule_date = reschedule_date
        self.watch = watch
        self.memo = memo


class TaskDeferred(BaseException):
    """Suspends a task until its trigger fires, and names the method that then goes on."""

    def __init__(
        self,
        *,
        trigger: Any,
        method_name: str,
        kwargs: dict[str, Any] | None = None,
        timeout: timedelta | float | None = None,
    ) -> None:
        super().__init__()
        self.trigger = trigger
        self.method_name = method_name
        self.kwargs = kwargs
        self.timeout = timeout


class UnsupportedError(AirflowException):
    """Names a part of Airflow that Baram does not have."""


ONLY_IN_AIRFLOW_3 = "only Airflow 3 has it, and this file is loaded for Airflow 2, so push it with --airflow 3"


class TaskDeferralError(AirflowException): ...


class TaskDeferralTimeout(AirflowException): ...


class AirflowBadRequest(AirflowException): ...


class AirflowNotFoundException(AirflowException): ...


class AirflowRuntimeError(Exception): ...


class VariableNotFound(KeyError, AirflowRuntimeError):
    """Airflow 2 raises the first of its bases, and Airflow 3 the second."""


class AirflowConfigException(AirflowException): ...


class AirflowOptionalProviderFeatureException(AirflowException): ...


class AirflowDagCycleException(AirflowException): ...


class AirflowClusterPolicyViolation(AirflowException): ...


class AirflowClusterPolicySkipDag(AirflowException): ...


class AirflowClusterPolicyError(AirflowException): ...


class AirflowTimetableInvalid(AirflowException): ...


class AirflowDagInconsistent(AirflowException): ...


class AirflowDagDuplicatedIdException(AirflowException): ...


class AirflowWebServerTimeout(AirflowException): ...


class FailStopDagInvalidTriggerRule(AirflowException): ...


class InvalidStatsNameException(AirflowException): ...


class NoAvailablePoolSlot(AirflowException): ...


class DagConcurrencyLimitReached(AirflowException): ...


class TaskConcurrencyLimitReached(AirflowException): ...


class SerializationError(AirflowException): ...


class TaskAlreadyInTaskGroup(AirflowException): ...


class UnmappableOperator(AirflowException): ...


class UnmappableXComTypePushed(AirflowException): ...


class UnmappableXComLengthPushed(AirflowException): ...


class XComForMappingNotPushed(AirflowException): ...


class DeserializingResultError(ValueError): ...


class ConnectionNotUnique(AirflowException): ...


class PoolNotFound(AirflowNotFoundException): ...


class TaskInstanceNotFound(AirflowNotFoundException): ...


class DagCodeNotFound(AirflowNotFoundException): ...


class DuplicateTaskIdFound(AirflowException): ...


class ParamValidationError(AirflowException, ValueError): ...


class DagNotFound(AirflowNotFoundException): ...


class DagRunNotFound(AirflowNotFoundException): ...


class TaskNotFound(AirflowNotFoundException): ...


class DagRunAlreadyExists(AirflowBadRequest): ...


class XComNotFound(AirflowException): ...


class DuplicateStateError(AirflowException): ...


class ExternalDagFailedError(AirflowException): ...


class ExternalTaskFailedError(AirflowException): ...


class ExternalTaskGroupFailedError(AirflowException): ...


class AirflowProviderDeprecationWarning(DeprecationWarning):
    deprecated_provider_since: str | None = None


class RemovedInAirflow3Warning(DeprecationWarning): ...


class RemovedInAirflow4Warning(DeprecationWarning): ...
