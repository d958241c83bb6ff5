package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
)

const (
	maxGlobs        = 100
	maxTokenSeconds = 100 * 365 * 24 * 3600
)

var globForm = regexp.MustCompile(`^[\pL\pM\pN_.*?-]+$`) // With the length in it, it would compile to megabytes.

// TokenRequest asks for a token. What it leaves unset, the token takes from the token that asks; a user's token is then
// for every DAG and lasts until it is revoked.
type TokenRequest struct {
	Name, Role string
	DAGs       []string
	Seconds    int64
}

// IssueToken makes a token with at most the rights of its maker, and returns it with its JWT.
func (s *Service) IssueToken(ctx context.Context, maker Principal, request TokenRequest) (models.Token, string, error) {
	token, err := draftToken(maker, request, s.now())
	if err != nil {
		return token, "", err
	}
	text, err := s.sign(tokenAudience, strconv.FormatInt(token.UserID, 10), token.ID, token.ExpiresAt)
	if err != nil {
		return token, "", err
	}
	models.AuditOf(ctx).Note("token_id", token.ID)
	return token, text, s.store.CreateToken(ctx, token)
}

func draftToken(maker Principal, request TokenRequest, now time.Time) (token models.Token, err error) {
	role, err := parseRole(request.Role, Roles())
	if err != nil {
		return token, err
	}
	if err := checkName("name", request.Name); err != nil {
		return token, err
	}
	if !maker.Role.Covers(role) {
		return token, Forbidden(fmt.Sprintf("the role %s cannot issue a token with the role %s; ask an Admin for it", maker.Role, role))
	}
	token = models.Token{
		ID: strings.ToLower(rand.Text()), UserID: maker.userID, Username: maker.Username,
		Name: request.Name, Role: string(role), CreatedAt: now,
	}
	token.DAGs, err = confine(maker, request.DAGs)
	if err != nil {
		return token, err
	}
	if role == Worker && len(token.DAGs) > 0 {
		return token, refusal.New(refusal.ErrInvalid, "a Worker token cannot be confined to DAGs; a worker's queues decide what it runs")
	}
	if request.Seconds < 0 || request.Seconds > maxTokenSeconds {
		return token, refusal.New(
			refusal.ErrInvalid,
			"expires_in is in seconds and at most 100 years; leave it out for a token that lasts until it is revoked",
		)
	}
	if request.Seconds > 0 {
		token.ExpiresAt = new(wholeSecond(now.Add(time.Duration(request.Seconds) * time.Second)))
	}
	if maker.TokenID != "" {
		token.ParentID = &maker.TokenID
		if maker.ExpiresAt != nil && (token.ExpiresAt == nil || token.ExpiresAt.After(*maker.ExpiresAt)) {
			token.ExpiresAt = maker.ExpiresAt
		}
	}
	return token, nil
}

// confine returns the globs of a new token, and never nil.
func confine(maker Principal, globs []string) ([]string, error) {
	if len(globs) == 0 {
		return append([]string{}, maker.DAGs...), nil
	}
	if len(globs) > maxGlobs {
		return nil, refusal.New(
			refusal.ErrInvalid,
			"a token takes at most %d globs in dags; use * to cover several DAGs with one",
			maxGlobs,
		)
	}
	for _, glob := range globs {
		if utf8.RuneCountInString(glob) > 250 || !globForm.MatchString(glob) {
			return nil, refusal.New(
				refusal.ErrInvalid,
				"%.64q can match no DAG; a glob has the characters of a DAG id, and * and ? as wildcards",
				glob,
			)
		}
		if !maker.MayAccess(glob) {
			return nil, Forbidden(
				fmt.Sprintf("%q reaches beyond this token's own DAGs; stay within %s", glob, strings.Join(maker.DAGs, ", ")),
			)
		}
	}
	return globs, nil
}

// Tokens returns a page of the tokens that the caller may see and revoke, and their number.
func (s *Service) Tokens(ctx context.Context, caller Principal, page models.Page) ([]models.Token, int, error) {
	return s.store.Tokens(ctx, tokensOf(caller), page)
}

// RevokeToken ends a token, and those that it issued.
func (s *Service) RevokeToken(ctx context.Context, caller Principal, id string) error {
	defer s.announceChange()
	return s.store.DeleteToken(ctx, tokensOf(caller), id)
}

func tokensOf(caller Principal) models.TokenFilter {
	switch {
	case caller.Role == Admin && caller.DAGs == nil:
		return models.TokenFilter{}
	case caller.TokenID != "":
		return models.TokenFilter{Family: &caller.TokenID}
	}
	return models.TokenFilter{UserID: &caller.userID}
}

func (s *Service) resolveToken(ctx context.Context, id string) (Principal, error) {
	token, err := s.store.Token(ctx, id)
	switch {
	case errors.Is(err, refusal.ErrNotFound):
		return Principal{}, Denied("the token has been revoked, or its maker deleted; issue a new one")
	case err != nil:
		return Principal{}, err
	case token.ExpiresAt != nil && !s.now().Before(*token.ExpiresAt):
		return Principal{}, Denied(
			fmt.Sprintf("the token %q expired at %s; issue a new one", token.Name, token.ExpiresAt.UTC().Format(time.RFC3339)),
		)
	}
	p := Principal{
		Username: token.Username, Role: Role(token.Role), TokenID: id, TokenName: token.Name, ExpiresAt: token.ExpiresAt,
		userID: token.UserID, proof: proof{tokenID: id},
	}
	if len(token.DAGs) > 0 {
		p.DAGs = token.DAGs
	}
	// A token sinks with its maker. A worker's has no lower role to sink to.
	if ceiling := highestRole(models.User{Roles: token.UserRoles}); !ceiling.Covers(p.Role) {
		if p.Role == Worker {
			return Principal{}, Denied(
				fmt.Sprintf("the maker of the token %q is no longer an Op; have an Op or an Admin issue a new one", token.Name),
			)
		}
		p.Role = ceiling
	}
	return p, nil
}
