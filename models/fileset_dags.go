package models

import "gorm.io/gorm"

// FindDAGsWithSourceIn returns the DAGs of which some version has its source among the files of a fileset.
func FindDAGsWithSourceIn(db *gorm.DB, fileset string) (dagIDs []string, err error) {
	err = db.Raw(`SELECT DISTINCT v.dag_id FROM dag_versions v JOIN files f ON f.path = v.fileloc AND f.hash = v.source
		WHERE f.fileset = ?`, fileset).Scan(&dagIDs).Error
	return dagIDs, err
}
