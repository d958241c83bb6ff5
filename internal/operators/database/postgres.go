package database

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/baram-dev/baram/internal/operators/extra"
	"github.com/baram-dev/baram/internal/protocol"
)

// parting bounds the wait for a server to hear that a statement is cancelled.
const parting = 5 * time.Second

// postgresExtras are the extras that describe the connection. Airflow keeps others there, which the server would refuse.
var postgresExtras = []string{
	"application_name", "channel_binding", "connect_timeout", "options", "sslcert", "sslkey", "sslmode", "sslpassword",
	"sslrootcert", "sslsni", "target_session_attrs",
}

type postgres struct {
	conn  *pgconn.PgConn
	types *pgtype.Map
}

func openPostgres(ctx context.Context, conn protocol.Connection, fields extra.Fields, options Options) (link, error) {
	if conn.Host == "" {
		return nil, errors.New("it has no host: set it to the server's name, or to the folder of its socket")
	}
	// Of two settings with one name the later wins. Templates are escaped for standard_conforming_strings.
	settings := "application_name=baram connect_timeout=60 client_encoding=UTF8 standard_conforming_strings=on datestyle=ISO"
	set := func(name, value string) {
		if value != "" {
			settings += " " + name + "='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + "'"
		}
	}
	set("host", conn.Host)
	set("port", strconv.Itoa(cmp.Or(conn.Port, 5432)))
	set("user", conn.Login)
	set("dbname", conn.Schema)
	for _, name := range postgresExtras {
		set(name, fields.Text(name))
	}
	config, err := pgconn.ParseConfig(settings)
	if err != nil {
		return nil, err
	}
	config.Password = cmp.Or(conn.Password, config.Password)
	if options.Notice != nil {
		config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { options.Notice(notice.Severity + ": " + notice.Message) }
	}
	connected, err := pgconn.ConnectConfig(ctx, config)
	return postgres{connected, pgtype.NewMap()}, err
}

// close waits for the request to cancel, which pgconn sends in the background when a statement's context ends.
func (p postgres) close() {
	ctx, cancel := context.WithTimeout(context.Background(), parting)
	defer cancel()
	_ = p.conn.Close(ctx)
	select {
	case <-p.conn.CleanupDone():
	case <-ctx.Done():
	}
}

func (p postgres) run(ctx context.Context, s Statement, rows Rows) error {
	// Closing a result reads it to its end, so one that is abandoned has to be cancelled first.
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	if len(s.args) > 0 {
		values, types := make([][]byte, len(s.args)), make([]uint32, len(s.args))
		for i, arg := range s.args {
			values[i], types[i] = postgresParameter(arg)
		}
		return explain(p.read(p.conn.ExecParams(ctx, s.SQL, values, types, nil, nil), rows, abandon))
	}
	results := p.conn.Exec(ctx, s.SQL)
	var err error
	for err == nil && results.NextResult() {
		err = p.read(results.ResultReader(), rows, abandon)
	}
	return explain(cmp.Or(err, results.Close()))
}

func (p postgres) read(result *pgconn.ResultReader, rows Rows, abandon func()) (err error) {
	if columns := result.FieldDescriptions(); rows != nil && len(columns) > 0 {
		rows.Start()
		row := make([]json.RawMessage, len(columns))
		for err == nil && result.NextRow() {
			for i, text := range result.Values() {
				row[i] = p.cell(columns[i].DataTypeOID, text)
			}
			if err = rows.Add(row); err != nil {
				abandon()
			}
		}
	}
	_, closing := result.Close()
	return cmp.Or(err, closing)
}

func explain(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Detail+refusal.Hint != "" {
		return fmt.Errorf("%w: %s", err, strings.TrimSpace(refusal.Detail+" "+refusal.Hint))
	}
	return err
}

// postgresParameter gives a value the type that it would have as a literal. Text has none, and fits any column.
func postgresParameter(value json.RawMessage) (text []byte, oid uint32) {
	var items []json.RawMessage
	if value[0] == '[' && json.Unmarshal(value, &items) == nil {
		elements := make([]string, len(items))
		for i, item := range items {
			element, _ := postgresParameter(item)
			switch {
			case element == nil:
				elements[i] = "NULL"
			case item[0] == '[':
				elements[i] = string(element)
			default:
				elements[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(string(element)) + `"`
			}
		}
		return []byte("{" + strings.Join(elements, ",") + "}"), 0
	}
	switch v := native(value).(type) {
	case string:
		return append([]byte{}, v...), 0
	case bool:
		return value, pgtype.BoolOID
	case float64:
		return value, pgtype.NumericOID
	case int64:
		if v < math.MinInt32 || v > math.MaxInt32 {
			return value, pgtype.Int8OID
		}
		return value, pgtype.Int4OID
	}
	return nil, 0
}

var shortOffset = regexp.MustCompile(`(:\d\d(?:\.\d+)?[-+]\d\d)$`)

func (p postgres) cell(oid uint32, text []byte) json.RawMessage {
	if text == nil {
		return toJSON(nil)
	}
	switch oid {
	case pgtype.BoolOID:
		return toJSON(text[0] == 't')
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID,
		pgtype.JSONOID, pgtype.JSONBOID:
		return verbatim(text)
	case pgtype.TimestampOID, pgtype.TimestamptzOID:
		return toJSON(shortOffset.ReplaceAllString(strings.Replace(string(text), " ", "T", 1), "$1:00"))
	case pgtype.ByteaOID:
		if raw, err := hex.DecodeString(strings.TrimPrefix(string(text), `\x`)); err == nil {
			return toJSON(raw)
		}
	}
	if known, ok := p.types.TypeForOID(oid); ok {
		var array pgtype.Array[pgtype.Text]
		if codec, ok := known.Codec.(*pgtype.ArrayCodec); ok &&
			p.types.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, text, &array) == nil && len(array.Dims) <= 1 {
			items := make([]json.RawMessage, len(array.Elements))
			for i, element := range array.Elements {
				if element.Valid {
					items[i] = p.cell(codec.ElementType.OID, append([]byte{}, element.String...))
				}
			}
			return toJSON(items)
		}
	}
	return toJSON(string(text))
}
