// Package baram is a client of Baram's REST API. It has a generated method for each operation, over the types of
// package api, and helpers for what takes more than one request: uploading, waiting, paging and following.
package baram

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/baram-dev/baram/api"
)

//go:generate go tool oapi-codegen -config codegen.yaml ../../api/openapi.yaml

// Client talks to one server. Set its fields before the first call; it is then safe for concurrent use.
type Client struct {
	// Token is sent with each request. SignIn sets it.
	Token string
	// HTTP sends the requests. Leave its Timeout unset, as that would cut waits and streams short, and use contexts.
	HTTP *http.Client
	// MaxOutage is how long triggering, waiting and following go on trying while the server is away.
	MaxOutage time.Duration
	// OnOutage, if set, is called with the cause when the server goes away, and with nil when it is back.
	OnOutage func(cause error)

	server string
}

// New returns a client of the server at this address, which has the path prefix but not /api/v1.
func New(server, token string) (*Client, error) {
	address, err := url.Parse(server)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		afterPassword := server[strings.LastIndex(server, "@")+1:]
		return nil, fmt.Errorf("%q is not the address of a server; write it like https://baram.example.com", afterPassword)
	}
	return &Client{Token: token, HTTP: http.DefaultClient, MaxOutage: 5 * time.Minute, server: strings.TrimRight(server, "/")}, nil
}

// Server returns the server's address.
func (c *Client) Server() string { return c.server }

// SignIn exchanges a password for a token, and uses it from now on.
func (c *Client) SignIn(ctx context.Context, username, password string) (*api.AccessToken, error) {
	session, err := c.Login(ctx, api.Credentials{Username: username, Password: password})
	if err == nil {
		c.Token = session.AccessToken
	}
	return session, err
}
