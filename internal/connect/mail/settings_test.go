package mail

import (
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// These cases only work out the address. Nothing is dialled.
func TestWhichServerIsChosen(t *testing.T) {
	login := protocol.Connection{Login: "ana", Password: "p-1"}
	at := func(host string, port int) protocol.Connection {
		return protocol.Connection{Host: host, Port: port, Login: "ana", Password: "p-1"}
	}
	const relay = "SMTP__SMTP_HOST=relay "
	for _, c := range []struct {
		settings string
		conn     protocol.Connection
		want     string
	}{
		{relay, login, "ana:p-1@relay:25 STARTTLS from airflow@example.com"},
		{relay + "SMTP__SMTP_SSL=true SMTP__SMTP_PORT=465", login, "ana:p-1@relay:465 SSL"},
		{relay + "SMTP__SMTP_USER=bo SMTP__SMTP_PASSWORD=p-2", login, "ana:p-1@relay"},
		{relay + "SMTP__SMTP_USER=bo SMTP__SMTP_PASSWORD=p-2", protocol.Connection{Login: "ana"}, "bo:p-2@relay"},
		{"SMTP__SMTP_MAIL_FROM=a@example.com", protocol.Connection{}, ":@localhost:25 STARTTLS from a@example.com"},
		{relay + "SMTP__SMTP_PORT=587", at("relay", 0), "ana:p-1@relay:587 STARTTLS"},
		{relay + "SMTP__SMTP_PORT=587", at("relay", 465), "ana:p-1@relay:465 SSL"},
		{relay + "EMAIL__FROM_EMAIL=a@example.com", at("other", 0), "ana:p-1@other:465 SSL from a@example.com"},
		{"SMTP__SMTP_HOST=localhost SMTP__SMTP_MAIL_FROM=airflow@example.com", at("localhost", 0), "@localhost:465 SSL from ana"},

		{"", login, "smtp_host is not set"},
		{relay + "SMTP__SMTP_STARTTLS=maybe", login, "smtp_starttls must be True or False"},
		{relay + "SMTP__SMTP_PORT=smtp", login, "smtp_port must be a number"},
		{relay + "SMTP__SMTP_PASSWORD_CMD=pass", protocol.Connection{}, "smtp_password_cmd is not supported"},
		{relay + "EMAIL__EMAIL_BACKEND=ses.send", login, "email_backend is ses.send"},
		{"", protocol.Connection{Host: "relay", Extra: `{"auth_type": "oauth2"}`}, "auth_type oauth2"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Setenv("AIRFLOW_CONFIG", t.TempDir()+"/absent.cfg")
			for setting := range strings.FieldsSeq(c.settings) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv("AIRFLOW__"+name, value)
			}
			s, err := serverOf(c.conn)
			got := fmt.Sprint(err)
			if err == nil {
				security := map[bool]string{s.ssl: "SSL", s.startTLS: "STARTTLS"}[true]
				got = fmt.Sprintf("%s:%s@%s:%d %s from %s", s.login, s.password, s.host, s.port, security, s.from)
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAServerThatHangsUpIsTriedAgain(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var tries atomic.Int32
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			socket, err := listener.Accept()
			if err != nil {
				return
			}
			tries.Add(1)
			_ = socket.Close()
		}
	}()
	port := listener.Addr().(*net.TCPAddr).Port
	err = Test(t.Context(), protocol.Connection{Host: "127.0.0.1", Port: port, Extra: `{"retry_limit": 3}`})
	_ = listener.Close()
	<-stopped
	if err == nil || tries.Load() != 3 {
		t.Errorf("got %v after %d tries", err, tries.Load())
	}
}
