package v1

import (
	"context"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/resources"
)

// GetConfig returns the settings, with secrets hidden.
func (s *Server) GetConfig(ctx context.Context, r api.GetConfigRequestObject) (api.GetConfigResponseObject, error) {
	sections, asText, err := s.settings(ctx, conv.Val(r.Params.Section), "")
	if asText {
		return api.GetConfig200TextResponse(sections.Text()), err
	}
	return api.GetConfig200JSONResponse(configOf(sections)), err
}

// GetValue returns one setting.
func (s *Server) GetValue(ctx context.Context, r api.GetValueRequestObject) (api.GetValueResponseObject, error) {
	sections, asText, err := s.settings(ctx, r.Section, r.Option)
	if asText {
		return api.GetValue200TextResponse(sections.Text()), err
	}
	return api.GetValue200JSONResponse(configOf(sections)), err
}

func (s *Server) settings(ctx context.Context, section, key string) (sections resources.Sections, asText bool, err error) {
	// As in Airflow 2, a client that takes anything gets text.
	asText, err = resources.WantsSettingsAsText(ctx, server.MediaText, server.MediaJSON)
	if err != nil {
		return nil, false, err
	}
	sections, err = resources.PickSettings(s.cfg.Settings, section, key)
	return sections, asText, err
}

func configOf(sections resources.Sections) api.Config {
	return api.Config{Sections: conv.Each(sections, func(section []server.Setting) api.ConfigSection {
		options := conv.Each(section, func(o server.Setting) api.ConfigOption { return api.ConfigOption{Key: o.Key, Value: o.Value} })
		return api.ConfigSection{Name: section[0].Section, Options: options}
	})}
}
