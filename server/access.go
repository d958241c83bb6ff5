package server

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/baram-dev/baram/server/auth"
)

// visitor is who a request is from. The principal is zero for an operation that anyone may use.
type visitor struct {
	auth.Principal
	address netip.Addr
}

type visitorKey struct{}

func visitorOf(ctx context.Context) visitor { return ctx.Value(visitorKey{}).(visitor) }

// callerName is the user behind a request, with the token if there is one.
func callerName(ctx context.Context) string {
	caller := visitorOf(ctx)
	if caller.TokenID != "" {
		return caller.Username + " (token " + caller.TokenName + ")"
	}
	return caller.Username
}

// dagGlobs returns the globs that the caller is confined to, or nil for every DAG.
func dagGlobs(ctx context.Context) []string { return visitorOf(ctx).DAGs }

func mayAccessDAG(ctx context.Context, dagID string) bool { return visitorOf(ctx).MayAccess(dagID) }

func mayReadSecrets(ctx context.Context) bool { return visitorOf(ctx).Role.Covers(auth.Op) }

var (
	// lasting operations may stay open, so their credentials are checked again while they do.
	lasting = []string{"get_events", "get_log", "wait_dag_run"}
	// wildcardLists take ~ for the DAG in their path, and then filter by dagGlobs.
	wildcardLists = []string{"get_dag_runs", "get_task_instances", "get_xcom_entries"}
)

// guard authenticates a request and holds it to the rule of its operation, before its body is read.
func (s *Server) guard(operation string) echo.MiddlewareFunc {
	rule, lasts := rules[operation], slices.Contains(lasting, operation)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			caller, err := s.admit(c, rule)
			if err != nil {
				return refuseAccess(c, err)
			}
			r := c.Request()
			ctx := context.WithValue(r.Context(), visitorKey{}, caller)
			if dagID := pathParam(c, "dag_id"); dagID != "" && (dagID != "~" || !slices.Contains(wildcardLists, operation)) {
				if err := checkDAGs(ctx, dagID); err != nil {
					return err
				}
			}
			if lasts {
				var stop func()
				ctx, stop = s.cfg.Auth.Watch(ctx, caller.Principal)
				defer stop()
			}
			c.SetRequest(r.WithContext(ctx))
			err = next(c)
			c.SetRequest(r) // Whoever writes the error must not take the end of the watch for the client's leaving.
			if denied, ok := errors.AsType[auth.Denied](context.Cause(ctx)); ok {
				err = denied
			}
			return refuseAccess(c, err)
		}
	}
}

func (s *Server) admit(c echo.Context, rule rule) (caller visitor, err error) {
	caller.address, _ = netip.ParseAddr(c.RealIP()) // It is an address whenever the listener is TCP.
	if rule.role == anyone || rule.resource == onAttempts && s.hasAttemptToken(c) {
		return caller, nil
	}
	r := c.Request()
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if username, password, ok := r.BasicAuth(); ok {
		// A browser sends a remembered password with a form from any site, and a form can upload a DAG.
		if new(http.CrossOriginProtection).Check(r) != nil {
			return caller, auth.Forbidden("a page of another site may not use a password here; send a bearer token")
		}
		caller.Principal, err = s.cfg.Auth.Basic(r.Context(), username, password, caller.address)
	} else if strings.EqualFold(scheme, "Bearer") {
		caller.Principal, err = s.cfg.Auth.Bearer(r.Context(), strings.TrimSpace(token))
	} else {
		err = auth.Denied("this needs credentials; send a username and a password with HTTP Basic, or Authorization: Bearer and a token")
	}
	if err != nil {
		return caller, err
	}
	return caller, rule.refusal(caller.Principal)
}

// refuseAccess gives the errors of package auth their status and headers, and leaves others as they are.
func refuseAccess(c echo.Context, err error) error {
	if denied, ok := errors.AsType[auth.Denied](err); ok {
		// Some clients send a password only when challenged for one. A page's script is not, or its browser would open a dialog.
		challenge, r := `Basic realm="Baram", charset="UTF-8"`, c.Request()
		if mode := r.Header.Get("Sec-Fetch-Mode"); mode != "" && mode != "navigate" || operationOf(r.Context()) == "login" ||
			strings.HasPrefix(strings.ToLower(r.Header.Get("Authorization")), "bearer") {
			challenge = `Bearer realm="Baram"`
		}
		c.Response().Header().Set("WWW-Authenticate", challenge)
		return refuse(http.StatusUnauthorized, "%s", denied)
	}
	if forbidden, ok := errors.AsType[auth.Forbidden](err); ok {
		return refuse(http.StatusForbidden, "%s", forbidden)
	}
	if throttled, ok := errors.AsType[auth.Throttled](err); ok {
		c.Response().Header().Set("Retry-After", strconv.Itoa(throttled.Seconds))
		return refuse(http.StatusTooManyRequests, "%s", throttled)
	}
	return err
}

// checkDAGs refuses DAGs outside the caller's globs alike whether or not they exist.
func checkDAGs(ctx context.Context, dagIDs ...string) error {
	for _, dagID := range dagIDs {
		if !mayAccessDAG(ctx, dagID) {
			return refuse(http.StatusForbidden, "this token is for %s, and not for DAG %.250q; use one that covers it",
				strings.Join(dagGlobs(ctx), ", "), dagID)
		}
	}
	return nil
}

// checkNamedDAGs holds the DAGs in a request's query and body to the caller's globs. A handler still has to filter
// what it lists, and to check a DAG that it finds by some other id.
func checkNamedDAGs(c echo.Context) error {
	ctx, query := c.Request().Context(), c.QueryParams()
	if dagGlobs(ctx) == nil {
		return nil
	}
	var body struct {
		One  string   `json:"dag_id"`
		Many []string `json:"dag_ids"`
	}
	if call := exchangeOf(ctx); call.keys != nil {
		if err := json.Unmarshal(call.body, &body); err != nil {
			return err
		}
	}
	return checkDAGs(ctx, commaList(slices.Concat(query["dag_id"], query["dag_ids"], query["source_dag_id"], body.Many, []string{body.One})...)...)
}

// addressExtractor finds the client: the nearest hop that is not a trusted proxy. Echo's own default trusts every
// private address, which would let anyone on the network choose theirs.
func addressExtractor(proxies []netip.Prefix) echo.IPExtractor {
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range proxies {
		trust = append(trust, echo.TrustIPRange(&net.IPNet{IP: proxy.Addr().AsSlice(), Mask: net.CIDRMask(proxy.Bits(), proxy.Addr().BitLen())}))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}
