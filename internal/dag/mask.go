package dag

// Hidden stands for a secret.
const Hidden = "***"

// MaskCallbacks returns a copy of d for readers who may not see secrets: its receivers' URLs and header values are
// replaced by ***.
func MaskCallbacks(d *DAG) (*DAG, error) {
	masked, err := Decode(Encode(d))
	if err != nil {
		return nil, err
	}
	lists := [][]Target{masked.OnSuccessCallback, masked.OnFailureCallback, masked.OnDeadlineCallback}
	for _, task := range masked.Tasks {
		lists = append(lists, task.OnSuccessCallback, task.OnFailureCallback, task.OnRetryCallback, task.OnDeadlineCallback)
	}
	for _, targets := range lists {
		for i, target := range targets {
			if target.URL != "" {
				targets[i].URL = Hidden
			}
			for name := range target.Headers {
				target.Headers[name] = Hidden
			}
		}
	}
	return masked, nil
}
