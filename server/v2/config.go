package v2

import (
	"context"

	api "github.com/baram-dev/baram/api/v2"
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

// GetConfigValue returns one setting.
func (s *Server) GetConfigValue(ctx context.Context, r api.GetConfigValueRequestObject) (api.GetConfigValueResponseObject, error) {
	sections, asText, err := s.settings(ctx, r.Section, r.Option)
	if asText {
		return api.GetConfigValue200TextResponse(sections.Text()), err
	}
	return api.GetConfigValue200JSONResponse(configOf(sections)), err
}

func (s *Server) settings(ctx context.Context, section, key string) (sections resources.Sections, asText bool, err error) {
	// As in Airflow 3, a client that takes anything gets JSON.
	asText, err = resources.WantsSettingsAsText(ctx, server.MediaJSON, server.MediaText)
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
