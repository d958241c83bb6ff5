package protocol

import "time"

// Settings are those of the server's that a runner must follow, wherever it is. Whatever is zero has a default.
type Settings struct {
	HeartbeatInterval time.Duration `json:"heartbeat_nanoseconds"`
	// BaseURL is the server's address for people.
	BaseURL string `json:"base_url"`
	// The limits are in bytes.
	XComLimit     int `json:"xcom_limit"`
	RenderedLimit int `json:"rendered_limit"`
	LogHead       int `json:"log_head"`
	LogTail       int `json:"log_tail"`
}
