package config

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"
)

// TLS returns the configuration for serving HTTPS, or nil if tls_cert is unset. A renewed certificate is picked up by
// the next connection.
func (c *Server) TLS(log *slog.Logger) (*tls.Config, error) {
	if c.TLSCert == "" {
		return nil, nil
	}
	pair := &keyPair{files: [2]string{c.TLSCert, c.TLSKey}}
	if _, err := pair.current(); err != nil {
		return nil, fmt.Errorf("load tls_cert and tls_key: %w", err)
	}
	return &tls.Config{
		MinVersion: tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			certificate, err := pair.current()
			if err != nil {
				log.Warn("the TLS files changed but cannot be used; the previous certificate stays", "error", err)
			}
			return certificate, nil
		},
	}, nil
}

type keyPair struct {
	files [2]string

	mu       sync.Mutex
	modified [2]time.Time
	loaded   *tls.Certificate
}

// current returns the last pair that loaded, even beside an error: a renewal replaces the two files one after the other.
func (p *keyPair) current() (*tls.Certificate, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var modified [2]time.Time
	for i, file := range p.files {
		if info, err := os.Stat(file); err == nil {
			modified[i] = info.ModTime()
		}
	}
	if p.loaded != nil && modified == p.modified {
		return p.loaded, nil
	}
	p.modified = modified
	certificate, err := tls.LoadX509KeyPair(p.files[0], p.files[1])
	if err == nil {
		p.loaded = &certificate
	}
	return p.loaded, err
}
