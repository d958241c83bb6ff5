package models

import "gorm.io/gorm"

// ListPools returns a page of pools, and how many there are.
func ListPools(db *gorm.DB, page Page) ([]Pool, int, error) {
	return list[Pool](db.Model(&Pool{}), page, sorting{
		columns: map[string]string{"id": "id", "name": "name", "slots": "slots"}, fallback: "id", unique: "name",
	})
}

// FindPool returns a pool, or ErrNotFound.
func FindPool(db *gorm.DB, name string) (Pool, error) {
	return first[Pool](db.Where("name = ?", name), Refuse(ErrNotFound, "pool %q does not exist", name))
}
