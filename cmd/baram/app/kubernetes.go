package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"

	"github.com/baram-dev/baram/executors/kubernetes"
	"github.com/baram-dev/baram/internal/connect/kube"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// openKubernetes sets the Kubernetes executor up whenever there is a pod to start from, so that single tasks can name it.
func (a *App) openKubernetes(ctx context.Context) error {
	cfg := a.cfg.Kubernetes
	if cfg.Image == "" && cfg.PodTemplate == "" && a.cfg.Executor != "kubernetes" {
		return nil
	}
	template, err := kubernetes.ReadTemplate(cfg.PodTemplate, cfg.Image)
	if err != nil {
		return err
	}
	// The setting itself may name loopback: pods can share the server's network, or have a proxy beside them.
	public, _ := url.Parse(a.URL)
	if cfg.ServerURL == "" && (public.Hostname() == "localhost" || net.ParseIP(public.Hostname()).IsLoopback()) {
		return fmt.Errorf("pods cannot reach the server at %s; set kubernetes_server_url", a.URL)
	}
	client, err := kube.Connect(kube.Cluster{File: cfg.Config, Context: cfg.Context, Namespace: cfg.Namespace})
	if err != nil {
		return err
	}
	installation, err := a.vault.ServerSecret(ctx, "installation", []byte(rand.Text()))
	if err != nil {
		return err
	}
	executor := kubernetes.New(kubernetes.Config{
		Client: client, Template: template, Installation: string(installation), Slots: a.cfg.Parallelism, StartTimeout: cfg.StartTimeout,
		Flags: []string{
			"--server=" + cmp.Or(cfg.ServerURL, a.URL), "--kill-grace=" + a.cfg.KillGrace.String(),
			"--install-packages=" + strconv.FormatBool(a.cfg.InstallPackages),
		},
		Reporter: a.backend, Token: a.auth.AttemptToken, Live: a.isLive, Logger: a.log,
	})
	a.remotes, a.leaderWork = append(a.remotes, executor), append(a.leaderWork, executor.Run)
	return nil
}

func (a *App) isLive(ctx context.Context, ref protocol.Ref) (bool, error) {
	_, err := a.store.LiveAttempt(ctx, ref)
	if errors.Is(err, protocol.ErrOver) {
		return false, nil
	}
	return err == nil, err
}
