package mask

import (
	"regexp"
	"strings"
)

var (
	// The password of a URL may hold an unescaped @, or else an unescaped /, ? or #.
	urlPassword = regexp.MustCompile(`://[^\s:/?#\[]*:([^\s/?#]+|[^\s@]+)@`)
	// bareUser is the start of an address that has no scheme.
	bareUser = regexp.MustCompile(`^[^\s:/]+:(\S*[^\s:])@`)
	// notAUser are the texts that look like user:password@host and are something else.
	notAUser = regexp.MustCompile(`://|^mailto:|^jdbc:oracle:|@sha256:`)
	// portAndPath is what the pattern for a password finds in https://example.com:8443/users/@me.
	portAndPath = regexp.MustCompile(`^\d*[/?#]`)
	// urlToken is a token in place of a URL's user, or the secret end of a Slack webhook's URL.
	urlToken = regexp.MustCompile(`https?://([\w-]{20,}|\*\*\*)@|hooks\.slack\.com/(?:services|workflows|triggers)/([\w/*-]+)`)
	// signature is what makes a signed address valid, as in Azure's SAS and in S3's and Google's presigned URLs.
	signature = regexp.MustCompile(`(?i)(?:^|[?&;])(?:sig|(?:x-amz-|x-goog-|sharedaccess)?signature)=([^&;\s"'#]+)`)
	// oraclePassword is in an address such as jdbc:oracle:thin:scott/tiger@db.
	oraclePassword = regexp.MustCompile(`jdbc:oracle:\w+:[^\s/@]+/(\S+)@`)
	// assignment is a part of a URL's query, or of the connection string of ODBC, JDBC or libpq.
	assignment = regexp.MustCompile(`(?:(?:^|[;&?]) *([\w.-]+)| (password))=(?:'([^']+)'|"([^"]+)"|(\{[^}]+\}|[^;&\s]+))`)
	// namedLine is a line of YAML, as in a kubeconfig, or an HTTP header.
	namedLine = regexp.MustCompile(`(?m)^ *([\w-]+): +["']?(.*[^\s"'])`)
)

// embedded finds the secrets that stand inside an address, a connection string or lines of settings.
func embedded(text string) []span {
	var spans []span
	for _, match := range urlPassword.FindAllStringSubmatchIndex(text, -1) {
		password := lastGroup(match)
		if !portAndPath.MatchString(password.of(text)) {
			spans = append(spans, password)
		}
	}
	user := bareUser.FindStringSubmatchIndex(text)
	if user != nil && !notAUser.MatchString(text) && !portAndPath.MatchString(lastGroup(user).of(text)) {
		spans = append(spans, lastGroup(user))
	}
	for _, pattern := range []*regexp.Regexp{urlToken, signature, oraclePassword} {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			spans = append(spans, lastGroup(match))
		}
	}
	for _, match := range assignment.FindAllStringSubmatchIndex(text, -1) {
		name, _, _ := strings.Cut(text[match[0]:match[1]], "=")
		if endsSensitive(name) {
			spans = append(spans, lastGroup(match))
		}
	}
	for _, match := range namedLine.FindAllStringSubmatchIndex(text, -1) {
		name := text[match[2]:match[3]]
		if endsSensitive(name) {
			spans = append(spans, lastGroup(match))
		}
	}
	return join(spans)
}

// lastGroup returns the last group of a pattern that took part in a match.
func lastGroup(match []int) span {
	for match[len(match)-1] < 0 {
		match = match[:len(match)-2]
	}
	return span{match[len(match)-2], match[len(match)-1]}
}
