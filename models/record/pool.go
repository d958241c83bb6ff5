package record

// DefaultPool always exists.
const DefaultPool = "default_pool"

// Pool limits how many slots the tasks that name it hold at once.
type Pool struct {
	Name            string `gorm:"primaryKey"`
	ID              int64  // the order of creation
	Slots           int    // -1 is no limit
	Description     *string
	IncludeDeferred bool
}
