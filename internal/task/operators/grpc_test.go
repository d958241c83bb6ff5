package operators_test

import (
	"context"
	"net"
	"strings"
	"testing"

	"google.golang.org/grpc"
	channelz "google.golang.org/grpc/channelz/service"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/reflection/grpc_reflection_v1alpha"
	"google.golang.org/grpc/status"

	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// newGRPCServer serves health and channelz, whose messages import other files. The metadata "act" makes a call misbehave.
func newGRPCServer(t *testing.T) *grpc.Server {
	server := grpc.NewServer(grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		switch act := strings.Join(metadata.ValueFromIncomingContext(ctx, "act"), ""); act {
		case "":
			return handle(ctx, request)
		case "hang":
			<-ctx.Done()
			return nil, ctx.Err()
		default:
			return nil, status.Error(codes.PermissionDenied, act)
		}
	}))
	checks := health.NewServer()
	checks.SetServingStatus("2024-03-10", grpc_health_v1.HealthCheckResponse_UNKNOWN)
	grpc_health_v1.RegisterHealthServer(server, checks)
	channelz.RegisterChannelzServiceToServer(server)
	t.Cleanup(server.Stop)
	return server
}

func serveGRPC(t *testing.T, server *grpc.Server) protocol.Connection {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }()
	host, port := hostPort(listener.Addr())
	return protocol.Connection{Type: "grpc", Host: host, Port: port}
}

const healthCheck = `operator: grpc, stub_class: grpc.health.v1.Health, call_func: Check, `

func TestGRPC(t *testing.T) {
	t.Parallel()
	b, server := newBench(t), newGRPCServer(t)
	reflection.RegisterV1(server)
	b.Connections["grpc_default"] = serveGRPC(t, server)
	if err := operators.TestConnection(t.Context(), b.Connections["grpc_default"]); err != nil {
		t.Error(err)
	}
	b.Run(b.Task(healthCheck)).Succeeds(t, `{"status":"SERVING"}`)
	b.Run(b.Task(healthCheck+`data: {service: "{{ ds }}"}`)).Succeeds(t, `{"status":"UNKNOWN"}`)
	b.Run(b.Task(`operator: grpc, stub_class: grpc.channelz.v1.Channelz, call_func: GetServers, data: {start_server_id: 1000000}`)).
		Succeeds(t, `{"server":[],"end":true}`)

	for fields, want := range map[string]string{
		healthCheck + `data: {servic: x}`:                                     `unknown field "servic"`,
		healthCheck + `metadata: {Act: "not on {{ ds }}"}`:                    "PermissionDenied desc = not on 2024-03-10",
		healthCheck + `metadata: {act: hang}, execution_timeout: 0.1`:         "execution_timeout",
		`operator: grpc, stub_class: Health, call_func: Check`:                "grpc.health.v1.Health",
		`operator: grpc, stub_class: grpc.health.v1.Health, call_func: Chek`:  `no method "Chek"`,
		`operator: grpc, stub_class: grpc.health.v1.Health, call_func: Watch`: "only unary calls",
	} {
		b.Run(b.Task(fields)).Fails(t, want)
	}
}

func TestGRPCServers(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Connections["grpc_default"] = serveGRPC(t, newGRPCServer(t))
	b.Run(b.Task(healthCheck)).Fails(t, "does not offer reflection")

	older := newGRPCServer(t)
	grpc_reflection_v1alpha.RegisterServerReflectionServer(older, reflection.NewServer(reflection.ServerOptions{Services: older}))
	site, certificate := startTLSSite(t, older)
	host, port := hostPort(site.Listener.Addr())
	b.Connections["grpc_default"] = protocol.Connection{Type: "grpc", Host: host, Port: port, Extra: `{"auth_type": "TLS"}`}
	b.Run(b.Task(healthCheck)).Fails(t, "certificate")
	b.Connections["grpc_default"] = protocol.Connection{
		Type: "grpc", Host: host, Port: port, Extra: `{"extra__grpc__auth_type": "SSL", "credential_pem_file": ` + quote(certificate) + `}`,
	}
	b.Run(b.Task(healthCheck)).Succeeds(t, `{"status":"SERVING"}`)
}

func TestGRPCConnections(t *testing.T) {
	t.Parallel()
	b, server := newBench(t), newGRPCServer(t)
	reflection.RegisterV1(server)
	conn := serveGRPC(t, server)
	conn.Host = "dns:///" + conn.Host
	b.Connections["grpc_default"] = conn
	b.Run(b.Task(healthCheck+"execution_timeout: 20")).Succeeds(t, `{"status":"SERVING"}`)

	// The call, with any token in its metadata, would otherwise go in the clear.
	conn.Extra = `{"credential_pem_file": "authority.pem"}`
	b.Connections["grpc_default"] = conn
	b.Run(b.Task(healthCheck)).Fails(t, "no auth_type")
}
