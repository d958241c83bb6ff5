package uploads

import (
	"context"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
)

// VersionSource is Source for any version, which it returns too.
func (s *Service) VersionSource(ctx context.Context, dagID string, number int, masked bool) (record.DAGVersion, string, error) {
	version, err := models.FindVersion(s.Store.Read(ctx), dagID, number)
	if err != nil {
		return version, "", err
	}
	source, err := s.source(ctx, version, masked)
	return version, source, err
}
