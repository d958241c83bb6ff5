package mask

import (
	"encoding/base64"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
)

func TestWhatAShellPrintsIsHidden(t *testing.T) {
	for _, secret := range []string{`p@ss w/"o'<$x`, "first line\n  second line\nthe end!", strings.Repeat("0123456789", 20)} {
		var m Masker
		m.Add(secret)
		scripts := []string{`set -f; echo $1`, `echo "$1" | sed 's/^ */> /'`, `printf %s "$1" | base64`}
		if !strings.Contains(secret, "\n") {
			scripts = append(scripts, `printf %q "$1"`)
		}
		for _, script := range scripts {
			printed, err := exec.CommandContext(t.Context(), "bash", "-c", script, "bash", secret).Output()
			if err != nil {
				t.Fatal(err)
			}
			if got := m.String(string(printed)); strings.Trim(got, "*> \n") != "" {
				t.Errorf("%s shows %s", script, got)
			}
		}
	}
}

func TestASecretWithinBase64IsHidden(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	text := func(length int) string {
		letters := make([]byte, length)
		for i := range letters {
			letters[i] = byte('!' + random.IntN(94))
		}
		return string(letters)
	}
	for range 200 {
		before, secret, after := text(random.IntN(9)), text(8+random.IntN(20)), text(random.IntN(9))
		var m Masker
		m.Add(secret)
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			masked := m.String(encoding.EncodeToString([]byte(before + secret + after)))
			// A character on either side holds bits of both the secret and its neighbour.
			allowed := encoding.EncodedLen(len(before)) + encoding.EncodedLen(len(after)) + 2
			if !strings.Contains(masked, Hidden) || len(strings.ReplaceAll(masked, Hidden, "")) > allowed {
				t.Fatalf("%s between %q and %q shows as %s", secret, before, after, masked)
			}
		}
	}
}

func TestSecretsAreFoundHoweverTheyAreWritten(t *testing.T) {
	for _, conn := range []protocol.Connection{
		{Extra: `{'password': 'it\'s-4711'}`},
		{Extra: `{"user": "ana", "password": "it's-4711",}`},
		{Extra: `{“password”: “it's-4711”}`},
		{Extra: `{"headers": "{\"Authorization\": \"Bearer it's-4711\"}"}`},
		{Extra: `{"odbc": "Server=db;Pwd=it's-4711;Encrypt=yes"}`},
		{Extra: `{"dsn": "host=db password=it's-4711 user=ana"}`},
		{Extra: `{"kube_config": "users:\n- user:\n    token: it's-4711\n"}`},
		{Extra: `{"a": [[{"CLIENT.SECRET": {"b": ["it's-4711"]}}]]}`},
		{Host: "https://ana:it%27s-4711@example.com"},
		{Password: `{"user": "ana", "private_key": "it's-4711"}`},
	} {
		var m Masker
		m.AddConnection(conn)
		if got := m.String("ana db it's-4711"); got != "ana db ***" {
			t.Errorf("%+v leaves %s", conn, got)
		}
	}
}

func TestKeysCookiesAndSignaturesShowNeitherInTheAPINorInALog(t *testing.T) {
	const secret = "s3cr3t%2B4711"
	for _, written := range []protocol.Connection{
		{Extra: `{"keytab": "§"}`}, {Extra: `{"credentials": "§"}`}, {Extra: `{"credential": "§"}`}, {Extra: `{"Cookie": "§"}`},
		{Extra: `{"pass": "§"}`}, {Extra: `{"dsn": "§"}`}, {Extra: `{"Ocp-Apim-Subscription-Key": "§"}`},
		{Extra: `{"sas_url": "https://a.example/b?sv=1&sig=§&sp=r"}`}, {Extra: `{"sas": "sig=§&sv=1"}`},
		{Extra: `{"url": "https://a.example/b?X-Amz-Signature=§"}`}, {Extra: `{"jdbc": "jdbc:oracle:thin:scott/§@db"}`},
		{Extra: `{"proxies": {"https": "http://ana:§@proxy"}}`}, {Extra: `{"proxy": "ana:§@proxy:3128"}`},
		{Host: "https://a.example/b?sv=2022&sig=§"}, {Host: "https://a.example/b?user=ana&pass=§"},
	} {
		conn := protocol.Connection{Host: strings.ReplaceAll(written.Host, "§", secret), Extra: strings.ReplaceAll(written.Extra, "§", secret)}
		want := strings.ReplaceAll(written.Host+written.Extra, "§", Hidden)
		if shown := Address(conn.Host) + Extra(conn.Extra); shown != want {
			t.Errorf("the API shows %s", shown)
		}
		var m Masker
		m.AddConnection(conn)
		if got := m.String("ana " + secret); got != "ana ***" {
			t.Errorf("%+v leaves %s", written, got)
		}
	}
	const harmless = `{"bypass": "a", "credential_pem_file": "b", "url": "https://a.example/?design=c"}`
	if shown := Extra(harmless); shown != harmless {
		t.Errorf("the API shows %s", shown)
	}
}

