package v1

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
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
		return nil, server.Refuse(http.StatusBadRequest, "cannot order by %.64q; choose one of %s", name,
			strings.Join(sortedKeys(connectionOrders), ", "))
	}
	conns, err := s.cfg.Vault.ListConnections(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(conns, connectionOrders[name])
	if reverse {
		slices.Reverse(conns)
	}
	rest := conns[min(page.Offset, len(conns)):]
	items := conv.Each(rest[:min(page.Limit, len(rest))], func(conn protocol.Connection) api.ConnectionCollectionItem {
		return api.ConnectionCollectionItem{
			ConnectionID: conn.ID, ConnType: conn.Type, Description: conv.OrNull(conn.Description),
			Host: conv.OrNull(mask.Address(conn.Host)), Port: conv.OrNull(conn.Port), Schema: conv.OrNull(mask.Address(conn.Schema)),
			Login: conv.OrNull(conn.Login),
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
	if err := restoreSecrets(&conn, protocol.Connection{}); err != nil {
		return nil, server.Refuse(http.StatusBadRequest, "%v", err)
	}
	return api.PostConnection200JSONResponse(showConnection(conn)), s.cfg.Vault.CreateConnection(ctx, conn)
}

// PatchConnection changes the fields that the request names.
func (s *Server) PatchConnection(ctx context.Context, request api.PatchConnectionRequestObject) (api.PatchConnectionResponseObject, error) {
	fields, err := server.PatchedFields(ctx, request.Params.UpdateMask)
	if err != nil {
		return nil, err
	}
	sent := readConnection(request.Body)
	if sent.ID != "" && sent.ID != request.ConnectionID {
		return nil, server.Refuse(http.StatusBadRequest,
			"connection_id cannot be changed; create a connection with the new id, and delete this one")
	}
	conn, err := s.cfg.Vault.UpdateConnection(ctx, request.ConnectionID, func(conn *protocol.Connection) error {
		stored := *conn
		patch(fields["conn_type"], &conn.Type, sent.Type)
		patch(fields["description"], &conn.Description, sent.Description)
		patch(fields["host"], &conn.Host, sent.Host)
		patch(fields["port"], &conn.Port, sent.Port)
		patch(fields["schema"], &conn.Schema, sent.Schema)
		patch(fields["login"], &conn.Login, sent.Login)
		patch(fields["password"], &conn.Password, sent.Password)
		patch(fields["extra"], &conn.Extra, sent.Extra)
		if err := restoreSecrets(conn, stored); err != nil {
			return server.Refuse(http.StatusBadRequest, "%v", err)
		}
		return nil
	})
	return api.PatchConnection200JSONResponse(showConnection(conn)), err
}

// DeleteConnection deletes a stored connection.
func (s *Server) DeleteConnection(
	ctx context.Context, request api.DeleteConnectionRequestObject,
) (api.DeleteConnectionResponseObject, error) {
	return api.DeleteConnection204Response{}, s.cfg.Vault.DeleteConnection(ctx, request.ConnectionID)
}

func patch[T any](named bool, field *T, value T) {
	if named {
		*field = value
	}
}

func readConnection(in *api.ConnectionInput) protocol.Connection {
	return protocol.Connection{
		ID: conv.Val(in.ConnectionID), Type: conv.Val(in.ConnType),
		Description: conv.Val(in.Description), Host: conv.Val(in.Host), Port: conv.Val(in.Port),
		Schema: conv.Val(in.Schema), Login: conv.Val(in.Login), Password: conv.Val(in.Password), Extra: conv.Val(in.Extra),
	}
}

func showConnection(conn protocol.Connection) api.Connection {
	return api.Connection{
		ConnectionID: conn.ID, ConnType: conn.Type, Description: conv.OrNull(conn.Description),
		Host: conv.OrNull(mask.Address(conn.Host)), Port: conv.OrNull(conn.Port), Schema: conv.OrNull(mask.Address(conn.Schema)),
		Login: conv.OrNull(conn.Login), Extra: conv.OrNull(mask.Extra(conn.Extra)),
	}
}

// restoreSecrets puts back the stored secrets that a request holds as masks. Otherwise whoever reads a connection, edits
// it and saves it would replace them with asterisks. For a new connection stored is empty, and every mask is refused.
func restoreSecrets(conn *protocol.Connection, stored protocol.Connection) error {
	var errHost, errSchema, errPassword, errExtra error
	conn.Host, errHost = mask.Restore("host", conn.Host, mask.Address(stored.Host), stored.Host)
	conn.Schema, errSchema = mask.Restore("schema", conn.Schema, mask.Address(stored.Schema), stored.Schema)
	conn.Extra, errExtra = mask.RestoreExtra(conn.Extra, stored.Extra)
	if conn.Password == mask.Hidden {
		conn.Password = stored.Password
		if stored.Password == "" {
			errPassword = mask.LostError{Field: "password"}
		}
	}
	return cmp.Or(errHost, errSchema, errPassword, errExtra)
}
