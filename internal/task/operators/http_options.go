package operators

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/operators/extra"
)

// httpOptionNames are the names that extra_options takes. Any other name in a connection's extra is a header, as in Airflow.
var httpOptionNames = []string{
	"allow_redirects", "cert", "check_response", "max_redirects", "proxies", "proxy", "stream", "timeout", "trust_env",
	"verify", "verify_ssl",
}

// httpOptions mean what they do in Python's requests package.
type httpOptions struct {
	allowRedirects, checkResponse, trustEnv, verify bool
	maxRedirects                                    int
	// readTimeout bounds each silence of the server, and not the whole request.
	connectTimeout, readTimeout time.Duration
	// authorities, certificate and key are paths.
	authorities, certificate, key string
	proxies                       map[string]string
}

// readHTTPOptions lays a task's options over its connection's.
func readHTTPOptions(connection, task extra.Fields) (httpOptions, error) {
	o := httpOptions{allowRedirects: true, checkResponse: true, trustEnv: true, verify: true, maxRedirects: 30}
	for name := range task {
		if !slices.Contains(httpOptionNames, name) {
			return o, fmt.Errorf("extra_options has no option %q: it takes %s", name, strings.Join(httpOptionNames, ", "))
		}
	}
	for _, fields := range []extra.Fields{connection, task} {
		// Backwards, so that proxies wins over proxy, and verify over verify_ssl.
		for _, name := range slices.Backward(httpOptionNames) {
			if _, given := fields[name]; !given {
				continue
			}
			if want := o.set(name, fields.Text(name)); want != "" {
				return o, fmt.Errorf("the option %s must be %s", name, want)
			}
		}
	}
	return o, nil
}

// set takes an option's text, which is empty for null. If that has the wrong form, it returns the right one.
func (o *httpOptions) set(name, text string) (want string) {
	var err error
	switch name {
	case "allow_redirects":
		return setSwitch(&o.allowRedirects, text)
	case "check_response":
		return setSwitch(&o.checkResponse, text)
	case "trust_env":
		return setSwitch(&o.trustEnv, text)
	case "verify", "verify_ssl":
		o.authorities = ""
		if setSwitch(&o.verify, text) != "" {
			o.verify, o.authorities = true, text
		}
	case "cert":
		var pair [2]string
		if json.Unmarshal([]byte(text), &pair) != nil {
			pair[0] = text
		}
		o.certificate, o.key = pair[0], pair[1]
	case "max_redirects":
		want = "a whole number"
		o.maxRedirects, err = strconv.Atoi(cmp.Or(text, "30"))
	case "proxies", "proxy":
		want = `an object such as {"https": "http://proxy:3128"}`
		o.proxies = nil
		err = json.Unmarshal([]byte(cmp.Or(text, "{}")), &o.proxies)
	case "timeout":
		want = "a number of seconds, or a list of two: to connect and to read"
		var pair [2]dag.Duration
		if text != "" && json.Unmarshal([]byte(text), &pair) != nil {
			pair[0], err = dag.ParseDuration(text)
			pair[1] = pair[0]
		}
		o.connectTimeout, o.readTimeout = time.Duration(pair[0]), time.Duration(pair[1])
	}
	if err != nil {
		return want
	}
	return ""
}

// setSwitch is set for an option that is true unless it is set.
func setSwitch(option *bool, text string) (want string) {
	value, err := strconv.ParseBool(cmp.Or(text, "true"))
	if err != nil {
		return "true or false"
	}
	*option = value
	return ""
}
