package server

import (
	"net/http"

	"github.com/baram-dev/baram/server/auth"
)

// rule says who may use an operation. The action and the resource describe it in Airflow's terms, for GET /roles.
type rule struct {
	role     auth.Role
	action   action
	resource resource
}

// Three needs that are no role.
const (
	anyone   auth.Role = "anyone"    // without credentials
	loggedIn auth.Role = "logged in" // with any role, or none
	itsToken auth.Role = "its token" // only with the token of the launch in the path, which admits to all of onAttempts
)

// action is what an operation does. All but canRead go to the audit log.
type action string

const (
	canCreate action = "can_create"
	canRead   action = "can_read"
	canEdit   action = "can_edit"
	canDelete action = "can_delete"
)

type resource string

const (
	onAttempts     resource = "Attempts"
	onAuditLog     resource = "Audit Logs"
	onBackfills    resource = "Backfills"
	onConfig       resource = "Configurations"
	onConnections  resource = "Connections"
	onDAGs         resource = "DAGs"
	onDAGCode      resource = "DAG Code"
	onDAGWarnings  resource = "DAG Warnings"
	onDatasets     resource = "Datasets"
	onDeliveries   resource = "Webhook Deliveries"
	onExports      resource = "Connection Exports"
	onImportErrors resource = "ImportError"
	onMyPassword   resource = "My Password"
	onMyProfile    resource = "My Profile"
	onPermissions  resource = "Permissions"
	onPlugins      resource = "Plugins"
	onPools        resource = "Pools"
	onProviders    resource = "Providers"
	onRoles        resource = "Roles"
	onRuns         resource = "DAG Runs"
	onSigningKey   resource = "Webhook Secret"
	onServer       resource = "Server"
	onTaskLogs     resource = "Task Logs"
	onTasks        resource = "Task Instances"
	onTokens       resource = "Tokens"
	onUsers        resource = "Users"
	onVariables    resource = "Variables"
	onWebhooks     resource = "Webhooks"
	onWorkers      resource = "Workers"
	onXComs        resource = "XComs"
)

