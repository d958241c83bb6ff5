package protocol

import "context"

// SecretScope qualifies a call about a variable or a connection. It travels in the call's context, because only the two ends
// of the call care: the backends between them, which mask and repeat, pass it on unread.
type SecretScope struct {
	// PastBackend tells that a secrets backend has been asked already, and did not have the secret.
	PastBackend bool `json:"past_backend,omitempty"`
	// Hosted tells that the caller is Airflow 3, which asks the backend of its own machine itself.
	Hosted bool `json:"-"`
	// KeepDescription sets only the value of a variable that exists.
	KeepDescription bool `json:"keep_description,omitempty"`
}

type secretScopeKey struct{}

// WithSecretScope returns a context whose calls have this scope.
func WithSecretScope(ctx context.Context, scope SecretScope) context.Context {
	if scope == SecretScopeOf(ctx) {
		return ctx
	}
	return context.WithValue(ctx, secretScopeKey{}, scope)
}

// SecretScopeOf returns the scope of a call, which is usually the zero value.
func SecretScopeOf(ctx context.Context) SecretScope {
	scope, _ := ctx.Value(secretScopeKey{}).(SecretScope)
	return scope
}
