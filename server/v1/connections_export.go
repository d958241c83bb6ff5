package v1

import (
	"context"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// ExportConnections returns every stored connection with its secrets, once the audit log has that it did.
func (s *Server) ExportConnections(ctx context.Context, _ api.ExportConnectionsRequestObject) (api.ExportConnectionsResponseObject, error) {
	conns, err := s.cfg.Vault.StoredConnections(ctx)
	if err != nil {
		return nil, err
	}
	items := each(conns, func(conn protocol.Connection) api.ConnectionInput {
		return api.ConnectionInput{
			ConnectionID: &conn.ID, ConnType: &conn.Type, Description: orNull(conn.Description), Host: orNull(conn.Host),
			Port: orNull(conn.Port), Schema: orNull(conn.Schema), Login: orNull(conn.Login),
			Password: orNull(conn.Password), Extra: orNull(conn.Extra),
		}
	})
	return api.ExportConnections200JSONResponse{Connections: items}, s.recordAudit(ctx)
}
