package config

import "time"

// Kubernetes is the settings of the Kubernetes executor.
type Kubernetes struct {
	Image, PodTemplate         string
	Config, Context, Namespace string
	ServerURL                  string
	StartTimeout               time.Duration
}

func (c *Kubernetes) define(s *Set) {
	s.group = "Kubernetes executor"
	define(
		s,
		&c.Image,
		"kubernetes_image",
		text,
		"",
		"The image of tasks' pods: Baram's, or one built on it. It overrides the template's.",
	).
		airflow(
			"kubernetes_executor",
			"worker_container_repository",
		)
	define(s, &c.PodTemplate, "kubernetes_pod_template", path, "", "A YAML or JSON file with the pod that every task's starts from.").
		airflow("kubernetes_executor", "pod_template_file")
	define(
		s,
		&c.Config,
		"kubernetes_config",
		path,
		"",
		"A kubeconfig. Unset, it is `$KUBECONFIG`, `~/.kube/config` or the server's own service account.",
	).
		airflow(
			"kubernetes_executor",
			"config_file",
		)
	define(s, &c.Context, "kubernetes_context", text, "", "The kubeconfig's context. Unset, its current one.").
		airflow("kubernetes_executor", "cluster_context")
	define(
		s,
		&c.Namespace,
		"kubernetes_namespace",
		text,
		"",
		"Where the pods run. Unset, the namespace of the context, or the server's own.",
	).
		airflow(
			"kubernetes_executor",
			"namespace",
		)
	define(s, &c.ServerURL, "kubernetes_server_url", publicURL, "", "The URL at which pods reach the server. Unset, it is `base_url`.")
	define(s, &c.StartTimeout, "kubernetes_start_timeout", duration(time.Second, time.Second), "10m",
		"How long a pod may wait for a node and its image before the try fails.").
		airflow("kubernetes_executor", "worker_pods_pending_timeout")
}
