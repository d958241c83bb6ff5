package dag

import (
	"encoding/json"
	"time"
)

// Task is one node of a compiled DAG.
type Task struct {
	ID          string `json:"task_id"`
	DisplayName string `json:"task_display_name,omitempty"`
	DocMD       string `json:"doc_md,omitempty"`
	Owner       string `json:"owner,omitempty"`
	// Group is the id of the innermost group that holds the task.
	Group string `json:"group,omitempty"`

	Operator string `json:"operator"`
	// Args are the operator's own arguments, not yet rendered. The document writes them beside the other fields.
	Args map[string]json.RawMessage `json:"-"`
	// Python is set for a task whose operator object lives in a Python DAG file. Operator is then "python".
	Python *PythonTask `json:"python_task,omitempty"`
	// Params and the DAG's params are merged, the task's winning; a run's conf overrides both.
	Params json.RawMessage `json:"params,omitempty"`

	// Upstream includes every task whose XCom the task expands over and, for a root of a mapped group, those that
	// the group expands over.
	Upstream    []string `json:"upstream,omitempty"`
	TriggerRule string   `json:"trigger_rule"` // canonical: never "dummy" or "none_failed_or_skipped"
	Mapping
	MapIndexTemplate string `json:"map_index_template,omitempty"`

	IsSetup             bool `json:"is_setup,omitempty"`
	IsTeardown          bool `json:"is_teardown,omitempty"`
	OnFailureFailDagrun bool `json:"on_failure_fail_dagrun,omitempty"`

	// StartDate and EndDate bound the logical dates of the runs that have this task.
	StartDate         *time.Time `json:"start_date,omitempty"`
	EndDate           *time.Time `json:"end_date,omitempty"`
	DependsOnPast     bool       `json:"depends_on_past,omitempty"` // also true whenever WaitForDownstream is
	WaitForDownstream bool       `json:"wait_for_downstream,omitempty"`
	// IgnoreFirstDependsOnPast is nil, or false for a task that also waits for a previous run which lacks it.
	IgnoreFirstDependsOnPast *bool `json:"ignore_first_depends_on_past,omitempty"`
	// Clears is set for an ExternalTaskMarker.
	Clears *Marker `json:"clears,omitempty"`

	Retries                 int      `json:"retries,omitempty"`
	RetryDelay              Duration `json:"retry_delay"`
	RetryExponentialBackoff Backoff  `json:"retry_exponential_backoff,omitempty"`
	MaxRetryDelay           Duration `json:"max_retry_delay,omitempty"`
	ExecutionTimeout        Duration `json:"execution_timeout,omitempty"`
	// RetryPolicy is a document's own. That of an Airflow 3 task stays in its file.
	RetryPolicy *RetryPolicy `json:"retry_policy,omitempty"`

	// RunAsUser is the account that runs the task. Empty is the runner's own.
	RunAsUser string `json:"run_as_user,omitempty"`

	Pool                  string `json:"pool"`
	PoolSlots             int    `json:"pool_slots"`
	PriorityWeight        int    `json:"priority_weight"`
	WeightRule            string `json:"weight_rule"`
	Queue                 string `json:"queue"`
	Executor              string `json:"executor,omitempty"`               // Airflow's name for it; empty is the server's default
	MaxActiveTisPerDag    int    `json:"max_active_tis_per_dag,omitempty"` // 0 is no limit
	MaxActiveTisPerDagrun int    `json:"max_active_tis_per_dagrun,omitempty"`
	// PriorityByTry replaces the priority that WeightRule gives. Its index is how many tries have begun, and the last holds for the rest.
	PriorityByTry []int `json:"priority_by_try,omitempty"`
	// ExecutorConfig is what the Kubernetes executor changes in the task's pod.
	ExecutorConfig json.RawMessage `json:"executor_config,omitempty"`

	DoXComPush      bool    `json:"do_xcom_push"`
	MultipleOutputs bool    `json:"multiple_outputs,omitempty"`
	Inlets          []Asset `json:"inlets,omitempty"`
	Outlets         []Asset `json:"outlets,omitempty"`

	OnSuccessCallback []Target `json:"on_success_callback,omitempty"`
	OnFailureCallback []Target `json:"on_failure_callback,omitempty"`
	OnRetryCallback   []Target `json:"on_retry_callback,omitempty"`
	Email             []string `json:"email,omitempty"`
	EmailOnFailure    bool     `json:"email_on_failure"`
	EmailOnRetry      bool     `json:"email_on_retry"`

	Deadlines          []Deadline `json:"deadline,omitempty"`
	OnDeadlineCallback []Target   `json:"on_deadline_callback,omitempty"`
	// SLA is Airflow 2's deadline. See FromNextInterval.
	SLA Duration `json:"sla,omitempty"`
}

