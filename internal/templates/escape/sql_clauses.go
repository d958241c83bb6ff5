package escape

// clause is the little that escaping needs to know of SQL's grammar at a point in a statement.
type clause struct {
	list listKind
	// inCondition holds from WHERE or HAVING to the end of the statement, and compared right after a comparison there.
	inCondition, compared bool
	dynamic               dynamicSQL
}

type listKind int

const (
	noList listKind = iota
	listOfValues
	listOfColumns
)

// dynamicSQL follows a statement that runs a string, such as EXECUTE 'DELETE …'.
type dynamicSQL int

const (
	notDynamic       dynamicSQL = iota
	inPrepare                   // Between PREPARE and its FROM.
	beforeStatement             // A string here is the statement.
	afterStatement              // A string here is an argument, unless || comes first.
	joiningStatement            // A string here is a further part of the statement.
)

// after returns the clause that follows the newest of the latest tokens, which are in upper case.
func (c clause) after(words [3]string) clause {
	token := words[0]
	if token == ";" {
		return clause{}
	}
	c.dynamic = c.dynamic.after(words)

	switch token {
	case "IN", "ARRAY", "UNNEST", "ANY", "VALUES":
		c.list = listOfValues
	case "SELECT", "DISTINCT", "BY":
		c.list = listOfColumns
	case "(", "[":
		if c.list == listOfColumns {
			c.list = noList
		}
	case ")", "]", "FROM", "WHERE", "LIMIT", "HAVING":
		c.list = noList
	}

	c.inCondition = c.inCondition || token == "WHERE" || token == "HAVING"
	switch token {
	case "=", "<", ">", "LIKE", "ILIKE", "BETWEEN":
		c.compared = c.inCondition
	case "(", ",":
		c.compared = c.inCondition && c.list == listOfValues || c.compared && token == "("
	default:
		c.compared = false
	}
	return c
}

func (d dynamicSQL) after(words [3]string) dynamicSQL {
	token := words[0]
	isString := token[0] == '\'' || token[0] == '"'
	switch {
	case token == "EXECUTE", token == "EXEC", token == "DO", token == "SP_EXECUTESQL":
		return beforeStatement
	case token == "PREPARE":
		return inPrepare
	case d == inPrepare && token == "FROM":
		return beforeStatement
	case d == inPrepare && token != "AS":
		return inPrepare
	case d == beforeStatement && isString:
		return afterStatement
	case d == beforeStatement && (token == "IMMEDIATE" || token == "FORMAT" || token == "(" || token == "E" || token == "N"):
		return beforeStatement
	case d < afterStatement, token == "USING", token == "INTO":
		return notDynamic
	case token == "|", token == "+":
		return joiningStatement
	}
	return afterStatement
}