func TestSettingsAreNoSecrets(t *testing.T) {
	var m Masker
	m.AddConnection(protocol.Connection{
		Host: "https://example.com:8443/@me", Password: "{x:y",
		Extra: `{"max_tokens": 100, "use_token": true, "secret": null, "repo": "ssh://git@example.com", "key": "id"}`,
	})
	m.AddVariable("query", "select * from t where token = 5 and a.token=b.token")
	const text = "example.com 8443 100 true null git id 5 b.token y"
	if got := m.String(text); got != text {
		t.Errorf("got %s", got)
	}
}

func TestRenderedFieldsHideNumbersAndNamedValues(t *testing.T) {
	const fields = `{"password": 4711, "max_tokens": 100, "env": [{"name": "DB_PASSWORD", "value": "x"}, {"name": "DB", "value": "y"}]}`
	want := strings.NewReplacer("4711", `"***"`, `"x"`, `"***"`).Replace(fields)
	if got := string(new(Masker).JSON([]byte(fields))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAPrintedEnvironmentShowsNoSecret(t *testing.T) {
	environment := []string{
		"AIRFLOW_CONN_DB=postgres://airflow:airflow@db/sales", "AIRFLOW_VAR_API_TOKEN=t-1", "AIRFLOW__SMTP__SMTP_PASSWORD=p-1",
		"AIRFLOW__CORE__FERNET_KEY=k-1", "AIRFLOW_CONN_WEB=http://example.com", "AIRFLOW_HOME=/opt/airflow",
	}
	var m Masker
	m.AddEnvironment(environment)
	const want = "AIRFLOW_CONN_DB=*** *** *** *** AIRFLOW_CONN_WEB=http://example.com AIRFLOW_HOME=/opt/airflow"
	if got := m.String(strings.Join(environment, " ")); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAirflowsSettingAddsSensitiveNames(t *testing.T) {
	t.Setenv("AIRFLOW__CORE__SENSITIVE_VAR_CONN_NAMES", "door_code, PIN")
	usual := sensitiveWords
	defer func() { sensitiveWords = usual }()
	sensitiveWords = readWords
	for name, want := range map[string]bool{"front-door-code": true, "card_pin": true, "password": true, "region": false} {
		if Sensitive(name) != want {
			t.Errorf("%s is sensitive: %v", name, !want)
		}
	}
}

func TestSecretsOfOtherProgramsInTheEnvironmentAreHidden(t *testing.T) {
	var m Masker
	m.AddEnvironment([]string{
		"AWS_SECRET_ACCESS_KEY=wJalrXUtnFEMI/K7MDENG", "PGPASSWORD=postgres", "DATABASE_URL=postgres://ana:p-1@db/sales",
		"PWD=/var/lib/baram/data", "TOKENIZERS_PARALLELISM=false", "PARTITION_KEY=customer_account_id",
	})
	const harmless = "postgres PWD=/var/lib/baram/data false customer_account_id"
	for text, want := range map[string]string{
		"+ login wJalrXUtnFEMI/K7MDENG postgres://ana:p-1@db/sales":                 "+ login *** ***",
		`PGPASSWORD=postgres {'PGPASSWORD': 'postgres'} {"PGPASSWORD": "postgres"}`: "*** {***} {***}",
		harmless: harmless,
	} {
		if got := m.String(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
