package config

import (
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/baram-dev/baram/internal/dag"
)

// kind is a type of setting. The errors of parse say what is wanted and never quote the text, which may be a secret.
type kind[T any] struct {
	name      string
	parse     func(text string) (T, error)
	inAirflow func(T) string
}

// Flags of these two kinds behave differently: one needs no value, and the other adds up when repeated.
const (
	kindBool = "bool"
	kindList = "list"
)

var text = kind[string]{name: "string", parse: func(s string) (string, error) { return s, nil }}

var boolean = kind[bool]{name: kindBool, parse: func(s string) (bool, error) {
	b, err := strconv.ParseBool(strings.TrimSpace(s))
	if err != nil {
		return false, errors.New("give true or false")
	}
	return b, nil
}}

var count = kind[int]{name: "number", parse: func(s string) (int, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(s), 10, 32)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("give a whole number from 1 to %d", math.MaxInt32)
	}
	return int(n), nil
}}

// airflowRelease is 0 when it is not set.
var airflowRelease = kind[int]{name: "number", parse: func(s string) (int, error) {
	release, known := map[string]int{"": 0, "2": 2, "3": 3}[strings.TrimSpace(s)]
	if !known {
		return 0, errors.New("give 2 or 3")
	}
	return release, nil
}}

var size = kind[int64]{name: "size", parse: func(s string) (int64, error) {
	n, err := humanize.ParseBytes(strings.TrimSpace(s))
	// The library drops commas, which would turn 1,5MiB into 15MiB.
	if err != nil || n < 1 || n > 1<<40 || strings.Contains(s, ",") {
		return 0, errors.New("give a size such as 32MiB or 500kB, from 1 byte to 1TiB")
	}
	return int64(n), nil
}}

// duration is spelt as in a DAG's document. Airflow counts the same setting in the given unit.
func duration(least, unit time.Duration) kind[time.Duration] {
	return kind[time.Duration]{
		name:      "duration",
		inAirflow: func(d time.Duration) string { return strconv.FormatFloat(float64(d)/float64(unit), 'f', -1, 64) },
		parse: func(s string) (time.Duration, error) {
			parsed, err := dag.ParseDuration(strings.TrimSpace(s))
			d := time.Duration(parsed)
			if err != nil || d < least {
				return 0, fmt.Errorf("give a duration such as 90s, 5m or 3d, of at least %s", least)
			}
			return d, nil
		},
	}
}

// age is a retention. Its least value catches a bare number that was meant as days, and 6m that was meant as months.
var age = kind[time.Duration]{name: "duration", parse: func(s string) (time.Duration, error) {
	if s == "" {
		return 0, nil
	}
	d, err := duration(time.Hour, time.Second).parse(s)
	if err != nil {
		return 0, errors.New("give an age such as 90d or 12h, of at least an hour; leave it unset to keep everything")
	}
	return d, nil
}}

// path is made absolute, because tasks run in other folders.
var path = kind[string]{name: "path", parse: func(s string) (string, error) {
	if s == "" {
		return "", nil
	}
	if strings.HasPrefix(s, "~") {
		return "", errors.New("only a shell expands ~; write the path in full")
	}
	return filepath.Abs(s)
}}

// program is a name to look up in PATH, or a path.
var program = kind[string]{name: "path", parse: func(s string) (string, error) {
	if !strings.Contains(s, "/") {
		return s, nil
	}
	return path.parse(s)
}}

var address = kind[string]{name: "address", parse: func(s string) (string, error) {
	s = strings.TrimSpace(s)
	_, port, _ := net.SplitHostPort(s)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", errors.New("give host:port, such as 127.0.0.1:8080, or :8080 for every interface")
	}
	return s, nil
}}

var plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)

var publicURL = kind[string]{name: "url", parse: func(s string) (string, error) {
	s = strings.TrimRight(strings.TrimSpace(s), "/")
	if s == "" {
		return "", nil
	}
	u, err := url.Parse(s)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil ||
		strings.ContainsAny(s, "?#") || !plainPath.MatchString(u.EscapedPath()) {
		return "", errors.New("give a URL such as https://example.com/baram, with no user, query or encoded character")
	}
	return u.String(), nil
}}

// serviceURL checks the scheme alone and leaves the rest to the driver.
func serviceURL(schemes ...string) kind[string] {
	return kind[string]{name: "url", parse: func(s string) (string, error) {
		s = strings.TrimSpace(s)
		scheme, _, ok := strings.Cut(s, "://")
		scheme, _, _ = strings.Cut(scheme, "+") // Airflow's URLs name a Python driver too: postgresql+psycopg2://.
		if s != "" && (!ok || !slices.Contains(schemes, scheme)) {
			return "", fmt.Errorf("give a URL that begins with %s://", strings.Join(schemes, ":// or "))
		}
		return s, nil
	}}
}

func oneOf(choices ...string) kind[string] {
	return kind[string]{name: "string", parse: func(s string) (string, error) {
		s = strings.ToLower(strings.TrimSpace(s))
		if !slices.Contains(choices, s) {
			return "", fmt.Errorf("give one of %s", strings.Join(choices, ", "))
		}
		return s, nil
	}}
}

var executor = kind[string]{
	name:      "string",
	inAirflow: dag.AirflowExecutor,
	parse: func(s string) (string, error) {
		names := []string{"local", "sequential", "queue", "kubernetes"}
		for _, name := range names {
			if strings.EqualFold(strings.TrimSpace(s), dag.AirflowExecutor(name)) {
				return name, nil
			}
		}
		return oneOf(names...).parse(s)
	},
}

var level = kind[slog.Level]{
	name:      "string",
	inAirflow: func(l slog.Level) string { return strings.Replace(l.String(), "WARN", "WARNING", 1) },
	parse: func(s string) (l slog.Level, err error) {
		name, err := oneOf("debug", "info", "warn", "error").parse(strings.Replace(strings.ToLower(s), "warning", "warn", 1))
		if err == nil {
			err = l.UnmarshalText([]byte(name))
		}
		return l, err
	},
}

var rootKey = kind[[]byte]{name: "hex", parse: func(s string) ([]byte, error) {
	if s == "" {
		return nil, nil
	}
	key, err := hex.DecodeString(strings.TrimSpace(s))
	if err != nil || len(key) != rootKeyBytes {
		return nil, errors.New("give 64 hex digits, as `openssl rand -hex 32` prints")
	}
	return key, nil
}}

var network = kind[netip.Prefix]{parse: func(s string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(s); err == nil {
		return addr.Unmap().Prefix(addr.Unmap().BitLen())
	}
	prefix, err := netip.ParsePrefix(s)
	if err != nil {
		return prefix, errors.New("give addresses or networks, such as 10.0.0.7 or 10.0.0.0/8")
	}
	return prefix.Masked(), nil
}}

// listOf reads items with commas between them. "none" is the empty list, which an empty variable cannot say.
func listOf[T any](item kind[T]) kind[[]T] {
	return kind[[]T]{name: kindList, parse: func(s string) (items []T, err error) {
		for part := range strings.SplitSeq(s, ",") {
			part = strings.TrimSpace(part)
			if part == "" || part == "none" {
				continue
			}
			value, err := item.parse(part)
			if err != nil {
				return nil, err
			}
			items = append(items, value)
		}
		return items, nil
	}}
}
