package testbroker

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strconv"
	"testing"

	"github.com/baram-dev/baram/testkit/testdb"
)

// The user has the rights that docs/executors.md asks for, and no others.

func (b *Broker) configureRedis(t testing.TB) {
	settings := fmt.Sprintf(`
bind 127.0.0.1
port %d
tls-port %d
tls-cert-file %q
tls-key-file %q
tls-auth-clients no
databases %d
save ""
user default off
user %s on >%s ~baram.* +@connection +@stream +@scripting
user %s on >%[7]s +@connection
`, b.port, b.tlsPort, b.CertFile, b.KeyFile, spaces, user, Password, Guest)
	if b.clientAuthority != "" {
		settings += fmt.Sprintf("tls-auth-clients yes\ntls-ca-cert-file %q\n", b.clientAuthority)
	}
	b.scheme, b.command = "redis", []string{testdb.Need(t, "redis-server"), b.write(t, "redis.conf", settings)}
}

func (b *Broker) configureRabbitMQ(t testing.TB) {
	// What Debian has on the path is a wrapper, which changes to the system's own user and folders.
	program, err := exec.LookPath("rabbitmq-server")
	if err != nil || program == "/usr/sbin/rabbitmq-server" {
		program = "/usr/lib/rabbitmq/bin/rabbitmq-server"
	}
	program = testdb.Need(t, program)
	type object = map[string]any
	var hosts, rights []object
	for space := range spaces {
		name := strconv.Itoa(space)
		hosts = append(hosts, object{"name": name})
		rights = append(rights, object{"user": user, "vhost": name, "configure": `^baram\.`, "read": `^baram\.`, "write": `^amq\.default$`},
			object{"user": Guest, "vhost": name, "configure": "", "read": "", "write": ""})
	}
	users := []object{{"name": user, "password": Password, "tags": ""}, {"name": Guest, "password": Password, "tags": ""}}
	definitions, err := json.Marshal(object{"users": users, "vhosts": hosts, "permissions": rights})
	must(t, err)
	settings := fmt.Sprintf(`
listeners.tcp.1 = 127.0.0.1:%d
listeners.ssl.1 = 127.0.0.1:%d
ssl_options.certfile = %s
ssl_options.keyfile = %s
load_definitions = %s
log.console = true
log.file = false
`, b.port, b.tlsPort, b.CertFile, b.KeyFile, b.write(t, "definitions.json", string(definitions)))
	if b.clientAuthority != "" {
		settings += "ssl_options.verify = verify_peer\nssl_options.fail_if_no_peer_cert = true\n"
		settings += "ssl_options.cacertfile = " + b.clientAuthority + "\n"
	}

	// Erlang would otherwise start its port mapper as a daemon, which outlives the broker.
	b.scheme, b.command = "amqp", []string{"sh", "-c", `"$0" & RABBITMQ_MNESIA_BASE=$PWD exec "$1"`, testdb.Need(t, "epmd"), program}
	b.env = []string{
		"HOME=" + b.dir,
		"RABBITMQ_NODENAME=baram@localhost",
		"RABBITMQ_LOG_BASE=" + b.dir,
		"RABBITMQ_CONFIG_FILE=" + b.write(t, "rabbitmq.conf", settings),
		"RABBITMQ_CONF_ENV_FILE=" + b.write(t, "env.conf", ""),
		"RABBITMQ_ENABLED_PLUGINS_FILE=" + b.write(t, "plugins", "[]."),
		"ERL_EPMD_ADDRESS=127.0.0.1",
		fmt.Sprint("ERL_EPMD_PORT=", testdb.FreePort(t)),
		fmt.Sprint("RABBITMQ_DIST_PORT=", testdb.FreePort(t)),
		// Its idle threads spin by default, on the cores that the tasks need.
		"RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=+sbwt none +sbwtdcpu none +sbwtdio none -kernel inet_dist_use_interface {127,0,0,1}",
	}
}
