package database

import (
	"fmt"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/templates/escape"
)

func prepared(text string, dialect escape.Mode, parameters string) string {
	statements, err := Prepare(text, dialect, []byte(parameters), true)
	if err != nil {
		return err.Error()
	}
	var shown []string
	for _, s := range statements {
		shown = append(shown, strings.TrimSuffix(fmt.Sprintf("%s %s", s.sent, s.args), " []"))
	}
	return strings.Join(shown, " | ")
}

func TestSplit(t *testing.T) {
	for dialect, wholes := range map[escape.Mode][]string{
		escape.PostgreSQL: {
			`select ';', "a;b", E'\';', $x$;$x$ /* /* ; */ ; */ -- ;` + "\n+ 1",
			`create function f() returns int as $$ begin return 1; end $$ language plpgsql`,
			`create function f(begin int) returns int begin atomic select case when true then 1 end; select 2; end`,
			`create rule r as on insert to t do (notify a; notify b)`,
			`select case when a then 1 end for update`,
			`begin`,
		},
		escape.MySQL: {
			"select `a;b`, 'c\\';' # ;\n+ 1",
			`create definer = 'a'@'b' procedure p() begin if a then select 1; end if; l: loop leave l; end loop; case a when 1 then begin end; end case; end`,
			`begin not atomic while a do select 1; end while; end`,
			`create table event as select begin from t`,
		},
		escape.SQLite: {
			`select [a;b], 'c\'`,
			`create trigger t after insert on a begin update b set c = case when new.end then 1 end; delete from d; end`,
		},
	} {
		for _, whole := range wholes {
			if got, want := prepared(";-- first\n"+whole+" ;; select 9; /* last */", dialect, ""), whole+" | select 9"; got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestBind(t *testing.T) {
	for _, c := range []struct {
		dialect                escape.Mode
		text, parameters, want string
	}{
		{escape.PostgreSQL, `f(%s, '%s', a ? b, 5 %%s, '%%')`, `[1]`, `f( 1 , '%s', a ? b, 5 %s, '%')`},
		{escape.PostgreSQL, `f(%(b)s, %(a)s::int, %(b)s)`, `{"a":1,"b":2,"c":3}`, `f( 2 ,  1 ::int,  2 )`},
		{escape.PostgreSQL, `f($2, '%%'); g($1)`, `[1,2]`, `f( 2 , '%%') | g( 1 )`},
		{escape.PostgreSQL, `f(%s, '%%')`, `null`, `f(%s, '%%')`},
		{escape.MySQL, `f(%s); g(?)`, `["a",2]`, `f(?) ["a"] | g( 2 )`},
		{escape.MySQL, `f(%s, %s); x; g(%s, %s)`, `[1.5,2.5]`, `f(?, ?) [1.5 2.5] | x | g(?, ?) [1.5 2.5]`},
		{escape.MySQL, `a in %(a)s or @a`, `{"a":[1,"b"]}`, `a in (?, ?) or @a [1 "b"]`},
		{escape.SQLite, `f(:a, @a, ':a')`, `{"a":null}`, `f(?, ?, ':a') [null null]`},
		{escape.SQLite, `f(?, ?)`, `[1]`, `the SQL has more placeholders than the 1 in parameters`},
		{escape.SQLite, `f(?)`, `[1,2]`, `parameters has 2 values, and the SQL has placeholders for only 1`},
		{escape.SQLite, `f(:b)`, `{"a":1}`, `parameters has no value for the placeholder "b"`},
		{escape.SQLite, `f(?)`, `"a"`, `parameters must be a list or an object`},
	} {
		if got := prepared(c.text, c.dialect, c.parameters); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
