// Package sdk carries the Python SDK's source into the binary.
package sdk

import "embed"

// Source holds the package baram_sdk. The patterns leave out the __pycache__ folders of a working copy.
//
//go:embed baram_sdk/*.py baram_sdk/operators/*.py baram_sdk/runtime/*.py baram_sdk/timetables/*.py baram_sdk/hosted/*.py baram_sdk/hosted/*/*.py
var Source embed.FS
