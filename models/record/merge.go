package record

// Merger gathers the Changes of many decisions, so that a row which several of them touch is written once.
type Merger struct {
	dags      latest[string, DAG]
	runs      latest[int64, Run]
	instances latest[InstanceKey, TaskInstance]
	waits     latest[InstanceKey, WaitChange]
	attempts  latest[string, Attempt]
	deadlines latest[string, DeadlineChange]
	// appended holds the lists that have no key.
	appended Changes
}

// Accepts reports whether changes can be added without altering the outcome of those that the Merger holds.
func (m *Merger) Accepts(changes *Changes) bool {
	// Wipes are written after XComs, so an earlier wipe would delete a later XCom.
	return changes.CanMerge() && (len(changes.XComs) == 0 || len(m.appended.Wiped) == 0)
}

// Add takes changes that the Merger accepts.
func (m *Merger) Add(changes *Changes) {
	m.dags.add(changes.DAGs, func(row *DAG) string { return row.DagID })
	m.runs.add(changes.Runs, func(row *Run) int64 { return row.ID })
	m.instances.add(changes.Instances, (*TaskInstance).Key)
	m.waits.add(changes.Waits, (*WaitChange).Key)
	m.attempts.add(changes.Attempts, func(row *Attempt) string { return row.ID })
	m.deadlines.add(changes.Deadlines, func(row *DeadlineChange) string { return row.ID })
	m.appended.XComs = append(m.appended.XComs, changes.XComs...)
	m.appended.Wiped = append(m.appended.Wiped, changes.Wiped...)
	m.appended.IntervalStates = append(m.appended.IntervalStates, changes.IntervalStates...)
	m.appended.Deliveries = append(m.appended.Deliveries, changes.Deliveries...)
	m.appended.Audits = append(m.appended.Audits, changes.Audits...)
}

// Take returns all that was added, and empties the Merger.
func (m *Merger) Take() *Changes {
	merged := m.appended
	merged.DAGs = m.dags.rows
	merged.Runs = m.runs.rows
	merged.Instances = m.instances.rows
	merged.Waits = m.waits.rows
	merged.Attempts = m.attempts.rows
	merged.Deadlines = m.deadlines.rows
	*m = Merger{}
	return &merged
}

// latest keeps the last row for each key, in the place of the first.
type latest[K comparable, Row any] struct {
	rows   []Row
	places map[K]int
}

func (l *latest[K, Row]) add(rows []Row, keyOf func(*Row) K) {
	if l.places == nil && len(rows) > 0 {
		l.places = make(map[K]int, len(rows))
	}
	for n := range rows {
		key := keyOf(&rows[n])
		place, known := l.places[key]
		if known {
			l.rows[place] = rows[n]
			continue
		}
		l.places[key] = len(l.rows)
		l.rows = append(l.rows, rows[n])
	}
}