// Marker names the task of another DAG that a clear goes on to. Its texts are templates.
type Marker struct {
	DagID  string `json:"dag_id"`
	TaskID string `json:"task_id"`
	// LogicalDate is empty for that of the marker's own run.
	LogicalDate string `json:"logical_date,omitempty"`
	// RecursionDepth is 0 for Airflow's default.
	RecursionDepth int `json:"recursion_depth,omitempty"`
}

// PythonTask says where a task's operator object is defined, and describes it for the API.
type PythonTask struct {
	File           string   `json:"file"`
	Class          string   `json:"class"`
	Module         string   `json:"module,omitempty"`
	TemplateFields []string `json:"template_fields,omitempty"`
	// OperatorName is what Airflow shows in place of the class, such as @task.
	OperatorName string `json:"operator_name,omitempty"`
	// Reason says why the task cannot use Go's operator, if Go has one for its class.
	Reason string `json:"reason,omitempty"`
	// TriggerDagIDs are the DAGs that the task triggers, as the file gives them. Only the search for circles reads them.
	TriggerDagIDs []string `json:"trigger_dag_ids,omitempty"`
	// ExtraLinks gives, for the name of each of the operator's links, the key of the XCom in which a try leaves its address.
	ExtraLinks map[string]string `json:"extra_links,omitempty"`
	// IsDAGResult is set if the file names the task's value as a result of the DAG, as Airflow 3's @result does.
	IsDAGResult bool `json:"is_dag_result,omitempty"`
}

// Mapping turns a task, or every task of a group, into one instance per item. A task inside a mapped group has no
// mapping of its own, and mapped groups do not nest.
type Mapping struct {
	// Expand gives the cross product of its arguments; the last one varies fastest.
	Expand Expand `json:"expand,omitempty"`
	// ExpandKwargs gives one instance for each object of a list.
	ExpandKwargs *Source `json:"expand_kwargs,omitempty"`
}

// Sources lists what the mapping expands over, in order. It is empty when nothing is mapped.
func (m Mapping) Sources() []Source {
	if m.ExpandKwargs != nil {
		return []Source{*m.ExpandKwargs}
	}
	sources := make([]Source, len(m.Expand))
	for i, arg := range m.Expand {
		sources[i] = arg.Source
	}
	return sources
}

// Expand is written as an object whose key order matters.
type Expand []ExpandArg

// ExpandArg names an operator's argument, or "params", or for a group a name that templates read as mapped.NAME.
type ExpandArg struct {
	Name   string
	Source Source
}

// Source is a sequence to expand over. A document writes it as a list, {xcom: task_id, key: name},
// {zip: [sources], longest: bool} or {concat: [sources]}.
type Source struct {
	Items []json.RawMessage // the literal list, when no other field is set

	// XCom is the task whose XCom Key holds a list or an object. If that task is itself mapped, the sequence is the
	// values of its instances.
	XCom string
	Key  string // "return_value" unless written

	Zip     []Source
	Longest bool
	Concat  []Source
}

// XComs lists the XCom sources within s.
func (s Source) XComs() []Source {
	if s.XCom != "" {
		return []Source{s}
	}
	var found []Source
	for _, parts := range [][]Source{s.Zip, s.Concat} {
		for _, part := range parts {
			found = append(found, part.XComs()...)
		}
	}
	return found
}

// airflowExecutors has Airflow's name for each executor, which is the one that a compiled document holds.
var airflowExecutors = map[string]string{
	"local": "LocalExecutor", "sequential": "SequentialExecutor", "queue": "CeleryExecutor", "kubernetes": "KubernetesExecutor",
}

// AirflowExecutor returns Airflow's name for an executor's short one.
func AirflowExecutor(short string) string { return airflowExecutors[short] }
