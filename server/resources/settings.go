package resources

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// Sections holds settings by their section, in the order of the names. No section is empty.
type Sections [][]server.Setting

// PickSettings returns those of a section, and with a key. Either may be empty for all.
func PickSettings(settings []server.Setting, section, key string) (Sections, error) {
	picked := map[string][]server.Setting{}
	for _, o := range settings {
		if (section == "" || strings.EqualFold(o.Section, section)) && (key == "" || strings.EqualFold(o.Key, key)) {
			picked[o.Section] = append(picked[o.Section], o)
		}
	}
	if len(picked) == 0 && section != "" {
		return nil, server.Refuse(http.StatusNotFound, "there is no setting in %.128q; the section baram has them all",
			strings.TrimSpace(section+" "+key))
	}
	return conv.Each(slices.Sorted(maps.Keys(picked)), func(name string) []server.Setting { return picked[name] }), nil
}

// Text writes the settings as airflow.cfg would have them.
func (s Sections) Text() string {
	return strings.Join(conv.Each(s, func(section []server.Setting) string {
		lines := conv.Each(section, func(o server.Setting) string { return o.Key + " = " + o.Value + "\n" })
		return "[" + section[0].Section + "]\n" + strings.Join(lines, "")
	}), "\n")
}

// WantsSettingsAsText chooses between JSON and text. A client that takes both alike gets the first of the offers.
func WantsSettingsAsText(ctx context.Context, offers ...string) (bool, error) {
	media := server.Negotiate(ctx, offers...)
	if media == "" {
		return false, server.Refuse(http.StatusNotAcceptable, "the settings come as %s or %s; accept one of them",
			server.MediaJSON, server.MediaText)
	}
	return media == server.MediaText, nil
}
