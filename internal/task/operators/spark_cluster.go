package operators

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/baram-dev/baram/internal/task/operators/extra"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// The cluster managers that can run a driver themselves, as a master's address names them.
const (
	sparkOnYARN       = "yarn"
	sparkOnKubernetes = "k8s"
	sparkStandalone   = "spark"
)

// sparkCluster is what a spark connection says.
type sparkCluster struct {
	master, deployMode, queue, namespace, binary string
	// keytab is the file's content, in base64.
	principal, keytab    string
	restScheme, restPort string
}

func sparkClusterOf(conn protocol.Connection) (sparkCluster, error) {
	fields, err := extra.Of(conn)
	c := sparkCluster{
		master: conn.Host, deployMode: fields.Text("deploy-mode"), queue: fields.Text("queue"), namespace: fields.Text("namespace"),
		binary:    cmp.Or(fields.Text("spark-binary"), "spark-submit"),
		principal: fields.Text("principal"), keytab: fields.Text("keytab"),
		restScheme: cmp.Or(fields.Text("rest-scheme"), "http"), restPort: cmp.Or(fields.Text("rest-port"), "6066"),
	}
	if c.master == "" {
		return c, fmt.Errorf("connection %q has no host: set it to the master, such as local[*], yarn or spark://host", conn.ID)
	}
	if fields.Text("spark-home") != "" {
		return c, fmt.Errorf("connection %q has the extra spark-home, which is not read: name the program in spark-binary", conn.ID)
	}
	if conn.Port != 0 {
		c.master += ":" + strconv.Itoa(conn.Port)
		if !strings.Contains(c.master, "://") { // The URI spark://host:7077 has lost its scheme to the connection's type.
			c.master = "spark://" + c.master
		}
	}
	return c, err
}

// manager is one of the three above, or a local master.
func (c sparkCluster) manager() string {
	manager, _, _ := strings.Cut(c.master, "://")
	if strings.HasPrefix(manager, "yarn-") { // Spark 2 takes yarn-client and yarn-cluster.
		return sparkOnYARN
	}
	return manager
}

var sparkModeProperty = regexp.MustCompile(`(?m)^[ \t]*spark\.submit\.deployMode[ \t]*[=: \t][ \t]*(\w+)`)

// runsDriver reports whether the driver will run in the cluster. It looks where spark-submit does, and in the same order.
func (c sparkCluster) runsDriver(conf, env textMap, propertiesFile string) bool {
	variable := func(name string) string { return cmp.Or(env[name], os.Getenv(name)) }
	if propertiesFile == "" {
		binary, _ := filepath.EvalSymlinks(c.binary)
		home := cmp.Or(variable("SPARK_HOME"), filepath.Dir(filepath.Dir(binary)))
		propertiesFile = filepath.Join(cmp.Or(variable("SPARK_CONF_DIR"), filepath.Join(home, "conf")), "spark-defaults.conf")
	}
	properties, _ := os.ReadFile(propertiesFile) // spark-submit reports a file that it needs and cannot read.
	var inFile string
	for _, match := range sparkModeProperty.FindAllSubmatch(properties, -1) {
		inFile = string(match[1])
	}
	mode := cmp.Or(c.deployMode, conf["spark.submit.deployMode"], inFile, variable("DEPLOY_MODE"))
	return mode == "cluster" || c.master == "yarn-cluster"
}

// testSpark dials a master that has an address. Any other is reached only through spark-submit, so it looks for that.
func testSpark(ctx context.Context, conn protocol.Connection) error {
	c, err := sparkClusterOf(conn)
	if err != nil {
		return err
	}
	if master, err := url.Parse(strings.TrimPrefix(c.master, "k8s://")); err == nil && master.Port() != "" {
		socket, err := new(net.Dialer).DialContext(ctx, "tcp", master.Host)
		if err != nil {
			return err
		}
		return socket.Close()
	}
	_, err = exec.LookPath(c.binary)
	return err
}
