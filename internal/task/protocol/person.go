package protocol

import (
	"strings"

	"github.com/google/uuid"
)

// Username returns the one user that an assignee stands for. Airflow goes by the id alone, which its simple auth manager makes
// the username. Its other auth managers use a number or a UUID that means nothing here, and give the username as the name.
func (p Person) Username() string {
	isNumber := strings.Trim(p.ID, "0123456789") == ""
	if isNumber || uuid.Validate(p.ID) == nil {
		return p.Name
	}
	return p.ID
}

// Usernames returns the Username of each person. The list is never nil.
func Usernames(people []Person) []string {
	names := make([]string, len(people))
	for i, person := range people {
		names[i] = person.Username()
	}
	return names
}
