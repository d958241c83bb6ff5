package config

import (
	"io"
	"log/slog"
)

// Logging is the settings of a process's own log.
type Logging struct {
	LogLevel  slog.Level
	LogFormat string
}

func (c *Logging) define(s *Set) {
	define(s, &c.LogLevel, "log_level", level, "info", "What is logged: `debug`, `info`, `warn` or `error`.").
		airflow("logging", "logging_level")
	define(s, &c.LogFormat, "log_format", oneOf("text", "json"), "text", "How it is logged: `text` or `json`.")
}

// Logger returns a logger with the configured level and format.
func (c *Logging) Logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}
