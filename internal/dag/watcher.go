package dag

// Watcher is a trigger, in an Airflow 3 file, whose events update an asset. Its arguments may be secret, so they stay in the file.
type Watcher struct {
	Name string `json:"name"`
	// URI is the asset's.
	URI   string `json:"uri"`
	Class string `json:"class"`
	// Key is the same for triggers of one class with the same arguments, which run as one whatever their assets and DAGs.
	Key string `json:"key"`
}
