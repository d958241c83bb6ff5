package models

import (
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

type State = record.State
type Run = record.Run
type TaskInstance = record.TaskInstance
type Attempt = record.Attempt
type DAG = record.DAG
type DAGTag = record.DAGTag
type DAGVersion = record.DAGVersion
type DAGWarning = record.DAGWarning
type Backfill = record.Backfill
type BackfillInterval = record.BackfillInterval
type Pool = record.Pool
type Dataset = record.Dataset
type DatasetReference = record.DatasetReference
type DatasetEvent = record.DatasetEvent
type QueuedEvent = record.QueuedEvent
type ConsumedEvent = record.ConsumedEvent
type PendingEvent = record.PendingEvent
type EventLog = record.EventLog
type XCom = record.XCom
type Subscription = record.Subscription
type Delivery = record.Delivery
type TimeRange = record.TimeRange

const None = record.None
const Scheduled = record.Scheduled
const Queued = record.Queued
const Running = record.Running
const Restarting = record.Restarting
const UpForRetry = record.UpForRetry
const UpForReschedule = record.UpForReschedule
const Success = record.Success
const Failed = record.Failed
const UpstreamFailed = record.UpstreamFailed
const Skipped = record.Skipped
const Removed = record.Removed
const ManualRun = record.ManualRun
const ScheduledRun = record.ScheduledRun
const BackfillRun = record.BackfillRun
const DatasetRun = record.DatasetRun
const BackfillRunning = record.BackfillRunning
const BackfillPaused = record.BackfillPaused
const BackfillCancelled = record.BackfillCancelled
const BackfillCompleted = record.BackfillCompleted
const ReprocessNone = record.ReprocessNone
const ReprocessFailed = record.ReprocessFailed
const ReprocessAll = record.ReprocessAll
const DefaultPool = record.DefaultPool
const TaskSucceeded = record.TaskSucceeded
const TaskFailed = record.TaskFailed
const TaskRetrying = record.TaskRetrying
const RunSucceeded = record.RunSucceeded
const RunFailed = record.RunFailed
const DeliveryPending = record.DeliveryPending
const DeliveryDelivered = record.DeliveryDelivered
const DeliveryFailed = record.DeliveryFailed

var NewXCom = record.NewXCom
var Instant = record.Instant
var Text = record.Text
var Hash = record.Hash
var DueTime = record.DueTime
var ErrInvalid = refusal.ErrInvalid
var ErrNotFound = refusal.ErrNotFound
var ErrExists = refusal.ErrExists
var ErrConflict = refusal.ErrConflict
var ErrPrecondition = refusal.ErrPrecondition
var ErrUnprocessable = refusal.ErrUnprocessable
var ErrTooLarge = refusal.ErrTooLarge
var ErrUnavailable = refusal.ErrUnavailable
var NoSuchDAG = refusal.NoSuchDAG
var NoSuchRun = refusal.NoSuchRun
var Refuse = refusal.New

type Error = refusal.Error
var CheckNewName = refusal.CheckNewName