// rules has every operation of the contract. One that is missing is refused to everybody.
var rules = map[string]rule{
	"get_health":  {role: anyone, action: canRead},
	"get_version": {role: anyone, action: canRead},
	"login":       {role: anyone, action: canRead}, // It writes its own audit entry.

	"get_caller":      {loggedIn, canRead, onMyProfile},
	"logout":          {loggedIn, canEdit, onMyProfile},
	"change_password": {loggedIn, canEdit, onMyPassword},
	"get_tokens":      {auth.Viewer, canRead, onTokens},
	"post_token":      {auth.Viewer, canCreate, onTokens},
	"delete_token":    {auth.Viewer, canDelete, onTokens},

	"get_dags":             {auth.Viewer, canRead, onDAGs},
	"get_dag":              {auth.Viewer, canRead, onDAGs},
	"get_dag_details":      {auth.Viewer, canRead, onDAGs},
	"get_tasks":            {auth.Viewer, canRead, onDAGs},
	"get_task":             {auth.Viewer, canRead, onDAGs},
	"get_events":           {auth.Viewer, canRead, onDAGs},
	"patch_dag":            {auth.User, canEdit, onDAGs},
	"patch_dags":           {auth.User, canEdit, onDAGs},
	"delete_dag":           {auth.Op, canDelete, onDAGs},
	"get_dag_source":       {auth.Viewer, canRead, onDAGCode},
	"get_dag_versions":     {auth.Viewer, canRead, onDAGCode},
	"get_dag_version":      {auth.Viewer, canRead, onDAGCode},
	"get_dag_version_diff": {auth.Viewer, canRead, onDAGCode},
	"upload_dags":          {auth.Op, canCreate, onDAGCode},
	"put_dag":              {auth.Op, canEdit, onDAGCode},
	"rollback_dag":         {auth.Op, canEdit, onDAGCode},
	"reparse_dag_file":     {auth.Op, canEdit, onDAGCode},
	"get_dag_warnings":     {auth.Viewer, canRead, onDAGWarnings},
	"get_import_errors":    {auth.Viewer, canRead, onImportErrors},
	"get_import_error":     {auth.Viewer, canRead, onImportErrors},

	"get_dag_runs":         {auth.Viewer, canRead, onRuns},
	"get_dag_runs_batch":   {auth.Viewer, canRead, onRuns},
	"get_dag_run":          {auth.Viewer, canRead, onRuns},
	"wait_dag_run":         {auth.Viewer, canRead, onRuns},
	"get_grid":             {auth.Viewer, canRead, onRuns},
	"get_dag_stats":        {auth.Viewer, canRead, onRuns},
	"post_dag_run":         {auth.User, canCreate, onRuns},
	"update_dag_run_state": {auth.User, canEdit, onRuns},
	"cancel_dag_run":       {auth.User, canEdit, onRuns},
	"clear_dag_run":        {auth.User, canEdit, onRuns},
	"set_dag_run_note":     {auth.User, canEdit, onRuns},
	"delete_dag_run":       {auth.User, canDelete, onRuns},

	"get_backfills":   {auth.Viewer, canRead, onBackfills},
	"get_backfill":    {auth.Viewer, canRead, onBackfills},
	"post_backfill":   {auth.User, canCreate, onBackfills},
	"pause_backfill":  {auth.User, canEdit, onBackfills},
	"resume_backfill": {auth.User, canEdit, onBackfills},
	"cancel_backfill": {auth.User, canEdit, onBackfills},

	"get_task_instances":                    {auth.Viewer, canRead, onTasks},
	"get_task_instances_batch":              {auth.Viewer, canRead, onTasks},
	"get_task_instance":                     {auth.Viewer, canRead, onTasks},
	"get_task_instance_dependencies":        {auth.Viewer, canRead, onTasks},
	"get_task_instance_tries":               {auth.Viewer, canRead, onTasks},
	"get_task_instance_try_details":         {auth.Viewer, canRead, onTasks},
	"get_mapped_task_instances":             {auth.Viewer, canRead, onTasks},
	"get_mapped_task_instance":              {auth.Viewer, canRead, onTasks},
	"get_mapped_task_instance_dependencies": {auth.Viewer, canRead, onTasks},
	"get_mapped_task_instance_tries":        {auth.Viewer, canRead, onTasks},
	"get_mapped_task_instance_try_details":  {auth.Viewer, canRead, onTasks},
	"get_extra_links":                       {auth.Viewer, canRead, onTasks},
	"patch_task_instance":                   {auth.User, canEdit, onTasks},
	"patch_mapped_task_instance":            {auth.User, canEdit, onTasks},
	"set_task_instance_note":                {auth.User, canEdit, onTasks},
	"set_mapped_task_instance_note":         {auth.User, canEdit, onTasks},
	"post_clear_task_instances":             {auth.User, canEdit, onTasks},
	"post_set_task_instances_state":         {auth.User, canEdit, onTasks},
	"get_log":                               {auth.Viewer, canRead, onTaskLogs},

	"get_workers":      {auth.Viewer, canRead, onWorkers},
	"get_queues":       {auth.Viewer, canRead, onWorkers},
	"check_in_worker":  {auth.Worker, canEdit, onAttempts},
	"claim_attempt":    {auth.Worker, canEdit, onAttempts},
	"call_for_attempt": {itsToken, canEdit, onAttempts},
	"get_attempt_blob": {itsToken, canRead, onAttempts},

	"get_xcom_entries":  {auth.Viewer, canRead, onXComs},
	"get_xcom_entry":    {auth.Viewer, canRead, onXComs},
	"post_xcom_entry":   {auth.Op, canCreate, onXComs},
	"patch_xcom_entry":  {auth.Op, canEdit, onXComs},
	"delete_xcom_entry": {auth.Op, canDelete, onXComs},

	"get_datasets":                     {auth.Viewer, canRead, onDatasets},
	"get_dataset":                      {auth.Viewer, canRead, onDatasets},
	"get_dataset_events":               {auth.Viewer, canRead, onDatasets},
	"get_upstream_dataset_events":      {auth.Viewer, canRead, onDatasets},
	"get_dataset_queued_events":        {auth.Viewer, canRead, onDatasets},
	"get_dag_dataset_queued_events":    {auth.Viewer, canRead, onDatasets},
	"get_dag_dataset_queued_event":     {auth.Viewer, canRead, onDatasets},
	"create_dataset_event":             {auth.User, canCreate, onDatasets},
	"delete_dataset_queued_events":     {auth.Op, canDelete, onDatasets},
	"delete_dag_dataset_queued_events": {auth.Op, canDelete, onDatasets},
	"delete_dag_dataset_queued_event":  {auth.Op, canDelete, onDatasets},

	"get_connections":   {auth.Op, canRead, onConnections},
	"get_connection":    {auth.Op, canRead, onConnections},
	"test_connection":   {auth.Op, canRead, onConnections},
	"post_connection":   {auth.Op, canCreate, onConnections},
	"patch_connection":  {auth.Op, canEdit, onConnections},
	"delete_connection": {auth.Op, canDelete, onConnections},

	"export_connections": {auth.Admin, canCreate, onExports},

	"get_variables":   {auth.Op, canRead, onVariables},
	"get_variable":    {auth.Op, canRead, onVariables},
	"post_variables":  {auth.Op, canCreate, onVariables},
	"patch_variable":  {auth.Op, canEdit, onVariables},
	"delete_variable": {auth.Op, canDelete, onVariables},

	"get_pools":   {auth.Viewer, canRead, onPools},
	"get_pool":    {auth.Viewer, canRead, onPools},
	"post_pool":   {auth.Op, canCreate, onPools},
	"patch_pool":  {auth.Op, canEdit, onPools},
	"delete_pool": {auth.Op, canDelete, onPools},

	"get_webhooks":               {auth.Op, canRead, onWebhooks},
	"get_webhook":                {auth.Op, canRead, onWebhooks},
	"post_webhook":               {auth.Op, canCreate, onWebhooks},
	"patch_webhook":              {auth.Op, canEdit, onWebhooks},
	"delete_webhook":             {auth.Op, canDelete, onWebhooks},
	"get_webhook_deliveries":     {auth.Op, canRead, onDeliveries},
	"get_webhook_delivery":       {auth.Op, canRead, onDeliveries},
	"redeliver_webhook_delivery": {auth.Op, canEdit, onDeliveries},
	"get_webhook_secret":         {auth.Admin, canRead, onSigningKey},
	"rotate_webhook_secret":      {auth.Admin, canEdit, onSigningKey},

	"get_plugins":   {auth.Op, canRead, onPlugins},
	"get_providers": {auth.Op, canRead, onProviders},

	"clean_database":  {auth.Admin, canDelete, onServer},
	"backup_database": {auth.Admin, canCreate, onServer},

	"get_event_logs":  {auth.Admin, canRead, onAuditLog},
	"get_event_log":   {auth.Admin, canRead, onAuditLog},
	"get_config":      {auth.Admin, canRead, onConfig},
	"get_value":       {auth.Admin, canRead, onConfig},
	"get_users":       {auth.Admin, canRead, onUsers},
	"get_user":        {auth.Admin, canRead, onUsers},
	"post_user":       {auth.Admin, canCreate, onUsers},
	"patch_user":      {auth.Admin, canEdit, onUsers},
	"delete_user":     {auth.Admin, canDelete, onUsers},
	"get_permissions": {auth.Admin, canRead, onPermissions},
	"get_roles":       {auth.Admin, canRead, onRoles},
	"get_role":        {auth.Admin, canRead, onRoles},
	// These three only explain that the roles are fixed, so they give no right beyond reading.
	"post_role":   {auth.Admin, canRead, onRoles},
	"patch_role":  {auth.Admin, canRead, onRoles},
	"delete_role": {auth.Admin, canRead, onRoles},
}

// spansDAGs marks what would let a token reach past its globs, and so is refused to a token that has any: a user has no
// globs, a subscription hears of every DAG, a backup holds them all, and a dataset's event starts whichever consume it.
func (r rule) spansDAGs() bool {
	switch r.resource {
	case onAttempts, onUsers, onWebhooks, onSigningKey, onServer:
		return true
	default:
		return r.resource == onDatasets && r.action == canCreate
	}
}

// refusal returns why the rule does not admit a caller, or nil.
func (r rule) refusal(caller auth.Principal) error {
	switch {
	case r.role == anyone, r.role == loggedIn:
		return nil
	case r.role == itsToken:
		return refuse(http.StatusForbidden, "this needs the attempt's own token, which its claim gives")
	case caller.Role == "":
		return refuse(http.StatusForbidden, "user %q has no role; ask an Admin for one", caller.Username)
	case !caller.Role.Covers(r.role):
		return refuse(http.StatusForbidden, "this needs the role %s, and these credentials have %s; ask an Admin for it", r.role, caller.Role)
	case caller.DAGs != nil && r.spansDAGs():
		return refuse(http.StatusForbidden, "this reaches every DAG, and the token is confined to some; use one without dags")
	}
	return nil
}
