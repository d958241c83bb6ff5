package pytime

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

var directiveRE = regexp.MustCompile(`(?s)%[-_0^]?.`)

// Directives that Go has a layout for, and those that stand for several others.
var (
	directiveLayouts = map[byte]string{'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'p': "PM", 'P': "pm"}
	directiveGroups  = map[byte]string{
		'c': "%a %b %e %H:%M:%S %Y", 'D': "%m/%d/%y", 'x': "%m/%d/%y", 'F': "%Y-%m-%d",
		'T': "%H:%M:%S", 'X': "%H:%M:%S", 'R': "%H:%M", 'r': "%I:%M:%S %p", 'n': "\n", 't': "\t",
	}
)

// strftime is Python's on Linux, in the C locale.
func (d DateTime) strftime(layout string) string {
	return directiveRE.ReplaceAllStringFunc(layout, func(directive string) string {
		flag, letter := directive[1], directive[len(directive)-1]
		text, width := d.directive(letter)
		if text == "" && letter != 'z' && letter != 'Z' {
			jinja.Fail("strftime does not support %s; write %%%% for a percent sign", directive)
		}
		fill := "0"
		switch {
		case flag == '^':
			text = strings.ToUpper(text)
		case flag == '-':
			width = 0
		case flag == '_' || flag != '0' && strings.ContainsRune("ekl", rune(letter)):
			fill = " "
		}
		return strings.Repeat(fill, max(0, width-len(text))) + text
	})
}

// directive returns a directive's text and the width to pad it to.
func (d DateTime) directive(letter byte) (string, int) {
	t, n, width := d.t, 0, 2
	isoYear, isoWeek := t.ISOWeek()
	switch letter {
	case 'Y':
		n, width = t.Year(), 1
	case 'G':
		n, width = isoYear, 1
	case 'C':
		n = t.Year() / 100
	case 'y':
		n = t.Year() % 100
	case 'g':
		n = isoYear % 100
	case 'm':
		n = int(t.Month())
	case 'd', 'e':
		n = t.Day()
	case 'j':
		n, width = t.YearDay(), 3
	case 'H', 'k':
		n = t.Hour()
	case 'I', 'l':
		n = (t.Hour()+11)%12 + 1
	case 'M':
		n = t.Minute()
	case 'S':
		n = t.Second()
	case 'f':
		n, width = t.Nanosecond()/1000, 6
	case 'u':
		n, width = d.weekday()+1, 1
	case 'w':
		n, width = int(t.Weekday()), 1
	case 'U':
		n = (t.YearDay() + 6 - int(t.Weekday())) / 7
	case 'W':
		n = (t.YearDay() + 6 - d.weekday()) / 7
	case 'V':
		n = isoWeek
	case 's':
		return strconv.FormatInt(t.Unix(), 10), 0
	case 'z':
		return d.zoned("-0700"), 0
	case 'Z':
		return d.zoned("MST"), 0
	case '%':
		return "%", 0
	default:
		return t.Format(directiveLayouts[letter]) + d.strftime(directiveGroups[letter]), 0
	}
	return strconv.Itoa(n), width
}

// tokenRE finds pendulum's tokens, the longest first, and its two ways to escape text.
var tokenRE = regexp.MustCompile(
	`(?s)\[[^\[]*\]|\\.|Mo|MM?M?M?|Do|DDDo|DD?D?D?|ddd?d?|do?|E{1,4}|eo?|w[o|w]?|W[o|W]?|Qo?|YYYY|YY|Y|gg(?:ggg?)?|GG(?:GGG?)?|a|A|hh?|HH?|kk?|mm?|ss?|S{1,9}|x|X|zz?|ZZ?|LTS|LT|LL?L?L?`,
)

var tokenDirectives = map[string]string{
	"YYYY": "%Y", "Y": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%-m",
	"DDDD": "%j", "DDD": "%-j", "DD": "%d", "D": "%-d", "dddd": "%A", "ddd": "%a", "d": "%w", "E": "%u",
	"HH": "%H", "H": "%-H", "hh": "%I", "h": "%-I", "mm": "%M", "m": "%-M", "ss": "%S", "s": "%-S",
	"A": "%p", "X": "%s", "ZZ": "%z", "zz": "%Z",
	"LT": "%-I:%M %p", "LTS": "%-I:%M:%S %p", "L": "%m/%d/%Y", "LL": "%B %-d, %Y",
	"LLL": "%B %-d, %Y %-I:%M %p", "LLLL": "%A, %B %-d, %Y %-I:%M %p",
}

// format is pendulum's, in English.
func (d DateTime) format(layout string) string {
	return tokenRE.ReplaceAllStringFunc(layout, func(token string) string {
		if directive, ok := tokenDirectives[token]; ok {
			return d.strftime(directive)
		}
		switch {
		case token[0] == '[':
			return token[1 : len(token)-1]
		case token[0] == '\\':
			return token[1:]
		case token[0] == 'S' && len(token) <= 6:
			return d.strftime("%f")[:len(token)]
		}
		return d.token(token)
	})
}

func (d DateTime) token(token string) string {
	switch token {
	case "Z":
		return d.zoned("-07:00")
	case "z":
		if d.naive {
			return ""
		}
		return d.t.Location().String()
	case "dd":
		return d.t.Weekday().String()[:2]
	case "x":
		return strconv.FormatInt(d.t.UnixMilli(), 10)
	case "Q":
		return strconv.Itoa(d.quarter())
	case "Qo":
		return ordinal(d.quarter())
	case "Mo":
		return ordinal(int(d.t.Month()))
	case "Do":
		return ordinal(d.t.Day())
	case "DDDo":
		return ordinal(d.t.YearDay())
	case "e", "eo", "do", "wo", "Wo":
		jinja.Fail("format() does not support the token %s; put plain text in [brackets]", token)
	}
	return token // pendulum prints what it finds no rule for.
}

func ordinal(n int) string {
	if last := n % 10; 1 <= last && last <= 3 && n%100/10 != 1 {
		return fmt.Sprint(n, [...]string{"", "st", "nd", "rd"}[last])
	}
	return fmt.Sprint(n, "th")
}

// Python's strptime matches with a regular expression, which is how it reads 2024111 as a date.
var parsePatterns = map[byte]string{
	'Y': `\d{4}`, 'y': `\d\d`, 'm': `1[0-2]|0[1-9]|[1-9]`, 'd': `3[01]|[12]\d|0[1-9]|[1-9]| [1-9]`,
	'j': `36[0-6]|3[0-5]\d|[12]\d\d|0[1-9]\d|00[1-9]|[1-9]\d|0[1-9]|[1-9]`,
	'H': `2[0-3]|[01]\d|\d`, 'I': `1[0-2]|0[1-9]|[1-9]`, 'M': `[0-5]\d|\d`, 'S': `[0-5]\d|\d`, 'f': `\d{1,6}`,
	'p': `am|pm`, 'z': `[-+]\d\d:?[0-5]\d|Z`, 'Z': `utc|gmt`,
	'a': `mon|tue|wed|thu|fri|sat|sun`, 'A': `(?:mon|tues|wednes|thurs|fri|satur|sun)day`,
	'b': monthAbbreviations,
	'B': `january|february|march|april|may|june|july|august|september|october|november|december`,
}

const monthAbbreviations = `jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec`

var (
	layoutPartRE = regexp.MustCompile(`(?s)%.?|\s+|[^%\s]+`)
	isoRE        = regexp.MustCompile(`^(?P<Y>\d{4})-?(?P<m>\d\d)-?(?P<d>\d\d)` +
		`(?:[T ](?P<H>\d\d)(?::?(?P<M>\d\d)(?::?(?P<S>\d\d)(?:[.,](?P<f>\d{1,6})\d*)?)?)?(?P<z>Z|[-+]\d\d(?::?[0-5]\d)?)?)?$`)
)

func strptime(text, layout string) DateTime {
	if layout == "%Y-%m-%d" {
		return parseDate(dayRE, text, layout)
	}
	return parseDate(layoutRE(layout), text, layout)
}

// dayRE spares ds_add, which loops call, a compilation each time.
var dayRE = layoutRE("%Y-%m-%d")

func layoutRE(layout string) *regexp.Regexp {
	if len(layout) > 200 {
		jinja.Fail("the date format is longer than 200 bytes")
	}
	pattern := layoutPartRE.ReplaceAllStringFunc(strings.ToValidUTF8(layout, "?"), func(part string) string {
		switch {
		case strings.TrimSpace(part) == "":
			return `\s+`
		case part == "%%":
			return "%"
		case part[0] != '%':
			return regexp.QuoteMeta(part)
		case len(part) != 2 || parsePatterns[part[1]] == "":
			jinja.Fail("%s is not supported in a format for reading dates", part)
		}
		return "(?P<" + part[1:] + ">" + parsePatterns[part[1]] + ")"
	})
	return regexp.MustCompile("(?i)^" + pattern + "$")
}

func parseISO(text string) DateTime { return parseDate(isoRE, text, "ISO 8601") }

// parseDate reads text with an expression whose groups are named after strptime's directives.
func parseDate(re *regexp.Regexp, text, layout string) DateTime {
	match := re.FindStringSubmatch(text[:min(len(text), 1000)])
	if match == nil {
		jinja.Fail("%.80q is not a date in the format %s", text, layout)
	}
	d := DateTime{t: time.Time{}.UTC(), kind: kindDateTime, naive: true}
	fields, yearDay, twelveHour, afternoon := []int{1900, 1, 1, 0, 0, 0, 0}, 0, false, false
	for i, name := range re.SubexpNames() {
		part := strings.ToLower(strings.TrimSpace(match[i]))
		if name == "" || part == "" {
			continue
		}
		n, _ := strconv.Atoi(part) // Only the directives that are numbers use it.
		switch name {
		case "Y", "m", "d", "H", "M", "S":
			fields[strings.Index("YmdHMS", name)] = n
		case "y":
			fields[0] = 1969 + (n+31)%100
		case "b", "B":
			fields[1] = strings.Index(monthAbbreviations, part[:3])/4 + 1
		case "I":
			fields[3], twelveHour = n%12, true
		case "p":
			afternoon = part == "pm"
		case "f":
			fields[6], _ = strconv.Atoi((part + "00000")[:6])
		case "j":
			yearDay = n
		case "z":
			d.t, d.naive = d.t.In(fixedZone(part)), false
		}
	}
	if twelveHour && afternoon {
		fields[3] += 12
	}
	wall := wallClock(fields)
	if yearDay > 0 {
		wall = wall.AddDate(0, 0, yearDay-wall.YearDay())
	}
	return d.onWall(wall, false)
}

// fixedZone reads z, +09, +0900 or +09:00.
func fixedZone(text string) *time.Location {
	digits := (strings.ReplaceAll(text[1:], ":", "") + "0000")[:4]
	n, _ := strconv.Atoi(digits)
	if n == 0 {
		return time.UTC
	}
	offset := n/100*3600 + n%100*60
	if text[0] == '-' {
		offset = -offset
	}
	return time.FixedZone("UTC"+text[:1]+digits[:2]+":"+digits[2:], offset)
}
