// Package kube is the little of Kubernetes that the executor and the kubernetes_pod operator share: making, watching and
// deleting pods.
//
// It keeps to client-go's untyped parts. The typed clients would register every API group at each start of Baram,
// whether or not it has a cluster.
package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strconv"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // For a kubeconfig with auth-provider: oidc.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
)

const requestTimeout = 30 * time.Second

// Cluster says which cluster to use, and where in it. With nothing set it is found as kubectl finds it: by $KUBECONFIG,
// ~/.kube/config, or the pod's own service account.
type Cluster struct {
	// Config is the text of a kubeconfig, and File the path of one.
	Config, File       string
	Context, Namespace string
	// InCluster takes the pod's own service account, whatever kubeconfig there is.
	InCluster bool
}

// Client works in one namespace.
type Client struct {
	Namespace string
	rest      *rest.RESTClient
}

var adoptLog = sync.OnceFunc(func() { klog.SetSlogLogger(slog.Default()) })

// Connect reads the configuration. It does not reach the cluster.
func Connect(cluster Cluster) (*Client, error) {
	adoptLog()
	rules, overrides := clientcmd.NewDefaultClientConfigLoadingRules(), &clientcmd.ConfigOverrides{CurrentContext: cluster.Context}
	rules.ExplicitPath = cluster.File
	if cluster.InCluster {
		rules = &clientcmd.ClientConfigLoadingRules{}
	}
	source := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
	if cluster.Config != "" {
		parsed, err := clientcmd.Load([]byte(cluster.Config))
		if err != nil {
			return nil, fmt.Errorf("read the kubeconfig: %w", err)
		}
		source = clientcmd.NewDefaultClientConfig(*parsed, overrides)
	}
	config, err := source.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("there is no Kubernetes cluster to use: run Baram in one, or give it a kubeconfig")
	} else if err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	namespace, _, err := source.Namespace()
	if err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	if config.AuthConfigPersister == nil {
		config.AuthConfigPersister = keepInMemory{}
	}
	config = dynamic.ConfigFor(config)
	config.GroupVersion, config.UserAgent = &schema.GroupVersion{}, "baram"
	config.QPS = -1 // The cluster has its own fair queues, and the default of 5 a second would hold a fan-out up.
	client := &Client{Namespace: cmp.Or(cluster.Namespace, namespace)}
	client.rest, err = rest.UnversionedRESTClientFor(config)
	return client, err
}

// keepInMemory stands for the file in which a refreshed OIDC token is saved, when the kubeconfig is not from a file.
type keepInMemory struct{}

func (keepInMemory) Persist(map[string]string) error { return nil }

func (c *Client) request(verb, resource string) *rest.Request {
	return c.rest.Verb(verb).AbsPath("/api/v1").Namespace(c.Namespace).Resource(resource)
}

func send[T any](ctx context.Context, request *rest.Request) (answer T, err error) {
	result := request.Timeout(requestTimeout).Do(ctx)
	if err := result.Error(); err != nil {
		return answer, err
	}
	body, _ := result.Raw()
	return answer, json.Unmarshal(body, &answer)
}

// create is strict, so that a misspelt field is an error and not a limit that silently does not apply.
func (c *Client) create(ctx context.Context, resource, kind string, manifest Manifest) (Pod, error) {
	body, err := json.Marshal(Merge(manifest, Manifest{"apiVersion": "v1", "kind": kind, "metadata": Manifest{"namespace": c.Namespace}}))
	if err != nil {
		return Pod{}, err
	}
	return send[Pod](
		ctx,
		c.request("POST", resource).Param("fieldValidation", "Strict").SetHeader("Content-Type", "application/json").Body(body),
	)
}

// CreatePod may be repeated: if the name is taken, it returns the pod that has it.
func (c *Client) CreatePod(ctx context.Context, name string, manifest Manifest) (Pod, error) {
	pod, err := c.create(ctx, "pods", "Pod", Merge(manifest, Manifest{"metadata": Manifest{"name": name}}))
	if apierrors.IsAlreadyExists(err) {
		return c.Pod(ctx, name)
	}
	return pod, err
}

// CreateSecret gives a pod a secret of its own name, which the cluster deletes along with it. It may be repeated.
func (c *Client) CreateSecret(ctx context.Context, owner Pod, files map[string]string) error {
	_, err := c.create(ctx, "secrets", "Secret", Manifest{
		"metadata": Manifest{
			"name": owner.Name, "ownerReferences": []any{Manifest{"apiVersion": "v1", "kind": "Pod", "name": owner.Name, "uid": owner.UID}},
		},
		"immutable": true, "stringData": files,
	})
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// Pod returns a pod as it is now, which may be Gone.
func (c *Client) Pod(ctx context.Context, name string) (Pod, error) {
	pod, err := send[Pod](ctx, c.request("GET", "pods").Name(name))
	if apierrors.IsNotFound(err) {
		pod.Name, pod.Gone, err = name, true, nil
	}
	return pod, err
}

// Pods lists the pods that a label selector matches.
func (c *Client) Pods(ctx context.Context, selector string) ([]Pod, error) {
	list, err := send[struct{ Items []Pod }](ctx, c.request("GET", "pods").Param("labelSelector", selector))
	return list.Items, err
}

// DeletePod tells the cluster to stop a pod and remove it. A pod that is gone is no error.
func (c *Client) DeletePod(ctx context.Context, name string) error {
	if _, err := send[struct{}](ctx, c.request("DELETE", "pods").Name(name)); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

// Log streams the main container's output from the second of since on, and with follow also what it has yet to write.
// Each line begins with its time and a space.
func (c *Client) Log(ctx context.Context, name string, since time.Time, follow bool) (io.ReadCloser, error) {
	request := c.request("GET", "pods").Name(name).SubResource("log").
		Param("container", MainContainer).Param("follow", strconv.FormatBool(follow)).Param("timestamps", "true")
	if !since.IsZero() {
		request.Param("sinceTime", since.UTC().Format(time.RFC3339))
	}
	return request.Stream(ctx)
}
