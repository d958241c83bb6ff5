"""The names that Airflow 2.11 has under each path of aliases.py.

Generated. In sdk/python, with BARAM_TEST_AIRFLOW2 set as in the Makefile, run: python conformance/test_paths.py
"""

NAMES = {
    "airflow": "AirflowException DAG Dataset PY310 PY311 PY312 PY36 PY37 PY38 PY39 XComArg version",
    "airflow.api": "AirflowConfigException AirflowException conf load_auth",
    "airflow.api.client": "conf get_current_api_client",
    "airflow.api.client.local_client": "AirflowBadRequest Client Pool PoolNotFound get_lineage_api",
    "airflow.api.common.delete_dag": """
        AirflowException DagModel DagNotFound NEW_SESSION ParseImportError SerializedDagModel TaskFail
        TaskInstanceState delete_dag get_sqla_model_classes provide_session""",
    "airflow.api.common.experimental": """
        DagBag DagModel DagNotFound DagRunNotFound TaskNotFound check_and_get_dag check_and_get_dagrun""",
    "airflow.api.common.experimental.delete_dag": """
        AirflowException DagModel DagNotFound NEW_SESSION ParseImportError SerializedDagModel TaskFail
        TaskInstanceState delete_dag get_sqla_model_classes provide_session""",
    "airflow.api.common.experimental.mark_tasks": """
        set_dag_run_state_to_failed set_dag_run_state_to_running set_dag_run_state_to_success set_state""",
    "airflow.api.common.experimental.trigger_dag": """
        DagBag DagModel DagNotFound DagRun DagRunAlreadyExists DagRunState DagRunType NEW_SESSION internal_api_call
        provide_session trigger_dag""",
    "airflow.api.common.mark_tasks": """
        DagRun DagRunState DagRunType NEW_SESSION State SubDagOperator TaskInstance TaskInstanceState _DagRunInfo
        all_subdag_tasks_query exactly_one find_task_relatives get_all_dag_task_query get_execution_dates
        get_run_ids provide_session set_dag_run_state_to_failed set_dag_run_state_to_queued
        set_dag_run_state_to_running set_dag_run_state_to_success set_state verify_dagruns""",
    "airflow.api.common.trigger_dag": """
        DagBag DagModel DagNotFound DagRun DagRunAlreadyExists DagRunState DagRunType NEW_SESSION internal_api_call
        provide_session trigger_dag""",
    "airflow.configuration": """
        AIRFLOW_CONFIG AIRFLOW_HOME AirflowConfigException AirflowConfigParser ConfigModifications
        ConfigOptionsDictType ConfigSectionSourcesType ConfigSourcesType ConfigType DEFAULT_SECRETS_SEARCH_PATH
        ENV_VAR_PREFIX FERNET_KEY SECRET_KEY TEST_DAGS_FOLDER TEST_PLUGINS_FOLDER WEBSERVER_CONFIG WeightRule
        _DEFAULT_CONFIG _TEST_CONFIG as_dict conf create_default_config_parser
        create_provider_config_fallback_defaults ensure_secrets_loaded expand_env_var get get_airflow_config
        get_airflow_home get_all_expansion_variables get_custom_secret_backend getboolean getfloat getint getsection
        has_option import_string initialize_auth_manager initialize_config initialize_secrets_backends
        load_standard_airflow_configuration make_group_other_inaccessible parse_version
        providers_configuration_loaded remove_option retrieve_configuration_description run_command
        secrets_backend_list set write_default_airflow_configuration_if_needed
        write_webserver_configuration_if_needed""",
    "airflow.contrib.hooks": "RemovedInAirflow3Warning add_deprecated_classes",
    "airflow.contrib.operators": "RemovedInAirflow3Warning add_deprecated_classes",
    "airflow.contrib.sensors": "RemovedInAirflow3Warning add_deprecated_classes",
    "airflow.contrib.sensors.bash_sensor": "BashSensor Popen STDOUT TemporaryDirectory gettempdir",
    "airflow.contrib.sensors.file_sensor": "FileSensor",
    "airflow.contrib.sensors.python_sensor": "PythonSensor",
    "airflow.contrib.sensors.weekday_sensor": "DayOfWeekSensor",
    "airflow.datasets": """
        BaseDataset DagDependency Dataset DatasetAlias DatasetAliasEvent DatasetAll DatasetAny NEW_SESSION
        _DatasetAliasCondition _DatasetBooleanCondition _sanitize_uri conf expand_alias_to_datasets
        extract_event_key internal_api_call normalize_noop provide_session""",
    "airflow.datasets.metadata": "DatasetAlias Metadata extract_event_key",
    "airflow.decorators": """
        ProvidersManager TaskDecorator TaskDecoratorCollection bash_task branch_external_python_task branch_task
        branch_virtualenv_task dag external_python_task python_task run_if sensor_task setup setup_task
        short_circuit_task skip_if task task_group teardown teardown_task virtualenv_task""",
    "airflow.decorators.base": """
        BaseOperator DEFAULT_RETRIES DEFAULT_RETRY_DELAY DagContext Dataset DecoratedMappedOperator
        DecoratedOperator DictOfListsExpandInput EXPAND_INPUT_EMPTY ExpandableFactory FParams FReturn
        KNOWN_CONTEXT_KEYS ListOfDictsExpandInput MappedOperator NOTSET OperatorSubclass Pool Task TaskDecorator
        TaskGroupContext TriggerRule XComArg _TaskDecorator coerce_resources coerce_timedelta
        ensure_xcomarg_return_value get_merged_defaults get_unique_task_id is_mappable parse_retries
        prevent_duplicates remove_task_decorator task_decorator_factory warnings""",
    "airflow.decorators.bash": """
        BashOperator Context DecoratedOperator NOTSET TaskDecorator _BashDecoratedOperator bash_task context_merge
        determine_kwargs task_decorator_factory warnings""",
    "airflow.decorators.branch_external_python": """
        BranchExternalPythonOperator _BranchExternalPythonDecoratedOperator _PythonDecoratedOperator
        branch_external_python_task task_decorator_factory""",
    "airflow.decorators.branch_python": """
        BranchPythonOperator _BranchPythonDecoratedOperator _PythonDecoratedOperator branch_task
        task_decorator_factory""",
    "airflow.decorators.branch_virtualenv": """
        BranchPythonVirtualenvOperator _BranchPythonVirtualenvDecoratedOperator _PythonDecoratedOperator
        branch_virtualenv_task task_decorator_factory""",
    "airflow.decorators.condition": "AirflowSkipException Task _TaskDecorator combine_hooks run_if skip_if wrap_skip",
    "airflow.decorators.external_python": """
        ExternalPythonOperator _PythonDecoratedOperator _PythonExternalDecoratedOperator external_python_task
        task_decorator_factory""",
    "airflow.decorators.python": """
        DecoratedOperator PythonOperator _PythonDecoratedOperator python_task task_decorator_factory""",
    "airflow.decorators.python_virtualenv": """
        PythonVirtualenvOperator _PythonDecoratedOperator _PythonVirtualenvDecoratedOperator task_decorator_factory
        virtualenv_task""",
    "airflow.decorators.sensor": """
        DecoratedSensorOperator PythonSensor get_unique_task_id sensor_task task_decorator_factory""",
    "airflow.decorators.setup_teardown": """
        AirflowException BaseOperator ContextWrapper SetupTeardownContext _TaskGroupFactory context_wrapper
        python_task setup_task teardown_task""",
    "airflow.decorators.short_circuit": """
        ShortCircuitOperator _PythonDecoratedOperator _ShortCircuitDecoratedOperator short_circuit_task
        task_decorator_factory""",
    "airflow.decorators.task_group": """
        DAGNode DictOfListsExpandInput ExpandableFactory FParams FReturn ListOfDictsExpandInput MappedArgument
        MappedTaskGroup TaskGroup XComArg _TaskGroupFactory ensure_xcomarg_return_value prevent_duplicates
        task_group task_group_sig""",
    "airflow.exceptions": """
        AirflowBadRequest AirflowClusterPolicyError AirflowClusterPolicySkipDag AirflowClusterPolicyViolation
        AirflowConfigException AirflowDagCycleException AirflowDagDuplicatedIdException AirflowDagInconsistent
        AirflowException AirflowFailException AirflowFileParseException AirflowInternalRuntimeError
        AirflowNotFoundException AirflowOptionalProviderFeatureException AirflowProviderDeprecationWarning
        AirflowRescheduleException AirflowSensorTimeout AirflowSkipException AirflowTaskTerminated
        AirflowTaskTimeout AirflowTimetableInvalid AirflowWebServerTimeout BackfillUnfinished ConnectionNotUnique
        DagCodeNotFound DagConcurrencyLimitReached DagFileExists DagNotFound DagRunAlreadyExists DagRunNotFound
        DeserializingResultError DuplicateTaskIdFound FailStopDagInvalidTriggerRule FileSyntaxError
        InvalidStatsNameException NoAvailablePoolSlot ParamValidationError PodMutationHookException
        PodReconciliationError PoolNotFound RemovedInAirflow3Warning SerializationError TaskAlreadyInTaskGroup
        TaskConcurrencyLimitReached TaskDeferralError TaskDeferred TaskInstanceNotFound TaskNotFound TriggerRule
        UnknownExecutorException UnmappableOperator UnmappableXComLengthPushed UnmappableXComTypePushed
        XComForMappingNotPushed XComNotFound""",
    "airflow.hooks": "add_deprecated_classes",
    "airflow.hooks.base": "BaseHook DiscoverableHook LoggingMixin RemovedInAirflow3Warning",
    "airflow.hooks.base_hook": "BaseHook",
    "airflow.hooks.filesystem": "BaseHook FSHook",
    "airflow.hooks.subprocess": "BaseHook PIPE STDOUT SubprocessHook SubprocessResult working_directory",
    "airflow.io": "ProvidersManager Stats get_fs has_fs import_string",
    "airflow.io.path": """
        LoggingMixin ObjectStoragePath PT TrackingFileWrapper attach default get_hook_lineage_collector stat_result""",
    "airflow.jobs.job": """
        AirflowException ExecutorLoader ID_LEN Job JobPydantic JobState LoggingMixin NEW_SESSION Stats Trace
        UtcDateTime conf convert_camel_to_snake execute_job get_hostname get_listener_manager getuser
        health_check_threshold internal_api_call most_recent_job perform_heartbeat provide_session
        retry_db_transaction run_job span""",
    "airflow.kubernetes": "add_deprecated_classes",
    "airflow.lineage": """
        AUTO LineageBackend PIPELINE_INLETS PIPELINE_OUTLETS apply_lineage conf create_session get_backend
        prepare_lineage""",
    "airflow.lineage.entities": "Column File Table Tag User default_if_none",
    "airflow.lineage.hook": """
        Dataset DatasetLineageInfo HookLineage HookLineageCollector HookLineageReader LoggingMixin NoOpCollector
        ProvidersManager get_hook_lineage_collector""",
    "airflow.listeners": "hookimpl",
    "airflow.macros": """
        Any LC_TIME Locale TYPE_CHECKING add_deprecated_classes annotations datetime datetime_diff_for_humans
        dateutil ds_add ds_format ds_format_locale format_datetime json random time timedelta uuid yaml""",
    "airflow.models": """
        Base BaseOperator BaseOperatorLink Connection DAG DagBag DagModel DagPickle DagRun DagTag DagWarning
        DbCallbackRequest ID_LEN Log MappedOperator Operator Param Pool RenderedTaskInstanceFields SkipMixin SlaMiss
        TaskFail TaskInstance TaskReschedule Trigger Variable XCom clear_task_instances import_all_models""",
    "airflow.models.abstractoperator": """
        AbstractOperator AirflowException ArgNotSet Context DAGNode DEFAULT_EXECUTOR
        DEFAULT_IGNORE_FIRST_DEPENDS_ON_PAST DEFAULT_OWNER DEFAULT_POOL_SLOTS DEFAULT_PRIORITY_WEIGHT DEFAULT_QUEUE
        DEFAULT_RETRIES DEFAULT_RETRY_DELAY DEFAULT_TASK_EXECUTION_TIMEOUT DEFAULT_TRIGGER_RULE
        DEFAULT_WAIT_FOR_PAST_DEPENDS_BEFORE_SKIPPING DEFAULT_WEIGHT_RULE DependencyMixin MAX_RETRY_DELAY
        MappedTaskGroup NOTSET NotFullyPopulated NotMapped RemovedInAirflow3Warning SetupTeardownContext State
        TaskInstanceState TaskStateChangeCallback Templater TriggerRule WeightRule conf db_safe_priority
        exists_query redact with_row_locks""",
    "airflow.models.base": """
        COLLATION_ARGS ID_LEN SQL_ALCHEMY_SCHEMA StringID TaskInstanceDependencies conf get_id_collation_args
        mapper_registry metadata naming_convention""",
    "airflow.models.baseoperator": """
        AbstractOperator AirflowException AttributeRemoved BASEOPERATOR_ARGS_EXPECTED_TYPES BaseOperator
        BaseOperatorLink BaseOperatorMeta Chainable Context DEFAULT_EXECUTOR DEFAULT_IGNORE_FIRST_DEPENDS_ON_PAST
        DEFAULT_OWNER DEFAULT_POOL_SLOTS DEFAULT_PRIORITY_WEIGHT DEFAULT_QUEUE DEFAULT_RETRIES DEFAULT_RETRY_DELAY
        DEFAULT_TASK_EXECUTION_TIMEOUT DEFAULT_TRIGGER_RULE DEFAULT_WAIT_FOR_PAST_DEPENDS_BEFORE_SKIPPING
        DEFAULT_WEIGHT_RULE DagAttributeTypes DependencyMixin EdgeModifier ExecutionCallableRunner ExecutorSafeguard
        FailStopDagInvalidTriggerRule FunctionType MappedTaskUpstreamDep NEW_SESSION NOTSET NotInRetryPeriodDep
        NotPreviouslySkippedDep OperatorPartial ParamsDict Pool PrevDagrunDep PriorityWeightStrategy
        RemovedInAirflow3Warning Resources ScheduleInterval SetupTeardownContext TaskDeferralError TaskDeferred
        TaskInstance TaskPostExecuteHook TaskPreExecuteHook TriggerRule TriggerRuleDep XCOM_RETURN_KEY
        _PartialDescriptor apply_lineage chain chain_linear clear_task_instances coerce_resources coerce_timedelta
        conf context_get_outlet_events cross_downstream fixup_decorator_warning_stack get_merged_defaults local
        parse_retries partial prepare_lineage provide_session redact validate_and_load_priority_weight_strategy
        validate_instance_args validate_key validate_mapping_kwargs warnings""",
    "airflow.models.baseoperatorlink": "BaseOperatorLink",
    "airflow.models.connection": """
        AirflowException AirflowNotFoundException CONN_ID_MAX_LEN Connection ID_LEN LoggingMixin RE_SANITIZE_CONN_ID
        RemovedInAirflow3Warning SecretCache ensure_secrets_loaded get_fernet import_string mask_secret
        parse_netloc_to_hostname prune_dict sanitize_conn_id""",
    "airflow.models.dag": """
        AbstractOperator AirflowDagInconsistent AirflowException ArgNotSet BaseDataset BaseOperator Context
        ContinuousTimetable CronDataIntervalTimetable CronTriggerTimetable DAG DAG_ARGS_EXPECTED_TYPES
        DEFAULT_SCHEDULE_INTERVAL DEFAULT_VIEW_PRESETS DagCode DagContext DagModel DagOwnerAttributes DagParam
        DagPickle DagRun DagRunInfo DagRunState DagRunType DagStateChangeCallback DagTag DataInterval Dataset
        DatasetAlias DatasetAliasModel DatasetAll DatasetDagRunQueue DatasetModel DatasetTriggeredTimetable
        DeltaDataIntervalTimetable DuplicateTaskIdFound EdgeInfoType ExecutorLoader FAB_VERSION
        FailStopDagInvalidTriggerRule InconsistentDataInterval Interval LocalFilesystemBackend LogTemplate
        LoggingMixin NEW_SESSION NOTSET NullTimetable ORIENTATION_PRESETS OnceTimetable ParamValidationError
        ParamsDict RUN_ID_REGEX RemovedInAirflow3Warning SLAMissCallback STATICA_HACK ScheduleArg ScheduleInterval
        ScheduleIntervalArg State Stats StringID TAG_MAX_LEN TaskDeferred TaskInstance TaskInstanceKey
        TaskInstanceState TaskNotFound TaskStateChangeCallback TimeRestriction Timetable TriggerRule
        UnknownExecutorException UtcDateTime airflow_conf at_most_one check_cycle clear_task_instances
        create_timetable cron_presets dag dataset_manager exactly_one fixup_decorator_warning_stack func
        get_dataset_triggered_next_run_info get_last_dagrun internal_api_call lock_rows provide_session run_job
        secrets_backend_list tuple_in_condition utils_date_range validate_instance_args validate_key with_row_locks""",
    "airflow.models.dagbag": """
        AirflowClusterPolicyError AirflowClusterPolicySkipDag AirflowClusterPolicyViolation AirflowDagCycleException
        AirflowDagDuplicatedIdException AirflowException AirflowTaskTimeout DagBag DagPriorityParsingRequest
        FileLoadStat LoggingMixin MAX_DB_RETRIES NEW_SESSION NOTSET RemovedInAirflow3Warning Stats
        capture_with_reraise check_cycle conf correct_maybe_zipped generate_md5_hash get_docs_url
        get_listener_manager get_unique_dag_module_name list_py_file_paths might_contain_dag provide_session
        run_with_db_retries timeout""",
    "airflow.models.dagrun": """
        AirflowException DagCallbackRequest DagRun DagRunNote DagRunState DagRunType DepContext Log LogTemplate
        LogTemplateDataClass LoggingMixin NEW_SESSION NOTSET NotFullyPopulated NotMapped RUN_ID_REGEX
        RemovedInAirflow3Warning SCHEDULEABLE_STATES State Stats StringID TI TISchedulingDecision TaskInstanceState
        TaskNotFound Trace UtcDateTime airflow_conf chunks datetime_to_nano func get_listener_manager
        internal_api_call is_container nulls_first provide_session prune_dict tuple_in_condition with_row_locks""",
    "airflow.models.dataset": """
        DagScheduleDatasetAliasReference DagScheduleDatasetReference Dataset DatasetAlias DatasetAliasModel
        DatasetDagRunQueue DatasetEvent DatasetModel StringID TaskOutletDatasetReference UtcDateTime
        alias_association_table association_table dataset_alias_dataset_event_assocation_table""",
    "airflow.models.log": "Log StringID UtcDateTime",
    "airflow.models.mappedoperator": """
        AbstractOperator AirflowException DEFAULT_EXECUTOR DEFAULT_IGNORE_FIRST_DEPENDS_ON_PAST DEFAULT_OWNER
        DEFAULT_POOL_SLOTS DEFAULT_PRIORITY_WEIGHT DEFAULT_QUEUE DEFAULT_RETRIES DEFAULT_RETRY_DELAY
        DEFAULT_TRIGGER_RULE DEFAULT_WAIT_FOR_PAST_DEPENDS_BEFORE_SKIPPING DEFAULT_WEIGHT_RULE DagAttributeTypes
        DictOfListsExpandInput ListOfDictsExpandInput MappedOperator MappedTaskIsExpanded NOTSET NotMapped
        OperatorPartial Pool PriorityWeightStrategy StartTriggerArgs UnmappableOperator ValidationSource
        XCOM_RETURN_KEY context_update_for_unmapped ensure_xcomarg_return_value get_current_task_instance_session
        is_container is_mappable prevent_duplicates validate_and_load_priority_weight_strategy
        validate_mapping_kwargs""",
    "airflow.models.operator": "BaseOperator MappedOperator Operator",
    "airflow.models.param": """
        AirflowException ArgNotSet DagParam NOTSET Param ParamValidationError ParamsDict RemovedInAirflow3Warning
        ResolveMixin process_params""",
    "airflow.models.pool": """
        AirflowException EXECUTION_STATES NEW_SESSION Pool PoolNotFound PoolStats TaskInstanceState exists_query
        func provide_session with_row_locks""",
    "airflow.models.renderedtifields": """
        NEW_SESSION RenderedTaskInstanceFields StringID TaskInstanceDependencies conf get_serialized_template_fields
        internal_api_call provide_session retry_db_transaction serialize_template_field""",
    "airflow.models.serialized_dag": """
        COMPRESS_SERIALIZED_DAGS DagCode DagDependency DagModel DagRun ID_LEN MIN_SERIALIZED_DAG_UPDATE_INTERVAL
        NEW_SESSION SerializedDAG SerializedDagModel TaskNotFound UtcDateTime func internal_api_call md5
        provide_session""",
    "airflow.models.skipmixin": """
        AirflowException GeneratorType LoggingMixin NEW_SESSION RemovedInAirflow3Warning SkipMixin TaskInstance
        TaskInstanceState XCOM_SKIPMIXIN_FOLLOWED XCOM_SKIPMIXIN_KEY XCOM_SKIPMIXIN_SKIPPED internal_api_call
        provide_session tuple_in_condition""",
    "airflow.models.slamiss": "COLLATION_ARGS ID_LEN SlaMiss UtcDateTime",
    "airflow.models.taskfail": "StringID TaskFail TaskInstanceDependencies UtcDateTime",
    "airflow.models.taskinstance": """
        AirflowException AirflowFailException AirflowRescheduleException AirflowSensorTimeout AirflowSkipException
        AirflowTaskTerminated AirflowTaskTimeout AttributeRemoved ConnectionAccessor Context DagBag DagRunNotFound
        DagRunState Dataset DatasetAlias DatasetAliasModel DatasetModel DepContext ExecutionCallableRunner
        ExecutorConfigType ExtendedJSON InletEventsAccessors InternalApiConfig JobState LazyXComSelectSequence Log
        LoggingMixin MappedTaskGroup NEW_SESSION NO_VALUE OutletEventAccessors PAST_DEPENDS_MET REQUEUEABLE_DEPS
        RUNNING_DEPS RemovedInAirflow3Warning STATICA_HACK SandboxedEnvironment Sentry SimpleTaskInstance State
        Stats StringID TR TaskDeferralError TaskDeferred TaskFail TaskInstance TaskInstanceDependencies
        TaskInstanceKey TaskInstanceNote TaskInstanceState TaskInstanceStateType TaskMap TaskReschedule
        TaskReturnCode Trace UnmappableXComLengthPushed UnmappableXComTypePushed UtcDateTime VariableAccessor
        XCOM_RETURN_KEY XCom XComForMappingNotPushed clear_task_instances conf context_get_outlet_events
        context_merge context_to_airflow_vars create_session dataset_manager func get_hostname get_listener_manager
        get_serialized_template_fields getuser integrate_macros_plugins internal_api_call process_params
        provide_session prune_dict render_template_to_string run_with_db_retries send_email set_current_context
        set_current_task_instance_session task_instance_mutation_hook timeout timer_unit_consistency
        tuple_in_condition with_row_locks""",
    "airflow.models.taskinstancekey": "TaskInstanceKey",
    "airflow.models.taskmixin": "AirflowException DAGNode DependencyMixin NOTSET RemovedInAirflow3Warning TaskMixin",
    "airflow.models.taskreschedule": """
        COLLATION_ARGS ID_LEN NEW_SESSION RemovedInAirflow3Warning TaskInstanceDependencies TaskReschedule
        UtcDateTime provide_session""",
    "airflow.models.variable": """
        ID_LEN LoggingMixin MetastoreBackend SecretCache Variable ensure_secrets_loaded get_fernet internal_api_call
        mask_secret provide_session""",
    "airflow.models.xcom": """
        BaseXCom COLLATION_ARGS ID_LEN LazySelectSequence LazyXComSelectSequence LoggingMixin MAX_XCOM_SIZE
        NEW_SESSION RemovedInAirflow3Warning TaskInstanceDependencies UtcDateTime XCOM_RETURN_KEY XCom XComDecoder
        XComEncoder conf exactly_one internal_api_call is_container provide_session resolve_xcom_backend""",
    "airflow.models.xcom_arg": """
        AbstractOperator AirflowException ArgNotSet ConcatXComArg DependencyMixin MapCallables MapXComArg
        MappedOperator NEW_SESSION NOTSET PlainXComArg ResolveMixin SetupTeardownContext State TaskInstance
        TriggerRule XCOM_RETURN_KEY XComArg XComNotFound ZipXComArg _ConcatResult _MapResult _ZipResult
        deserialize_xcom_arg exists_query func internal_api_call provide_session serialize_xcom_arg""",
    "airflow.notifications.basenotifier": "BaseNotifier Templater context_merge",
    "airflow.operators": "add_deprecated_classes",
    "airflow.operators.bash": """
        AirflowException AirflowSkipException ArgNotSet BaseOperator BashOperator RemovedInAirflow3Warning
        SubprocessHook SubprocessResult context_to_airflow_vars warnings working_directory""",
    "airflow.operators.bash_operator": "BashOperator",
    "airflow.operators.branch": "BaseBranchOperator BaseOperator BranchMixIn SkipMixin",
    "airflow.operators.branch_operator": "BaseBranchOperator",
    "airflow.operators.dagrun_operator": "TriggerDagRunLink TriggerDagRunOperator",
    "airflow.operators.datetime": """
        AirflowException BaseBranchOperator BranchDateTimeOperator RemovedInAirflow3Warning target_times_as_dates
        warnings""",
    "airflow.operators.dummy": "DummyOperator EmptyOperator",
    "airflow.operators.dummy_operator": "DummyOperator EmptyOperator",
    "airflow.operators.email": "BaseOperator EmailOperator send_email",
    "airflow.operators.email_operator": "EmailOperator",
    "airflow.operators.empty": "BaseOperator EmptyOperator",
    "airflow.operators.latest_only": "BaseBranchOperator LatestOnlyOperator",
    "airflow.operators.latest_only_operator": "LatestOnlyOperator",
    "airflow.operators.python": """
        AirflowConfigException AirflowException AirflowSkipException BaseOperator BranchExternalPythonOperator
        BranchMixIn BranchPythonOperator BranchPythonVirtualenvOperator DeserializingResultError
        ExecutionCallableRunner ExternalPythonOperator KeywordParameters PythonOperator PythonVirtualenvOperator
        RemovedInAirflow3Warning ShortCircuitOperator SkipMixin Variable _BasePythonVirtualenvOperator
        _PythonVersionInfo context_copy_partial context_get_outlet_events context_merge execute_in_subprocess
        get_current_context get_unique_dag_module_name is_venv_installed prepare_virtualenv task warnings
        write_python_script""",
    "airflow.operators.python_operator": """
        BranchPythonOperator PythonOperator PythonVirtualenvOperator ShortCircuitOperator""",
    "airflow.operators.smooth": "BaseOperator SmoothOperator",
    "airflow.operators.subdag": """
        AirflowException BaseSensorOperator DagContext DagRun DagRunState DagRunType InternalApiConfig NEW_SESSION
        Pool RemovedInAirflow3Warning SkippedStatePropagationOptions SubDagOperator TaskInstance
        TaskInstanceNotFound TaskInstanceState create_session get_task_instance provide_session""",
    "airflow.operators.subdag_operator": "SkippedStatePropagationOptions SubDagOperator",
    "airflow.operators.trigger_dagrun": """
        AirflowException AirflowSkipException BaseOperator BaseOperatorLink DagBag DagModel DagNotFound DagRun
        DagRunAlreadyExists DagRunState DagRunType DagStateTrigger InternalApiConfig RemovedInAirflow3Warning
        TriggerDagRunLink TriggerDagRunOperator XCOM_LOGICAL_DATE_ISO XCOM_RUN_ID XCom build_airflow_url_with_query
        conf provide_session trigger_dag warnings""",
    "airflow.operators.weekday": "BaseBranchOperator BranchDayOfWeekOperator RemovedInAirflow3Warning WeekDay warnings",
    "airflow.plugins_manager": """
        AirflowPlugin AirflowPluginException AirflowPluginSource EntryPointSource PLUGINS_ATTRIBUTES_TO_DUMP
        PluginsDirectorySource PriorityWeightStrategy admin_views airflow_priority_weight_strategies conf
        ensure_plugins_loaded entry_points_with_dist executors_modules find_path_from_directory
        flask_appbuilder_menu_links flask_appbuilder_views flask_blueprints get_plugin_info
        global_operator_extra_links hook_lineage_reader_classes import_errors import_string
        initialize_extra_operators_links_plugins initialize_hook_lineage_readers_plugins
        initialize_priority_weight_strategy_plugins initialize_ti_deps_plugins initialize_timetables_plugins
        initialize_web_ui_plugins integrate_executor_plugins integrate_listener_plugins integrate_macros_plugins
        is_valid_plugin load_entrypoint_plugins load_plugins_from_plugin_directory load_providers_plugins
        loaded_plugins macros_modules make_module menu_links operator_extra_links plugins
        priority_weight_strategy_classes qualname register_plugin registered_hooks registered_operator_link_classes
        registered_ti_dep_classes timetable_classes""",
    "airflow.policies": """
        DefaultPolicy dag_policy get_airflow_context_vars get_dagbag_import_timeout hookimpl local_settings_hookspec
        make_plugin_from_local_settings pod_mutation_hook task_instance_mutation_hook task_policy""",
    "airflow.secrets": "BaseSecretsBackend DEFAULT_SECRETS_SEARCH_PATH",
    "airflow.secrets.base_secrets": "BaseSecretsBackend RemovedInAirflow3Warning",
    "airflow.secrets.environment_variables": """
        BaseSecretsBackend CONN_ENV_PREFIX EnvironmentVariablesBackend RemovedInAirflow3Warning VAR_ENV_PREFIX""",
    "airflow.secrets.local_filesystem": """
        AirflowException AirflowFileParseException BaseSecretsBackend COMMENT_PATTERN ConnectionNotUnique
        FILE_PARSERS FileSyntaxError LocalFilesystemBackend LoggingMixin RemovedInAirflow3Warning
        get_connection_parameter_names load_connections load_connections_dict load_variables""",
    "airflow.secrets.metastore": """
        BaseSecretsBackend MetastoreBackend NEW_SESSION RemovedInAirflow3Warning internal_api_call provide_session""",
    "airflow.security.kerberos": """
        KerberosMode NEED_KRB181_WORKAROUND conf detect_conf_var get_hostname get_kerberos_principle
        perform_krb181_workaround renew_from_kt run""",
    "airflow.sensors": "add_deprecated_classes",
    "airflow.sensors.base": """
        AirflowException AirflowFailException AirflowRescheduleException AirflowSensorTimeout AirflowSkipException
        AirflowTaskTimeout BaseOperator BaseSensorOperator ExecutorLoader InternalApiConfig NEW_SESSION
        PokeReturnValue ReadyToRescheduleDep SkipMixin TaskDeferralError TaskReschedule apply_defaults conf
        internal_api_call poke_mode_only provide_session""",
    "airflow.sensors.base_sensor_operator": "BaseSensorOperator",
    "airflow.sensors.bash": "AirflowFailException BaseSensorOperator BashSensor PIPE STDOUT",
    "airflow.sensors.date_time": """
        BaseSensorOperator DateTimeSensor DateTimeSensorAsync DateTimeTrigger StartTriggerArgs""",
    "airflow.sensors.date_time_sensor": "DateTimeSensor",
    "airflow.sensors.external_task": """
        AirflowException AirflowSkipException BaseOperatorLink BaseSensorOperator DagBag DagModel EmptyOperator
        ExternalDagLink ExternalTaskMarker ExternalTaskSensor ExternalTaskSensorLink NEW_SESSION
        RemovedInAirflow3Warning State TaskInstance TaskInstanceState WorkflowTrigger build_airflow_url_with_query
        conf correct_maybe_zipped provide_session warnings""",
    "airflow.sensors.external_task_sensor": "ExternalTaskMarker ExternalTaskSensor ExternalTaskSensorLink",
    "airflow.sensors.filesystem": """
        AirflowException BaseSensorOperator FSHook FileSensor FileTrigger StartTriggerArgs conf""",
    "airflow.sensors.python": "BaseSensorOperator PokeReturnValue PythonSensor context_merge determine_kwargs",
    "airflow.sensors.time_delta": """
        AirflowSkipException BaseSensorOperator DateTimeTrigger TimeDeltaSensor TimeDeltaSensorAsync""",
    "airflow.sensors.time_delta_sensor": "TimeDeltaSensor",
    "airflow.sensors.time_sensor": "BaseSensorOperator DateTimeTrigger StartTriggerArgs TimeSensor TimeSensorAsync",
    "airflow.sensors.weekday": "BaseSensorOperator DayOfWeekSensor RemovedInAirflow3Warning WeekDay warnings",
    "airflow.serialization.serde": """
        CACHE CLASSNAME DATA DEFAULT_VERSION MAX_RECURSION_DEPTH OLD_DATA OLD_DICT OLD_SOURCE OLD_TYPE S SCHEMA_ID
        Stats U VERSION conf decode deserialize encode import_string iter_namespace qualname serialize""",
    "airflow.serialization.serialized_objects": """
        AirflowException ArgNotSet AttributeRemoved BaseDataset BaseOperator BaseSerialization BaseTrigger
        Connection ConnectionAccessor Context DAG DAGS_FOLDER DAT DagCallbackRequest DagDependency DagModel
        DagModelPydantic DagRun DagRunPydantic Dataset DatasetAlias DatasetAll DatasetAny DatasetPydantic
        DependencyDetector EXPAND_INPUT_EMPTY Encoding Job JobPydantic LazySelectSequence LogTemplate
        LogTemplatePydantic MappedOperator MappedTaskGroup NOTSET OutletEventAccessor OutletEventAccessors Param
        ParamsDict PriorityWeightStrategy ProvidersManager RemovedInAirflow3Warning Resources SerializationError
        SerializedBaseOperator SerializedDAG SimpleTaskInstance SlaCallbackRequest StartTriggerArgs
        TaskCallbackRequest TaskDeferred TaskGroup TaskGroupSerialization TaskInstance TaskInstanceKey
        TaskInstancePydantic Trigger TriggerPydantic VariableAccessor XComArg _DatasetAliasCondition _ExpandInputRef
        _PriorityWeightStrategyNotRegistered _TimetableNotRegistered _XComRef add_pydantic_class_type_mapping
        airflow_priority_weight_strategies airflow_priority_weight_strategies_classes conf create_expand_input
        create_timetable decode_dataset_condition decode_outlet_event_accessor decode_priority_weight_strategy
        decode_relativedelta decode_start_trigger_args decode_timetable decode_timezone deserialize_xcom_arg
        encode_dataset_condition encode_outlet_event_accessor encode_priority_weight_strategy encode_relativedelta
        encode_start_trigger_args encode_timetable encode_timezone from_timestamp get_docs_url get_map_type_key
        get_operator_extra_links get_python_source import_string load_dag_schema parse_timezone qualname
        serialize_template_field serialize_xcom_arg warnings""",
    "airflow.settings": """
        AIRFLOW_DB_UTILS_PATH AIRFLOW_HOME AIRFLOW_MODELS_BASEOPERATOR_PATH AIRFLOW_MODELS_DAG_PATH
        AIRFLOW_MOVED_TABLE_PREFIX AIRFLOW_PATH AIRFLOW_SETTINGS_PATH AIRFLOW_TESTS_PATH AIRFLOW_UTILS_SESSION_PATH
        ALLOW_FUTURE_EXEC_DATES AirflowInternalRuntimeError CAN_FORK CHECK_SLAS COMPRESS_SERIALIZED_DAGS
        DAEMON_UMASK DAGS_FOLDER DASHBOARD_UIALERTS DEFAULT_ENGINE_ARGS DONOT_MODIFY_HANDLERS
        EXECUTE_TASKS_NEW_PYTHON_INTERPRETER GUNICORN_WORKER_READY_PREFIX HEADER HIDE_SENSITIVE_VAR_CONN_FIELDS
        IS_EXECUTOR_CONTAINER IS_K8S_EXECUTOR_POD IS_K8S_OR_K8SCELERY_EXECUTOR KILOBYTE LAZY_LOAD_PLUGINS
        LAZY_LOAD_PROVIDERS LOGGING_CLASS_PATH LOGGING_LEVEL LOG_FORMAT MASK_SECRETS_IN_LOGS MEGABYTE
        MIN_SERIALIZED_DAG_FETCH_INTERVAL MIN_SERIALIZED_DAG_UPDATE_INTERVAL PLUGINS_FOLDER POLICY_PLUGIN_MANAGER
        RemovedInAirflow3Warning SIMPLE_LOG_FORMAT SQL_ALCHEMY_CONN STATE_COLORS Session SkipDBTestsSession State
        TIMEZONE TracebackSession TracebackSessionForTests USE_JOB_SCHEDULE WEBSERVER_CONFIG WEB_COLORS
        airflow_version conf configure_action_logging configure_adapters configure_logging configure_orm
        configure_policy_plugin_manager configure_vars custom_show_warning dag_policy dispose_orm engine
        force_traceback_session_for_untrusted_components get_airflow_context_vars get_cleaned_traceback
        get_dagbag_import_timeout get_session_lifetime_config import_local_settings initialize is_sqlalchemy_v1
        load_policy_plugins local_timezone original_show_warning parse_timezone pod_mutation_hook
        prepare_engine_args prepare_syspath_for_config_and_plugins prepare_syspath_for_dags_folder reconfigure_orm
        replace_showwarning run_providers_custom_runtime_checks setup_event_handlers task_instance_mutation_hook
        task_policy tz utc validate_session""",
    "airflow.stats": "NoStatsLogger Stats _Stats conf",
    "airflow.task.priority_strategy": """
        AirflowException PriorityWeightStrategy _AbsolutePriorityWeightStrategy _DownstreamPriorityWeightStrategy
        _UpstreamPriorityWeightStrategy airflow_priority_weight_strategies
        airflow_priority_weight_strategies_classes validate_and_load_priority_weight_strategy""",
    "airflow.timetables._cron": """
        AirflowTimetableInvalid CronMixin convert_to_utc cron_presets make_aware make_naive parse_timezone""",
    "airflow.timetables._delta": "AirflowTimetableInvalid DeltaMixin convert_to_utc",
    "airflow.timetables.base": "BaseDataset DagRunInfo DataInterval TimeRestriction Timetable _NullDataset",
    "airflow.timetables.datasets": """
        AirflowTimetableInvalid BaseDataset DagRunType DatasetAll DatasetOrTimeSchedule DatasetTriggeredSchedule""",
    "airflow.timetables.events": "DagRunInfo DataInterval EventsTimetable Timetable",
    "airflow.timetables.interval": """
        CronDataIntervalTimetable CronMixin DagRunInfo DataInterval Delta DeltaDataIntervalTimetable DeltaMixin
        Timetable _DataIntervalTimetable coerce_datetime utcnow""",
    "airflow.timetables.simple": """
        ContinuousTimetable DagRunInfo DataInterval DatasetAlias DatasetTriggeredTimetable NullTimetable
        OnceTimetable Timetable _DatasetAliasCondition _TrivialTimetable""",
    "airflow.timetables.trigger": """
        CronMixin CronTriggerTimetable DagRunInfo DataInterval DeltaMixin DeltaTriggerTimetable Timetable
        _TriggerTimetable coerce_datetime utcnow""",
    "airflow.traces": "NO_TRACE_ID TRACEPARENT TRACESTATE",
    "airflow.traces.tracer": """
        EMPTY_CTX EMPTY_SPAN EmptyContext EmptySpan EmptyTrace Trace Tracer _Trace conf gen_context
        gen_links_from_kv_list span""",
    "airflow.triggers.base": """
        BaseTaskEndEvent BaseTrigger DatabaseCallbackSink LoggingMixin NEW_SESSION SimpleTaskInstance
        StartTriggerArgs TaskCallbackRequest TaskFailedEvent TaskInstanceState TaskSkippedEvent TaskSuccessEvent
        TriggerEvent provide_session""",
    "airflow.triggers.external_task": """
        BaseTrigger DagRun DagStateTrigger NEW_SESSION RemovedInAirflow3Warning TaskInstance TaskInstanceState
        TaskStateTrigger TriggerEvent WorkflowTrigger func provide_session utcnow""",
    "airflow.triggers.file": "BaseTrigger FileTrigger TriggerEvent",
    "airflow.triggers.temporal": "BaseTrigger DateTimeTrigger TaskSuccessEvent TimeDeltaTrigger TriggerEvent",
    "airflow.triggers.testing": "BaseTrigger FailureTrigger SuccessTrigger TriggerEvent",
    "airflow.utils.context": """
        AirflowContextDeprecationWarning ConnectionAccessor Context Dataset DatasetAlias DatasetAliasEvent
        DatasetAliasModel DatasetEvent DatasetModel InletEventsAccessors KNOWN_CONTEXT_KEYS
        LazyDatasetEventSelectSequence LazySelectSequence NOTSET OutletEventAccessor OutletEventAccessors
        RemovedInAirflow3Warning VariableAccessor context_copy_partial context_get_outlet_events context_merge
        context_update_for_unmapped extract_event_key lazy_mapping_from_context""",
    "airflow.utils.dag_cycle_tester": """
        AirflowDagCycleException CYCLE_DONE CYCLE_IN_PROGRESS CYCLE_NEW RemovedInAirflow3Warning check_cycle
        test_cycle""",
    "airflow.utils.dag_parsing_context": "AirflowParsingContext get_parsing_context",
    "airflow.utils.dates": """
        RemovedInAirflow3Warning TimeUnit cron_presets date_range datetime_to_nano days_ago infer_time_unit
        parse_execution_date round_time scale_time_units""",
    "airflow.utils.db": """
        AirflowException DBLocks LazySelectSequence NEW_SESSION add_default_pool_if_not_exists bootstrap_dagbag
        check check_and_run_migrations check_bad_references check_conn_id_duplicates check_conn_type_null
        check_migrations check_query_exists check_run_id_null check_table_for_duplicates check_username_duplicates
        compare_server_default compare_type conf create_default_connections create_global_lock create_session
        downgrade drop_airflow_models drop_airflow_moved_tables drop_flask_session_table exists_query func
        get_current_task_instance_session get_query_count get_sqla_model_classes import_all_models initdb merge_conn
        print_happy_cat provide_session reflect_tables resetdb synchronize_log_template upgradedb""",
    "airflow.utils.decorators": """
        RemovedInAirflow3Warning apply_defaults fixup_decorator_warning_stack remove_task_decorator""",
    "airflow.utils.edgemodifier": "DAGNode DependencyMixin EdgeModifier Label TaskGroup",
    "airflow.utils.email": """
        AirflowConfigException AirflowException RemovedInAirflow3Warning build_mime_message conf
        get_email_address_list send_email send_email_smtp send_mime_email""",
    "airflow.utils.file": """
        COMMENT_PATTERN MODIFIED_DAG_MODULE_NAME RemovedInAirflow3Warning TemporaryDirectory ZIP_REGEX
        _GlobIgnoreRule _IgnoreRule _RegexpIgnoreRule conf correct_maybe_zipped find_dag_file_paths
        find_path_from_directory get_unique_dag_module_name iter_airflow_imports list_py_file_paths
        might_contain_dag might_contain_dag_via_default_heuristic mkdirs open_maybe_zipped""",
    "airflow.utils.hashlib_wrapper": "md5",
    "airflow.utils.helpers": """
        AirflowException CAMELCASE_TO_SNAKE_CASE_REGEX GROUP_KEY_REGEX KEY_REGEX NOTSET RemovedInAirflow3Warning S
        alchemy_to_dict as_flattened_list as_tuple ask_yesno at_most_one build_airflow_url_with_query chain chunks
        conf convert_camel_to_snake cross_downstream exactly_one import_string is_container merge_dicts
        parse_template_string partition prevent_duplicates prompt_with_timeout prune_dict reduce_in_chunks
        render_log_filename render_template render_template_as_native render_template_to_string validate_group_key
        validate_instance_args validate_key""",
    "airflow.utils.json": """
        AirflowJsonEncoder AirflowJsonProvider CLASSNAME DATA SCHEMA_ID WebEncoder XComDecoder XComEncoder
        convert_to_utc deserialize is_naive serialize""",
    "airflow.utils.log": "add_deprecated_classes",
    "airflow.utils.log.logging_mixin": """
        ANSI_ESCAPE ExternalLoggingMixin LoggingMixin RedirectStdHandler SetContextPropagate StreamLogWriter
        remove_escape_codes set_context""",
    "airflow.utils.log.secrets_masker": """
        DEFAULT_SENSITIVE_FIELDS Redactable Redacted RedactedIO SECRETS_TO_SKIP_MASKING_FOR_TESTS SecretsMasker
        get_sensitive_variables_fields mask_secret redact should_hide_value_for_key""",
    "airflow.utils.mixins": "MultiprocessingStartMethodMixin ResolveMixin conf",
    "airflow.utils.module_loading": "import_string iter_namespace qualname",
    "airflow.utils.net": "conf get_host_ip_address get_hostname getfqdn",
    "airflow.utils.operator_helpers": """
        AIRFLOW_VAR_NAME_FORMAT_MAPPING Context DEFAULT_FORMAT_PREFIX ENV_VAR_FORMAT_PREFIX ExecutionCallableRunner
        KeywordParameters R context_to_airflow_vars determine_kwargs lazy_mapping_from_context make_kwargs_callable""",
    "airflow.utils.platform": "IS_WINDOWS get_airflow_git_version getuser is_terminal_support_colors is_tty",
    "airflow.utils.process_utils": """
        AirflowException DEFAULT_TIME_TO_WAIT_AFTER_SIGTERM IS_WINDOWS check_if_pidfile_process_is_running conf
        execute_in_subprocess execute_in_subprocess_with_kwargs execute_interactive kill_child_processes_by_pids
        patch_environ reap_process_group set_new_process_group""",
    "airflow.utils.python_virtualenv": """
        execute_in_subprocess prepare_virtualenv remove_task_decorator write_python_script""",
    "airflow.utils.session": """
        InternalApiConfig NEW_SESSION PS RT SASession TracebackSession TracebackSessionForTests create_session
        find_session_idx provide_session""",
    "airflow.utils.sqlalchemy": """
        CommitProhibitorGuard Encoding ExecutorConfigType ExtendedJSON Interval USE_ROW_LEVEL_LOCKING UtcDateTime
        conf ensure_pod_is_valid_after_unpickling get_orm_mapper is_lock_not_available_error is_sqlalchemy_v1
        lock_rows make_naive nulls_first nullsfirst prohibit_commit sanitize_for_serialization tuple_in_condition
        tuple_not_in_condition utc with_row_locks""",
    "airflow.utils.state": "DagRunState JobState State TaskInstanceState",
    "airflow.utils.strings": "TRUE_LIKE_VALUES get_random_string to_boolean",
    "airflow.utils.task_group": """
        AirflowDagCycleException AirflowException DAGNode DagAttributeTypes DuplicateTaskIdFound MappedTaskGroup
        TASKGROUP_ARGS_EXPECTED_TYPES TaskAlreadyInTaskGroup TaskGroup TaskGroupContext TriggerRule
        task_group_to_dict validate_group_key validate_instance_args""",
    "airflow.utils.template": "LiteralValue literal",
    "airflow.utils.timeout": "AirflowTaskTimeout IS_WINDOWS LoggingMixin TimeoutPosix TimeoutWindows timeout",
    "airflow.utils.timezone": """
        coerce_datetime convert_to_utc datetime from_timestamp is_localized is_naive local_timezone make_aware
        make_naive parse parse_timezone td_format utc utc_epoch utcnow""",
    "airflow.utils.trigger_rule": "TriggerRule",
    "airflow.utils.types": "ArgNotSet AttributeRemoved DagRunType EdgeInfoType NOTSET",
    "airflow.utils.weekday": "WeekDay",
    "airflow.utils.weight_rule": "DB_SAFE_MAXIMUM DB_SAFE_MINIMUM WeightRule db_safe_priority",
    "airflow.utils.xcom": "MAX_XCOM_SIZE XCOM_RETURN_KEY",
    "airflow.utils.yaml": "dump safe_load",
    "airflow.version": "version",
}
