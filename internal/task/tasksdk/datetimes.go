package tasksdk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"time"
)

// ownDatetime matches the version and the data of a datetime in an XCom that Baram's own Python runtime has written. A string's
// quotes are escaped, so it never matches within one.
var ownDatetime = regexp.MustCompile(`"__version__": ?1, ?"__data__": ?\{"iso": ?"([^"]+)", ?"tz": ?(null|"[^"\\]+")\}`)

// withAirflowsDatetimes rewrites those as Airflow 3 reads them: a timestamp, and a zone as its value, class and version.
func withAirflowsDatetimes(value json.RawMessage) json.RawMessage {
	if !bytes.Contains(value, []byte(`"iso"`)) {
		return value
	}
	return ownDatetime.ReplaceAllFunc(value, func(written []byte) []byte {
		parts := ownDatetime.FindSubmatch(written)
		moment, zone, err := readDatetime(string(parts[1]), string(parts[2]))
		if err != nil {
			return written
		}
		seconds := float64(moment.UnixMicro()) / 1e6
		return fmt.Appendf(nil, `"__version__":2,"__data__":{"timestamp":%.6f,"tz":%s}`, seconds, zone)
	})
}

// readDatetime takes the JSON of a zone's name, and returns the JSON of Airflow's zone.
func readDatetime(iso, name string) (moment time.Time, zone string, err error) {
	moment, err = time.Parse(time.RFC3339Nano, iso)
	if err != nil { // Airflow takes the timestamp of a naive datetime as local time.
		moment, err = time.ParseInLocation("2006-01-02T15:04:05", iso, time.Local)
		return moment, "null", err
	}
	_, offset := moment.Zone()
	switch {
	case name != "null":
		return moment, `[` + name + `,"pendulum.tz.timezone.Timezone",1]`, nil
	case offset == 0:
		return moment, `["UTC","pendulum.tz.timezone.FixedTimezone",1]`, nil
	}
	return moment, fmt.Sprintf(`[%d,"pendulum.tz.timezone.FixedTimezone",1]`, offset), nil
}
