package operators

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"strconv"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/baram-dev/baram/internal/connect/certs"
	"github.com/baram-dev/baram/internal/task/operators/extra"
	"github.com/baram-dev/baram/internal/task/protocol"
)

func grpcCall(ctx context.Context, l *Launch) (json.RawMessage, error) {
	args := struct {
		ConnID   string  `json:"grpc_conn_id"`
		Service  string  `json:"stub_class"`
		Method   string  `json:"call_func"`
		Data     Object  `json:"data"`
		Metadata textMap `json:"metadata"`
		Log      bool    `json:"log_response"`
	}{ConnID: "grpc_default", Data: Object("{}")}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	conn, err := l.connection(ctx, args.ConnID)
	if err != nil {
		return nil, err
	}
	channel, err := dialGRPC(conn)
	if err != nil {
		return nil, err
	}
	defer channel.Close()
	ctx = metadata.NewOutgoingContext(ctx, metadata.New(args.Metadata)) // Reflection may need the credentials too.

	method, types, err := describe(ctx, channel, args.Service, args.Method)
	if err != nil {
		return nil, err
	}
	request, response := dynamicpb.NewMessage(method.Input()), dynamicpb.NewMessage(method.Output())
	if err := (protojson.UnmarshalOptions{Resolver: types}).Unmarshal(args.Data, request); err != nil {
		return nil, fmt.Errorf("data is not a valid %s: %w", method.Input().FullName(), err)
	}
	l.Logf("Calling %s", method.FullName())
	if err := channel.Invoke(ctx, "/"+args.Service+"/"+args.Method, request, response, grpc.MaxCallRecvMsgSize(l.Limits.XCom)); err != nil {
		return nil, fmt.Errorf("call %s: %w", method.FullName(), err)
	}
	// With the fields that hold a zero left out, a template could not read them.
	spaced, err := protojson.MarshalOptions{Resolver: types, UseProtoNames: true, EmitDefaultValues: true}.Marshal(response)
	var result bytes.Buffer
	err = cmp.Or(err, json.Compact(&result, spaced))
	if err != nil {
		return nil, fmt.Errorf("write the response as JSON: %w", err)
	}
	if args.Log {
		l.Logf("The response is: %s", &result)
	}
	return result.Bytes(), nil
}

func dialGRPC(conn protocol.Connection) (*grpc.ClientConn, error) {
	fields, err := extra.Of(conn)
	if err != nil {
		return nil, err
	}
	if conn.Host == "" {
		return nil, fmt.Errorf("connection %q has no host: set it and the port to those of the gRPC server", conn.ID)
	}
	security := insecure.NewCredentials()
	switch kind := strings.ToUpper(fields.Text("auth_type")); kind {
	case "NO_AUTH":
	case "":
		if fields.Text("credential_pem_file")+fields.Text("cert") != "" {
			return nil, fmt.Errorf("connection %q names a certificate and no auth_type: set that to TLS", conn.ID)
		}
	case "SSL", "TLS":
		files := certs.Files{Authorities: fields.Text("credential_pem_file"), Certificate: fields.Text("cert"), Key: fields.Text("key")}
		config, err := files.Config()
		if err != nil {
			return nil, err
		}
		security = credentials.NewTLS(config)
	default:
		return nil, fmt.Errorf("connection %q has the auth_type %s: use NO_AUTH or TLS, and send a token in metadata", conn.ID, kind)
	}
	target := conn.Host
	if strings.Contains(target, ":") && net.ParseIP(target) != nil {
		target = "[" + target + "]"
	}
	if conn.Port != 0 { // The host may be one of gRPC's own targets, such as dns:///name.
		target += ":" + strconv.Itoa(conn.Port)
	}
	return grpc.NewClient(target, grpc.WithTransportCredentials(security), grpc.WithDisableServiceConfig())
}

func testGRPC(ctx context.Context, conn protocol.Connection) error {
	channel, err := dialGRPC(conn)
	if err != nil {
		return err
	}
	defer channel.Close()
	_, err = (&mirror{channel: channel}).services(ctx)
	return err
}
