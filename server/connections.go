package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/internal/secrets/mask"
)

// Connections are encrypted whole, so the database cannot order them.
var connectionOrders = map[string]func(a, b protocol.Connection) int{
	"id":            func(_, _ protocol.Connection) int { return 0 }, // The order in which they come.
	"connection_id": func(a, b protocol.Connection) int { return cmp.Compare(a.ID, b.ID) },
	"conn_type":     func(a, b protocol.Connection) int { return cmp.Compare(a.Type, b.Type) },
	"description":   func(a, b protocol.Connection) int { return cmp.Compare(a.Description, b.Description) },
	"host":          func(a, b protocol.Connection) int { return cmp.Compare(a.Host, b.Host) },
	"port":          func(a, b protocol.Connection) int { return cmp.Compare(a.Port, b.Port) },
}

// GetConnections lists the stored connections. As in Airflow, those from the environment are not among them.
func (s *Server) GetConnections(ctx context.Context, request api.GetConnectionsRequestObject) (api.GetConnectionsResponseObject, error) {
	page := s.page(request.Params.Limit, request.Params.Offset, request.Params.OrderBy)
	name, reverse := strings.CutPrefix(cmp.Or(page.OrderBy, "id"), "-")
	if connectionOrders[name] == nil {
		return nil, refuse(http.StatusBadRequest, "cannot order by %.64q; choose one of %s", name, strings.Join(sortedKeys(connectionOrders), ", "))
	}
	conns, err := s.cfg.Vault.StoredConnections(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(conns, connectionOrders[name])
	if reverse {
		slices.Reverse(conns)
	}
	rest := conns[min(page.Offset, len(conns)):]
	items := each(rest[:min(page.Limit, len(rest))], func(conn protocol.Connection) api.ConnectionCollectionItem {
		return api.ConnectionCollectionItem{
			ConnectionID: conn.ID, ConnType: conn.Type, Description: orNull(conn.Description),
			Host: orNull(conn.Host), Port: orNull(conn.Port), Schema: orNull(conn.Schema), Login: orNull(conn.Login),
		}
	})
	return api.GetConnections200JSONResponse{Connections: items, TotalEntries: len(conns)}, nil
}

// GetConnection returns a stored connection without its secrets.
func (s *Server) GetConnection(ctx context.Context, request api.GetConnectionRequestObject) (api.GetConnectionResponseObject, error) {
	conn, err := s.cfg.Vault.StoredConnection(ctx, request.ConnectionID)
	return api.GetConnection200JSONResponse(showConnection(conn)), err
}

// PostConnection creates a connection.
func (s *Server) PostConnection(ctx context.Context, request api.PostConnectionRequestObject) (api.PostConnectionResponseObject, error) {
	conn := readConnection(request.Body)
	return api.PostConnection200JSONResponse(showConnection(conn)), s.cfg.Vault.CreateConnection(ctx, conn)
}

// PatchConnection changes the fields that the request names.
func (s *Server) PatchConnection(ctx context.Context, request api.PatchConnectionRequestObject) (api.PatchConnectionResponseObject, error) {
	fields, err := patchedFields(ctx, request.Params.UpdateMask)
	if err != nil {
		return nil, err
	}
	sent := readConnection(request.Body)
	if sent.ID != "" && sent.ID != request.ConnectionID {
		return nil, refuse(http.StatusBadRequest, "connection_id cannot be changed; create a connection with the new id, and delete this one")
	}
	conn, err := s.cfg.Vault.UpdateConnection(ctx, request.ConnectionID, func(conn *protocol.Connection) {
		patch(fields["conn_type"], &conn.Type, sent.Type)
		patch(fields["description"], &conn.Description, sent.Description)
		patch(fields["host"], &conn.Host, sent.Host)
		patch(fields["port"], &conn.Port, sent.Port)
		patch(fields["schema"], &conn.Schema, sent.Schema)
		patch(fields["login"], &conn.Login, sent.Login)
		patch(fields["password"], &conn.Password, sent.Password)
		patch(fields["extra"], &conn.Extra, unmaskExtra(sent.Extra, conn.Extra))
	})
	return api.PatchConnection200JSONResponse(showConnection(conn)), err
}

// DeleteConnection deletes a stored connection.
func (s *Server) DeleteConnection(ctx context.Context, request api.DeleteConnectionRequestObject) (api.DeleteConnectionResponseObject, error) {
	return api.DeleteConnection204Response{}, s.cfg.Vault.DeleteConnection(ctx, request.ConnectionID)
}

func patch[T any](named bool, field *T, value T) {
	if named {
		*field = value
	}
}

func readConnection(in *api.ConnectionInput) protocol.Connection {
	return protocol.Connection{
		ID: val(in.ConnectionID), Type: val(in.ConnType), Description: val(in.Description), Host: val(in.Host), Port: val(in.Port),
		Schema: val(in.Schema), Login: val(in.Login), Password: val(in.Password), Extra: val(in.Extra),
	}
}

func showConnection(conn protocol.Connection) api.Connection {
	return api.Connection{
		ConnectionID: conn.ID, ConnType: conn.Type, Description: orNull(conn.Description), Host: orNull(conn.Host),
		Port: orNull(conn.Port), Schema: orNull(conn.Schema), Login: orNull(conn.Login), Extra: orNull(maskExtra(conn.Extra)),
	}
}

func maskExtra(extra string) string { return string(new(mask.Masker).JSON([]byte(extra))) }

// unmaskExtra puts the stored value back wherever an extra comes back masked. Otherwise whoever reads a connection,
// edits it and saves it would replace its secrets with asterisks.
func unmaskExtra(sent, stored string) string {
	if !strings.Contains(sent, mask.Hidden) || !json.Valid([]byte(sent)) || !json.Valid([]byte(stored)) {
		return sent
	}
	decode := func(text string) (value any) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		_ = decoder.Decode(&value) // The text is valid.
		return value
	}
	merged, _ := json.Marshal(unmask(decode(sent), decode(stored))) // What was decoded can be encoded.
	return string(merged)
}

func unmask(sent, stored any) any {
	switch sent := sent.(type) {
	case string:
		if sent == mask.Hidden && stored != nil {
			return stored
		}
	case map[string]any:
		fields, _ := stored.(map[string]any)
		for name, value := range sent {
			sent[name] = unmask(value, fields[name])
		}
	case []any:
		items, _ := stored.([]any)
		for i := range min(len(sent), len(items)) {
			sent[i] = unmask(sent[i], items[i])
		}
	}
	return sent
}
