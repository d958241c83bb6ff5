package mask

import (
	"slices"
	"strings"
	"sync"

	"github.com/baram-dev/baram/internal/task/airflowconf"
)

// builtInWords make a name sensitive. They are Airflow's, but for the last line, from ODBC, Kubernetes, Azure, Kerberos
// and HTTP. Airflow also has proxy and proxies: here the credentials in their addresses are hidden, and the host shows.
var builtInWords = []string{
	"access_key", "api_key", "auth_header", "authorization", "bearer", "connection_string", "dsn", "keyfile_dict", "passphrase",
	"passwd", "password", "private_key", "secret", "service_account", "service_key", "token", "webhook_url",
	"pwd", "client_key_data", "account_key", "subscription_key", "keytab", "credentials", "cookie",
}

// wholeNames are sensitive only as they stand, unlike in bypass or credential_pem_file.
var wholeNames = []string{"pass", "credential"}

var sensitiveWords = sync.OnceValue(readWords)

// readWords lists each word with and without its underscores, so that api_key covers apiKey.
func readWords() []string {
	own, _ := airflowconf.Get("core", "sensitive_var_conn_names") // Whatever needs another setting reports an unreadable file.
	var words []string
	for _, word := range append(strings.Split(own, ","), builtInWords...) {
		word = normalName(strings.TrimSpace(word))
		if strings.Trim(word, "_") != "" {
			words = append(words, word, strings.ReplaceAll(word, "_", ""))
		}
	}
	return slices.Compact(words)
}

var separators = strings.NewReplacer("-", "_", ".", "_", " ", "_")

func normalName(name string) string { return separators.Replace(strings.ToLower(name)) }

// Sensitive reports whether a variable or field with this name holds a secret. Neither case nor the kind of separator
// counts, so the header X-Api-Key is one.
func Sensitive(name string) bool {
	name = normalName(name)
	return slices.Contains(wholeNames, name) || hasAny(name, sensitiveWords())
}

func hasAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// endsSensitive tells a name such as api_token from one that is only about a secret, such as token_lifetime.
func endsSensitive(name string) bool {
	name = normalName(name)
	endsIn := func(word string) bool { return strings.HasSuffix(name, word) }
	return slices.Contains(wholeNames, strings.TrimLeft(name, ";&?_")) || slices.ContainsFunc(sensitiveWords(), endsIn)
}

// isSecretNumber judges a number under a sensitive name. Hiding the 100 of max_tokens would riddle a log with masks.
func isSecretNumber(name, digits string) bool {
	const longerThanASetting = 6
	return endsSensitive(name) || len(digits) >= longerThanASetting
}
