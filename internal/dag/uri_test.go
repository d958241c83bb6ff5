package dag

import "testing"

// The normal forms are those that Airflow 3.3.2 gives.
func TestNormalURIsAreAirflows(t *testing.T) {
	for uri, want := range map[string]string{
		"orders":             "orders",
		"my orders/":         "my orders/",
		"S3://Lake/orders//": "s3://Lake/orders",
		"lake://bucket":      "lake://bucket/",
		"lake://b/k?z=1&a=2&a=1&empty=&flag#part": "lake://b/k?a=1&a=2&z=1",
		"lake://b/k?q=a b%2Fc~&p=100%":            "lake://b/k?p=100%25&q=a+b%2Fc~",
		"lake://me:secret@host:1/k":               "lake://host:1/k",
		"lake://me@host/k":                        "lake://me@host/k",
		"lake://me:@host/k":                       "lake://me:@host/k",
		"X-Own://b/k/":                            "X-Own://b/k/",
		"file:/tmp/a/":                            "file:///tmp/a",
		"file:///tmp/a":                           "file:///tmp/a",
		"urn:isbn:1":                              "urn:isbn:1",
		"//host/path/":                            "//host/path/",
		"lake://b/서울?시=서울":                        "lake://b/서울?%EC%8B%9C=%EC%84%9C%EC%9A%B8",
		"lake://b/k?":                             "lake://b/k",
	} {
		if got := NormalURI(uri); got != want {
			t.Errorf("%s: got %s, want %s", uri, got, want)
		}
		if again := NormalURI(want); again != want {
			t.Errorf("the normal form %s changes again, to %s", want, again)
		}
	}
}
