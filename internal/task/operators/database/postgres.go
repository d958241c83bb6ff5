package database

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/baram-dev/baram/internal/task/operators/extra"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// parting bounds the wait for a server to hear that a statement is cancelled.
const parting = 5 * time.Second

// postgresExtras are the extras that describe the connection. Airflow keeps others there, which the server would refuse.
var postgresExtras = []string{
	"application_name", "channel_binding", "connect_timeout", "options", "require_auth", "sslcert", "sslkey", "sslmode",
	"sslnegotiation", "sslpassword", "sslrootcert", "sslsni", "target_session_attrs",
}

// unsupportedPostgresExtras choose the server or protect the way to it in libpq, so passing over one would not be safe.
var unsupportedPostgresExtras = []string{"hostaddr", "requirepeer", "service", "sslcrl", "sslcrldir"}

type postgres struct {
	conn  *pgconn.PgConn
	types *pgtype.Map
}

func openPostgres(ctx context.Context, conn protocol.Connection, fields extra.Fields, options Options) (link, error) {
	if conn.Host == "" {
		return nil, errors.New("it has no host: set it to the server's name, or to the folder of its socket")
	}
	for _, name := range unsupportedPostgresExtras {
		if fields.Text(name) != "" {
			return nil, fmt.Errorf("the extra %s is not supported: remove it, or use the provider's operator in a Python file", name)
		}
	}
	if fields.Text("gssencmode") == "require" {
		return nil, errors.New("the extra gssencmode requires GSSAPI's encryption, which is not supported: use sslmode")
	}
	// Of two settings with one name the later wins. Templates are escaped for standard_conforming_strings.
	settings := "application_name=baram connect_timeout=60 client_encoding=UTF8 standard_conforming_strings=on"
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

// align has the server read a statement as Baram has read it, and answer in the forms that Baram reads. Any statement can
// change the settings for that.
func (p postgres) align(ctx context.Context, s Statement) error {
	// Only at these two characters do the two settings disagree on where a string ends.
	if p.conn.ParameterStatus("standard_conforming_strings") != "on" && strings.Contains(s.SQL, `\'`) {
		return errors.New(`it has \' while standard_conforming_strings is off, so a value could leave its quotes: leave that setting on`)
	}
	var settings string
	if p.conn.ParameterStatus("client_encoding") != "UTF8" {
		settings += "SET client_encoding = UTF8;"
	}
	// This keeps the database's order of day and month, which a setting sent on connecting would replace.
	if !strings.HasPrefix(p.conn.ParameterStatus("DateStyle"), "ISO") {
		settings += "SET datestyle = ISO;"
	}
	if settings == "" {
		return nil
	}
	return p.conn.Exec(ctx, settings).Close()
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
	if err := p.align(ctx, s); err != nil {
		return err
	}
	results := p.conn.Exec(ctx, s.sent)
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
			err = rows.Add(row)
			if err != nil {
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
	if array, isArray := p.array(oid, text); isArray {
		return array
	}
	return toJSON(string(text))
}

// array gives a list, and for each further dimension a list of lists.
func (p postgres) array(oid uint32, text []byte) (_ json.RawMessage, isArray bool) {
	known, found := p.types.TypeForOID(oid)
	if !found {
		return nil, false
	}
	codec, isArray := known.Codec.(*pgtype.ArrayCodec)
	var array pgtype.Array[pgtype.Text]
	if !isArray || p.types.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, text, &array) != nil {
		return nil, false
	}
	items := make([]json.RawMessage, len(array.Elements))
	for i, element := range array.Elements {
		if element.Valid {
			items[i] = p.cell(codec.ElementType.OID, append([]byte{}, element.String...))
		}
	}
	for depth := len(array.Dims) - 1; depth > 0; depth-- {
		var lists []json.RawMessage
		for list := range slices.Chunk(items, int(array.Dims[depth].Length)) {
			lists = append(lists, toJSON(list))
		}
		items = lists
	}
	return toJSON(items), true
}
