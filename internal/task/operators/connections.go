package operators

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/baram-dev/baram/internal/connect/mail"
	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/operators/database"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// TestConnection tries a connection from this machine, as its operator would use it. The error shows none of its secrets.
func TestConnection(ctx context.Context, conn protocol.Connection) error {
	var test func(context.Context, protocol.Connection) error
	switch strings.ToLower(conn.Type) {
	case "http", "https":
		test = testHTTP
	case "smtp", "email":
		test = mail.Test
	case "grpc":
		test = testGRPC
	case "spark":
		test = testSpark
	case "kubernetes":
		test = testKubernetes
	case "fs":
		test = testFolder
	default:
		if _, err := database.Dialect(conn); err != nil {
			return fmt.Errorf("a connection of the type %.64q cannot be tested: those that can are "+
				"fs, grpc, http, kubernetes, mysql, postgres, smtp, spark and sqlite", conn.Type)
		}
		test = database.Test
	}
	err := test(ctx, conn)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var secrets mask.Masker
	secrets.AddConnection(conn)
	return errors.New(secrets.String(err.Error()))
}
