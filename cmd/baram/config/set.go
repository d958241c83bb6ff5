// Package config owns the settings. Each is defined once, and is then a flag, a BARAM_* variable and a key of
// baram.toml, in that order of precedence; GET /config and docs/settings.md come from the same definition.
//
// A command's settings are a struct that embeds a Set and defines its fields in it, as Server does.
package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/baram-dev/baram/internal/connect/mask"
)

const envPrefix = "BARAM_"

// setting is one definition, and what became of it.
type setting struct {
	key      string // as in the file; the flag and the variable derive from it
	fallback string // the default, spelt as a user would
	help     string
	group    string // its heading in the docs
	secret   bool
	// section and option name the setting in Airflow's configuration, if it is there.
	section, option string

	kind      string
	assign    func(text string) error
	inAirflow func() string // the value as Airflow spells it, if that differs

	flagged []string // what the command line gave
	text    string   // what took effect
}

func (s *setting) flag() string { return strings.ReplaceAll(s.key, "_", "-") }

func (s *setting) variable() string { return envPrefix + strings.ToUpper(s.key) }

// hide marks a secret, whose value is never shown.
func (s *setting) hide() *setting {
	s.secret = true
	return s
}

func (s *setting) airflow(section, option string) {
	s.section, s.option = section, option
}

// flagValue only collects. Load does the parsing, because pflag would quote a refused secret and stop at the first error.
type flagValue struct{ *setting }

func (f flagValue) String() string { return f.fallback }

func (f flagValue) Type() string { return f.kind }

func (f flagValue) Set(text string) error {
	if f.kind != kindList {
		f.flagged = nil
	}
	f.flagged = append(f.flagged, text)
	return nil
}

// Set is the settings of one command.
type Set struct {
	settings []*setting
	group    string       // the heading of what is being defined
	check    func() error // judges the settings together
	// neighbour, if set, gives the settings of another command that reads the same file.
	neighbour func() *Set
	file      string
	warnings  []string
}

// define adds a setting and stores its default in field.
func define[T any](set *Set, field *T, key string, k kind[T], fallback, help string) *setting {
	s := &setting{key: key, fallback: fallback, text: fallback, help: help, group: set.group, kind: k.name}
	s.assign = func(text string) (err error) {
		*field, err = k.parse(text)
		return err
	}
	if k.inAirflow != nil {
		s.inAirflow = func() string { return k.inAirflow(*field) }
	}
	if err := s.assign(fallback); err != nil {
		panic(fmt.Sprintf("the default of %s: %v", key, err))
	}
	set.settings = append(set.settings, s)
	return s
}

// AddFlags declares a flag for each setting, and --config.
func (set *Set) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&set.file, "config", "", "A TOML `file` of settings; "+defaultFile+" is read if it exists.")
	for _, s := range set.settings {
		// pflag takes a word in backquotes for the name of the value.
		flag := flags.VarPF(flagValue{s}, s.flag(), "", strings.ReplaceAll(s.help, "`", ""))
		if s.kind == kindBool {
			flag.NoOptDefVal = "true"
		}
	}
}

// Load settles every setting, once the flags are parsed. environ is os.Environ(). It reports all errors at once.
func (set *Set) Load(environ []string) error {
	env := set.readEnvironment(environ)
	if set.file == "" {
		set.file = env[envPrefix+"CONFIG"]
	}
	file, err := set.readFile()
	errs := []error{err}
	for _, s := range set.settings {
		var source string
		if s.flagged != nil {
			s.text, source = strings.Join(s.flagged, ","), "--"+s.flag()
		} else if text, ok := env[s.variable()]; ok {
			s.text, source = text, s.variable()
		} else if text, ok := file[s.key]; ok {
			s.text, source = text, set.file+": "+s.key
		}
		if err := s.assign(s.text); err != nil {
			if !s.secret {
				source += fmt.Sprintf(" is %.200q", mask.Address(s.text))
			}
			errs = append(errs, fmt.Errorf("%s: %w", source, err))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return set.check()
}

// readEnvironment returns Baram's variables. An empty one counts as unset, since that is what Compose and CI systems
// make of a value that they lack. An unknown one is no error: Kubernetes adds BARAM_PORT for a service of that name.
func (set *Set) readEnvironment(environ []string) map[string]string {
	env := map[string]string{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		key, ours := strings.CutPrefix(name, envPrefix)
		if !ours || value == "" {
			continue
		}
		env[name] = value
		if near, distance := set.nearest(key); distance <= 2 && near.variable() != name {
			set.warnings = append(set.warnings, fmt.Sprintf("%s is not a setting; did you mean %s?", name, near.variable()))
		}
	}
	return env
}

// Warnings returns what Load found suspect but not wrong.
func (set *Set) Warnings() []string { return set.warnings }

// Option is a setting as GET /config shows it.
type Option struct{ Section, Key, Value string }

// Options lists every setting in the section "baram", and again under its name in Airflow if it has one. The value of
// a secret is hidden.
func (set *Set) Options() []Option {
	var options []Option
	for _, s := range set.settings {
		value := s.text
		if s.secret && value != "" {
			value = "< hidden >" // Airflow's spelling.
		}
		options = append(options, Option{"baram", s.key, value})
		if s.inAirflow != nil {
			value = s.inAirflow()
		}
		if s.section != "" {
			options = append(options, Option{s.section, s.option, value})
		}
	}
	return options
}
