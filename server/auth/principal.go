package auth

import (
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
)

// Role is a fixed set of rights. The empty role has none.
type Role string

// Each of the first four roles includes those before it. Worker stands apart: it may only take tasks.
const (
	Viewer Role = "Viewer"
	User   Role = "User"
	Op     Role = "Op"
	Admin  Role = models.AdminRole
	Worker Role = "Worker"
)

var ladder = []Role{Viewer, User, Op, Admin}

// Roles lists the roles.
func Roles() []Role { return slices.Concat(ladder, []Role{Worker}) }

// Covers reports whether r has every right of other. Op covers Worker, since who may upload code can read what a worker can.
func (r Role) Covers(other Role) bool {
	if other == Worker {
		return r == Worker || r.Covers(Op)
	}
	needed := slices.Index(ladder, other)
	return needed >= 0 && slices.Index(ladder, r) >= needed
}

func parseRole(name string, among []Role) (Role, error) {
	names := make([]string, len(among))
	for i, role := range among {
		names[i] = string(role)
		if strings.EqualFold(name, names[i]) {
			return role, nil
		}
	}
	return "", refusal.New(refusal.ErrInvalid, "the role cannot be %.64q; choose among %s", name, strings.Join(names, ", "))
}

func highestRole(user models.User) (highest Role) {
	for _, role := range ladder {
		if slices.Contains(user.RoleNames(), string(role)) {
			highest = role
		}
	}
	return highest
}

// Principal is an authenticated caller: a user, or a token that acts for one.
type Principal struct {
	Username string
	Role     Role
	// DAGs are the globs that a token is confined to, or nil for every DAG.
	DAGs []string
	// TokenID and TokenName are empty for a user.
	TokenID, TokenName string
	// ExpiresAt is nil for a password, and for a token that lasts until it is revoked.
	ExpiresAt *time.Time

	userID int64
	proof  proof
}

// MayAccess reports whether a DAG is within the caller's globs.
func (p Principal) MayAccess(dagID string) bool {
	return p.DAGs == nil || slices.ContainsFunc(p.DAGs, func(glob string) bool { return dag.GlobCovers(glob, dagID) })
}
