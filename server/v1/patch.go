package v1

// patch sets a field if the request names it.
func patch[T any](named bool, field *T, value T) {
	if named {
		*field = value
	}
}
