package protocol

// FilledForm is what a person has put into an answer. Until there is an answer, it has no values and no user.
type FilledForm struct {
	TaskID string `json:"task_id"`
	// Fields is the JSON of Question.Params, and Values that of Answer.Params.
	Fields string `json:"fields"`
	Values string `json:"values"`
	User   string `json:"user,omitempty"`
}
