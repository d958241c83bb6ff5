package v1

import (
	"context"
	"net/http"
	"strings"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// GetConfig returns the settings, with secrets hidden.
func (s *Server) GetConfig(ctx context.Context, r api.GetConfigRequestObject) (api.GetConfigResponseObject, error) {
	settings, asText, err := s.settings(ctx, conv.Val(r.Params.Section), "")
	if asText {
		return api.GetConfig200TextResponse(settingsText(settings)), err
	}
	return api.GetConfig200JSONResponse(settings), err
}

// GetValue returns one setting.
func (s *Server) GetValue(ctx context.Context, r api.GetValueRequestObject) (api.GetValueResponseObject, error) {
	settings, asText, err := s.settings(ctx, r.Section, r.Option)
	if asText {
		return api.GetValue200TextResponse(settingsText(settings)), err
	}
	return api.GetValue200JSONResponse(settings), err
}

// settings picks the options of a section, and with a key; either may be empty for all.
func (s *Server) settings(ctx context.Context, section, key string) (_ api.Config, asText bool, _ error) {
	media := server.Negotiate(ctx, server.MediaText, server.MediaJSON) // In Airflow's order: a client that takes anything gets text.
	if media == "" {
		return api.Config{}, false, server.Refuse(http.StatusNotAcceptable, "the settings come as %s or %s; accept one of them",
			server.MediaJSON, server.MediaText)
	}
	sections := map[string][]api.ConfigOption{}
	for _, o := range s.cfg.Settings {
		if (section == "" || strings.EqualFold(o.Section, section)) && (key == "" || strings.EqualFold(o.Key, key)) {
			sections[o.Section] = append(sections[o.Section], api.ConfigOption{Key: o.Key, Value: o.Value})
		}
	}
	if len(sections) == 0 && section != "" {
		return api.Config{}, false, server.Refuse(http.StatusNotFound, "there is no setting in %.128q; the section baram has them all",
			strings.TrimSpace(section+" "+key))
	}
	found := conv.Each(sortedKeys(sections),
		func(name string) api.ConfigSection { return api.ConfigSection{Name: name, Options: sections[name]} })
	return api.Config{Sections: found}, media == server.MediaText, nil
}

func settingsText(settings api.Config) string {
	return strings.Join(conv.Each(settings.Sections, func(section api.ConfigSection) string {
		lines := conv.Each(section.Options, func(o api.ConfigOption) string { return o.Key + " = " + o.Value + "\n" })
		return "[" + section.Name + "]\n" + strings.Join(lines, "")
	}), "\n")
}
