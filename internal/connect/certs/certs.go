// Package certs makes a client's TLS settings from PEM files.
package certs

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"strings"
)

// Files holds the paths of PEM files. Each may be empty.
type Files struct {
	// Authorities are trusted in place of the system's.
	Authorities string
	// Certificate is the client's own. Key is not needed if it is in the same file.
	Certificate, Key string
}

// Config returns settings that check the server's certificate and its host's name.
func (f Files) Config() (*tls.Config, error) {
	config := &tls.Config{}
	if f.Authorities != "" {
		pem, err := os.ReadFile(f.Authorities)
		if err != nil {
			return nil, fmt.Errorf("read the certificates to trust: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate", f.Authorities)
		}
	}
	if f.Certificate != "" {
		pair, err := tls.LoadX509KeyPair(f.Certificate, cmp.Or(f.Key, f.Certificate))
		if err != nil {
			return nil, fmt.Errorf("read the client's certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// AcceptAnyHostName has config check only who signed the server's certificate. It does nothing if the system's authorities
// are trusted, since they sign for anyone.
func AcceptAnyHostName(config *tls.Config) {
	if config.RootCAs == nil {
		return
	}
	config.InsecureSkipVerify = true // Go has no switch for the name alone, so the rest of its check is repeated here.
	config.VerifyConnection = func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: config.RootCAs, Intermediates: x509.NewCertPool()}
		for _, intermediate := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(intermediate)
		}
		_, err := state.PeerCertificates[0].Verify(options)
		if err != nil {
			return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: err}
		}
		return nil
	}
}

// MySQL returns the settings for an ssl-mode of MySQL's own clients, which are nil for DISABLED, and whether a server
// without TLS will do. With no mode, naming an authority means VERIFY_CA.
func (f Files) MySQL(mode string) (config *tls.Config, optional bool, err error) {
	if mode == "" && f.Authorities != "" {
		mode = "VERIFY_CA"
	}
	mode = strings.ToUpper(cmp.Or(mode, "PREFERRED"))
	if mode == "DISABLED" {
		return nil, false, nil
	}
	config, err = f.Config()
	if err != nil {
		return nil, false, err
	}
	switch mode {
	case "PREFERRED", "REQUIRED":
		config.InsecureSkipVerify = true
	case "VERIFY_CA":
		AcceptAnyHostName(config)
	case "VERIFY_IDENTITY":
	default:
		return nil, false, fmt.Errorf("ssl_mode %q is unknown: use DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY", mode)
	}
	return config, mode == "PREFERRED", nil
}
