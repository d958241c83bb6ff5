package database

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/baram-dev/baram/internal/connect/certs"
	"github.com/baram-dev/baram/internal/task/operators/extra"
	"github.com/baram-dev/baram/internal/task/protocol"
)

type mysqlLink struct {
	standard
	id uint64
}

func openMySQL(ctx context.Context, conn protocol.Connection, fields extra.Fields, options Options) (link, error) {
	config := mysql.NewConfig()
	config.User, config.Passwd, config.DBName = conn.Login, conn.Password, conn.Schema
	config.Net, config.Addr = "tcp", net.JoinHostPort(conn.Host, strconv.Itoa(cmp.Or(conn.Port, 3306)))
	if socket := fields.Text("unix_socket"); socket != "" {
		config.Net, config.Addr = "unix", socket
	} else if conn.Host == "" {
		return nil, errors.New("it has no host: set it, or the extra unix_socket")
	}
	config.Timeout, config.MultiStatements, config.Logger = time.Minute, true, &mysql.NopLogger{}
	config.AllowAllFiles = fields.Is("local_infile", true)
	config.Params = map[string]string{"autocommit": strconv.FormatBool(options.Autocommit)}
	if err := secureMySQL(config, fields); err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	var l mysqlLink
	l.standard, err = openStandard(ctx, sql.OpenDB(connector), mysqlCell)
	if err != nil {
		return nil, err
	}
	if err := l.conn.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&l.id); err != nil {
		l.close()
		return nil, err
	}
	if first := fields.Text("init_command"); first != "" {
		if err := l.run(ctx, command(first, other), nil); err != nil {
			l.close()
			return nil, fmt.Errorf("run its init_command: %w", err)
		}
	}
	return l, nil
}

// mysqlFiles reads the extra ssl. Passing over any part of it could leave the server unchecked, or the password in the clear.
func mysqlFiles(fields extra.Fields) (files extra.Fields, err error) {
	const remedy = `set ssl_mode, and give the files as "ssl": {"ca": …, "cert": …, "key": …}`
	for _, name := range []string{"ssl_ca", "ssl_cert", "ssl_key", "ssl_verify_cert", "ssl_verify_identity"} {
		if fields.Text(name) != "" && !fields.Is(name, false) {
			return nil, fmt.Errorf("the extra %s is not supported: %s", name, remedy)
		}
	}
	if fields.Text("ssl") == "" || fields.Is("ssl", false) {
		return nil, nil
	}
	if !fields.Decode("ssl", &files) {
		return nil, errors.New("the extra ssl is not an object: " + remedy)
	}
	for _, name := range []string{"capath", "crl", "crlpath"} {
		if files.Text(name) != "" {
			return nil, fmt.Errorf("%s in the extra ssl is not supported: %s", name, remedy)
		}
	}
	return files, nil
}

// secureMySQL follows the ssl_mode of MySQL's own clients.
func secureMySQL(config *mysql.Config, fields extra.Fields) error {
	files, err := mysqlFiles(fields)
	if err != nil {
		return err
	}
	paths := certs.Files{Authorities: files.Text("ca"), Certificate: files.Text("cert"), Key: files.Text("key")}
	config.TLS, config.AllowFallbackToPlaintext, err = paths.MySQL(fields.Text("ssl_mode"))
	return err
}

// run ends a cancelled statement from a second connection. The server would not notice that the first has closed until
// the statement was done, and would keep its locks until then.
func (l mysqlLink) run(ctx context.Context, s Statement, rows Rows) error {
	err := l.standard.run(ctx, s, rows)
	if err != nil && ctx.Err() != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), parting)
		defer cancel()
		_, _ = l.pool.ExecContext(ctx, fmt.Sprint("KILL ", l.id))
	}
	return err
}

func mysqlCell(value any, columnType string) json.RawMessage {
	text, ok := value.([]byte)
	switch {
	case !ok, strings.HasSuffix(columnType, "BLOB"), strings.HasSuffix(columnType, "BINARY"), columnType == "GEOMETRY":
		return toJSON(value)
	case columnType == "BIT":
		return verbatim(new(big.Int).SetBytes(text).Append(nil, 10))
	case columnType == "DECIMAL", columnType == "JSON", strings.HasSuffix(columnType, "INT"):
		return verbatim(text)
	case columnType == "DATETIME", columnType == "TIMESTAMP":
		return toJSON(strings.Replace(string(text), " ", "T", 1))
	}
	return toJSON(string(text))
}
