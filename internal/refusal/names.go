package refusal

// CheckNewName refuses the names that browsers and HTTP libraries take for steps of a path. What is already stored
// under one can still be changed and deleted, by a client that sends the path as it is.
func CheckNewName(what, name string) error {
	if name == "." || name == ".." {
		return New(ErrInvalid, "%s cannot be %q, which a URL cannot hold; choose another", what, name)
	}
	return nil
}
