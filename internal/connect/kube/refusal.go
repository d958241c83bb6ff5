package kube

import (
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Refused reports whether the cluster would give the same answer to the same request again.
func Refused(err error) bool {
	if apierrors.IsForbidden(err) {
		return !quotaMayPass(err.Error())
	}
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsNotFound(err) ||
		apierrors.IsRequestEntityTooLargeError(err)
}

// The API gives the amounts only in its message, each as a list such as limits.cpu=2,pods=1.
var exceededQuota = regexp.MustCompile(`exceeded quota: \S+, requested: (\S+), used: \S*, limited: (\S+)`)

// quotaMayPass reports whether a message is from a quota that would take the request once other pods have ended.
func quotaMayPass(message string) bool {
	match := exceededQuota.FindStringSubmatch(message)
	if match == nil {
		return strings.Contains(message, "exceeded quota") || strings.Contains(message, "status unknown for quota")
	}
	requested, limited := amounts(match[1]), amounts(match[2])
	for name, limit := range limited {
		if limit.Cmp(requested[name]) < 0 {
			return false
		}
	}
	return true
}

func amounts(list string) map[string]resource.Quantity {
	byName := map[string]resource.Quantity{}
	for pair := range strings.SplitSeq(list, ",") {
		name, text, _ := strings.Cut(pair, "=")
		if amount, err := resource.ParseQuantity(text); err == nil {
			byName[name] = amount
		}
	}
	return byName
}
