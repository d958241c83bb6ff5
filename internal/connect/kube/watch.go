package kube

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
)

// Watch runs an informer until ctx ends. It calls changed, from one goroutine, with each pod that the label selector
// matches and then with each change. After an outage it catches up by itself.
func (c *Client) Watch(ctx context.Context, selector string, changed func(Pod)) {
	pods := dynamic.New(c.rest).Resource(schema.GroupVersionResource{Version: "v1", Resource: "pods"}).Namespace(c.Namespace)
	tell := func(object any, gone bool) {
		if missed, ok := object.(cache.DeletedFinalStateUnknown); ok {
			object = missed.Obj
		}
		var pod Pod
		seen, ok := object.(*unstructured.Unstructured)
		if ok && runtime.DefaultUnstructuredConverter.FromUnstructured(seen.Object, &pod) == nil {
			pod.Gone = gone
			changed(pod)
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &unstructured.Unstructured{},
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				options.LabelSelector = selector
				return pods.List(ctx, options)
			},
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				options.LabelSelector = selector
				return pods.Watch(ctx, options)
			},
		},
		Transform: func(object any) (any, error) { // The informer keeps every pod, and these are most of one.
			if seen, ok := object.(*unstructured.Unstructured); ok {
				delete(seen.Object, "spec")
				seen.SetManagedFields(nil)
			}
			return object, nil
		},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { tell(object, false) },
			UpdateFunc: func(_, object any) { tell(object, false) },
			DeleteFunc: func(object any) { tell(object, true) },
		},
	})
	informer.RunWithContext(ctx)
}
